foreach(name library planted watched)
  shoal_add_test(check_${name} SOURCES ${name}.c ../cpu_device/fixture.c ../pool/harness.c
                 LIBRARIES shoal_objects)
  target_include_directories(test_check_${name} PRIVATE ..)
  target_compile_definitions(test_check_${name} PRIVATE HERE="${CMAKE_CURRENT_SOURCE_DIR}")
  # The label puts them among the tests that run under ThreadSanitizer, and on AArch64.
  set_tests_properties(check_${name} PROPERTIES LABELS cpu_device)
  if(CMAKE_CROSSCOMPILING)
    set_property(TEST check_${name} APPEND PROPERTY ENVIRONMENT SHOAL_COMPILER=${CMAKE_C_COMPILER})
  endif()
endforeach()

# The sanitizers see the library, which is the same whichever compiler made the kernels.
if(NOT SHOAL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  foreach(compiler gcc clang clang++)
    add_test(NAME check_planted_${compiler} COMMAND test_check_planted ${compiler})
    set_tests_properties(check_planted_${compiler} PROPERTIES SKIP_RETURN_CODE 77)
  endforeach()
endif()

shoal_add_pytest(check_command
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
  SHOAL_EXAMPLES=$<TARGET_FILE_DIR:example_vector_add>
  SHOAL_SANITIZE=${SHOAL_SANITIZE}
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
)
