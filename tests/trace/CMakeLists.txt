add_executable(traced_program traced.c)
target_link_libraries(traced_program PRIVATE shoal::static)
target_compile_definitions(traced_program PRIVATE LIBRARY_PATH="$<TARGET_FILE:shoal_shared>")
add_dependencies(traced_program shoal_shared)

shoal_add_pytest(trace TRACED_PROGRAM=$<TARGET_FILE:traced_program>
  PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
