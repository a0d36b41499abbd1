if(SHOAL_SANITIZE OR CMAKE_CROSSCOMPILING)
  shoal_skip_test(packaging "it needs a native build without sanitizers")
  return()
endif()

shoal_add_test(unload SOURCES unload.c LIBRARIES ${CMAKE_DL_LIBS})
target_include_directories(test_unload PRIVATE ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(test_unload PRIVATE LIBRARY_PATH="$<TARGET_FILE:shoal_shared>")
add_dependencies(test_unload shoal_shared)

shoal_add_pytest(packaging SHOAL_BUILD=${PROJECT_BINARY_DIR} CC=${CMAKE_C_COMPILER})
