/* Runs every case on however many ranks were started. */
#include <stdlib.h>
#include <string.h>

#include "trial.h"

int world_rank, world_size;

static void refuses_to_run_without_mpi(void)
{
    CHECK(shoal_mpi_sort(NULL, 0, SHOAL_U8, MPI_COMM_WORLD, NULL) == SHOAL_ERROR_UNAVAILABLE);
    CHECK(strstr(shoal_last_error(), "MPI_Init") != NULL);
}

int main(int argc, char **argv)
{
    refuses_to_run_without_mpi();
    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &world_rank);
    MPI_Comm_size(MPI_COMM_WORLD, &world_size);
    (void)shoal_default_threads(); /* its first call frees lines that libc allocated uncounted */
    test_failures();
    test_results();
    test_traffic();
    MPI_Finalize();
    refuses_to_run_without_mpi();
    return EXIT_SUCCESS;
}
