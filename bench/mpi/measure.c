#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { HUGE_PAGE = 2 << 20 };

int rank;

void require(bool holds, const char *what)
{
    if (holds)
        return;
    fprintf(stderr, "bench_mpi: needs %s. %s\n", what, shoal_last_error());
    exit(EXIT_FAILURE);
}

uint64_t *allocate_keys(size_t n)
{
    void *keys = NULL;
    require(posix_memalign(&keys, HUGE_PAGE, n * sizeof(uint64_t)) == 0, "more memory");
    (void)madvise(keys, n * sizeof(uint64_t), MADV_HUGEPAGE);
    return keys;
}

double start_clock(MPI_Comm communicator)
{
    MPI_Barrier(communicator);
    return MPI_Wtime();
}

double seconds_since(double start, MPI_Comm communicator)
{
    double seconds = MPI_Wtime() - start;
    MPI_Allreduce(MPI_IN_PLACE, &seconds, 1, MPI_DOUBLE, MPI_MAX, communicator);
    return seconds;
}

double median_of(double seconds[REPEATS])
{
    require(shoal_sort(seconds, REPEATS, SHOAL_F64, NULL) == SHOAL_OK, "a sort that succeeds");
    return seconds[REPEATS / 2];
}

uint64_t checksum_of(const uint64_t *keys, size_t n, MPI_Comm communicator)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t mixed = (keys[i] ^ keys[i] >> 32) * 0x9E3779B97F4A7C15U;
        sum += mixed ^ mixed >> 29;
    }
    MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_UINT64_T, MPI_SUM, communicator);
    return sum;
}

void require_sorted(const uint64_t *keys, size_t n, uint64_t checksum, MPI_Comm communicator)
{
    int size = 1;
    MPI_Comm_size(communicator, &size);
    uint64_t ends[2 * RANKS];
    MPI_Allgather((uint64_t[]){keys[0], keys[n - 1]}, 2, MPI_UINT64_T, ends, 2, MPI_UINT64_T,
                  communicator);
    bool is_sorted = size == 1 || ends[1] <= ends[2];
    for (size_t i = 1; i < n; i++)
        is_sorted &= keys[i - 1] <= keys[i];
    require(is_sorted, "a result that is in order");
    require(checksum_of(keys, n, communicator) == checksum, "a result with the input's keys");
}
