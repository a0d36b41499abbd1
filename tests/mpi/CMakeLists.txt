if(NOT TARGET shoal_mpi_static OR NOT MPIEXEC_EXECUTABLE)
  shoal_skip_test(mpi "this build has no MPI; `make test` installs Open MPI")
  return()
endif()

add_executable(test_mpi failures.c main.c results.c traffic.c trial.c)
target_link_libraries(test_mpi PRIVATE shoal_mpi_static shoal_workload)
target_link_options(test_mpi PRIVATE LINKER:--wrap=malloc,--wrap=free,--wrap=shoal_sort_pairs)

# MPI's own libraries leak; the tests count what ours allocates.
set(mpi_environment MPIEXEC=${MPIEXEC_EXECUTABLE} ASAN_OPTIONS=detect_leaks=0
    OMPI_MCA_hwloc_base_binding_policy=none)
set(mpirun ${PROJECT_SOURCE_DIR}/scripts/mpirun-here.sh)
foreach(ranks 1 2 3 4 7)
  add_test(NAME mpi_${ranks}_ranks COMMAND ${mpirun} -n ${ranks} $<TARGET_FILE:test_mpi>)
  set_tests_properties(mpi_${ranks}_ranks PROPERTIES
    LABELS mpi ENVIRONMENT "${mpi_environment}" PROCESSORS 2)
endforeach()

shoal_add_pytest(mpi_command ${mpi_environment} SHOAL_MPIRUN=${mpirun}
  SHOAL_COMMAND=$<TARGET_FILE:shoal_cli> SHOAL_MPI_COMMAND=$<TARGET_FILE:shoal_mpi_cli>)
