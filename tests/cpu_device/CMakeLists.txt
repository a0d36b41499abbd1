foreach(name compiler fibers queues)
  shoal_add_test(cpu_${name} SOURCES ${name}.c fixture.c ../pool/harness.c LIBRARIES shoal_objects)
  target_include_directories(test_cpu_${name} PRIVATE ..)
  target_compile_definitions(test_cpu_${name} PRIVATE
    HERE="${CMAKE_CURRENT_SOURCE_DIR}" C_COMPILER="${CMAKE_C_COMPILER}")
  # An emulator runs this machine's programs too, so kernels can be cross-compiled.
  if(CMAKE_CROSSCOMPILING)
    set_property(TEST cpu_${name} APPEND PROPERTY ENVIRONMENT SHOAL_COMPILER=${CMAKE_C_COMPILER})
  endif()
endforeach()
target_link_options(test_cpu_queues PRIVATE LINKER:--wrap=pthread_create)
target_link_libraries(test_cpu_queues PRIVATE m)

if(SHOAL_SANITIZE OR CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(compiler gcc clang clang++)
  add_test(NAME cpu_fibers_${compiler} COMMAND test_cpu_fibers ${compiler})
  set_tests_properties(cpu_fibers_${compiler} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

shoal_add_test(cpu_unload SOURCES unload.c LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(test_cpu_unload PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(test_cpu_unload PRIVATE LIBRARY_PATH="$<TARGET_FILE:shoal_shared>")
add_dependencies(test_cpu_unload shoal_shared)
