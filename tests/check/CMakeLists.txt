foreach(name library watched)
  shoal_add_test(check_${name} SOURCES ${name}.c ../cpu_device/fixture.c ../pool/harness.c
                 LIBRARIES shoal_objects)
  target_include_directories(test_check_${name} PRIVATE ..)
  # The label puts them among the tests that run under ThreadSanitizer, and on AArch64.
  set_tests_properties(check_${name} PROPERTIES LABELS cpu_device)
  if(CMAKE_CROSSCOMPILING)
    set_property(TEST check_${name} APPEND PROPERTY ENVIRONMENT SHOAL_COMPILER=${CMAKE_C_COMPILER})
  endif()
endforeach()

set(settings
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
  SHOAL_EXAMPLES=$<TARGET_FILE_DIR:example_vector_add>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
)
# The sanitizers see the library, which is the same whichever compiler made the kernels.
if(SHOAL_SANITIZE)
  list(APPEND settings SHOAL_TEST_COMPILERS=g++ SHOAL_TEST_BRIEFLY=1)
endif()
shoal_add_pytest(check_command ${settings})
