/* Each rank brings a few prices, and ends with its part of them all in order.
 *
 *     mpicc mpi_sort.c $(pkg-config --cflags --libs shoal-mpi) && mpirun -n 2 ./a.out */
#include <shoal/mpi.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    int provided, rank;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);

    double prices[] = {9.5 - rank, 2.0 + rank, 5.25 + rank};
    shoal_status status = shoal_mpi_sort(prices, 3, SHOAL_F64, MPI_COMM_WORLD, NULL);
    if (status == SHOAL_OK)
        printf("rank %d: %g %g %g\n", rank, prices[0], prices[1], prices[2]);
    else if (rank == 0)
        fprintf(stderr, "%s\n", shoal_last_error());

    MPI_Finalize();
    return status != SHOAL_OK;
}
