shoal_add_test(tune_search SOURCES search.c LIBRARIES shoal_test_support)
shoal_add_test(tune_store SOURCES store.c LIBRARIES shoal_test_support)
target_link_options(test_tune_store PRIVATE LINKER:--wrap=nanosleep)
target_compile_definitions(test_tune_store PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

if(CMAKE_CROSSCOMPILING)
  shoal_skip_test(tune_launches "it needs a compiler for the machine that runs it")
else()
  shoal_add_test(tune_launches SOURCES launches.c LIBRARIES shoal_test_support)
endif()

shoal_add_device_pytest(tune_command)
