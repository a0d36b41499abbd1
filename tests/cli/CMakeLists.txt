shoal_add_pytest(cli SHOAL_COMMAND=$<TARGET_FILE:shoal_cli>)
