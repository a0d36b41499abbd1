add_executable(bench_mpi main.c measure.c model.c)
target_link_libraries(bench_mpi PRIVATE shoal_mpi_static shoal_workload)
set_target_properties(bench_mpi PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
