shoal_add_test(tune_search SOURCES search.c LIBRARIES shoal_test_support)
shoal_add_test(tune_store SOURCES store.c LIBRARIES shoal_test_support)
target_compile_definitions(test_tune_store PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")

if(CMAKE_CROSSCOMPILING)
  shoal_skip_test(tune_launches "it needs a compiler for the machine that runs it")
else()
  shoal_add_test(tune_launches SOURCES launches.c LIBRARIES shoal_test_support)
endif()

set(settings
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
  SHOAL_EXAMPLES=$<TARGET_FILE_DIR:example_vector_add>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
)
# The sorts need a driver, which is not built with the sanitizers.
if(SHOAL_SANITIZE)
  list(APPEND settings OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/none CUDA_VISIBLE_DEVICES=)
endif()
shoal_add_pytest(tune_command ${settings})
