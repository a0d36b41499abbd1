set(settings SHOAL_COMMAND=$<TARGET_FILE:shoal_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
# The sanitizers see the library, which is the same whichever compiler made the kernels.
if(SHOAL_SANITIZE)
  list(APPEND settings SHOAL_TEST_COMPILERS=g++)
endif()
shoal_add_pytest(check_command ${settings})
