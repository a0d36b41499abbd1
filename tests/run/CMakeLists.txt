set(settings
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>
  SHOAL_EXAMPLES=$<TARGET_FILE_DIR:example_vector_add>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli
)
# Drivers are not built with the sanitizers, which would report their leaks as ours.
if(SHOAL_SANITIZE)
  list(APPEND settings OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/none CUDA_VISIBLE_DEVICES=)
endif()
shoal_add_pytest(run ${settings})
