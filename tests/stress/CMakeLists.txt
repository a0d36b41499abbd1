if(CMAKE_CROSSCOMPILING)
  shoal_skip_test(stress "it needs a native build")
  return()
endif()

add_library(stress_jobs OBJECT jobs.c kernel_jobs.c sort_jobs.c)
target_include_directories(stress_jobs SYSTEM PRIVATE ${CMOCKA_INCLUDE_DIR})
target_include_directories(stress_jobs PUBLIC .. ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(stress_jobs PUBLIC shoal_workload)
set_target_properties(stress_jobs PROPERTIES POSITION_INDEPENDENT_CODE ON)

shoal_add_test(stress_crowds SOURCES crowds.c ../pool/harness.c LIBRARIES stress_jobs shoal_static)

if(SHOAL_SANITIZE)
  shoal_skip_test(stress_shortages "a sanitizer has the allocator")
  return()
endif()

add_library(shortage SHARED shortage.c)
target_compile_options(shortage PRIVATE -fno-builtin)
target_link_libraries(shortage PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
shoal_add_test(stress_shortages SOURCES shortages.c ../pool/harness.c
  LIBRARIES shortage stress_jobs shoal_static)

add_library(stress_plugin MODULE)
target_link_libraries(stress_plugin PRIVATE stress_jobs shoal_shared ${CMOCKA_LIBRARY})
shoal_add_test(stress_unload SOURCES unload.c LIBRARIES shortage ${CMAKE_DL_LIBS})
target_include_directories(test_stress_unload PRIVATE ..)
target_compile_definitions(test_stress_unload PRIVATE
  PLUGIN_PATH="$<TARGET_FILE:stress_plugin>" LIBRARY_PATH="$<TARGET_FILE:shoal_shared>")
add_dependencies(test_stress_unload stress_plugin)

shoal_add_pytest(stress_command
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
  SHORTAGE_LIBRARY=$<TARGET_FILE:shortage>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)

add_custom_target(stress_tests)
add_dependencies(stress_tests test_stress_crowds test_stress_shortages test_stress_unload shoal_cli)
