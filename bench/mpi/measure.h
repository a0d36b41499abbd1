/* What the parts of the MPI benchmark share. It runs on two ranks. */
#ifndef BENCH_MPI_MEASURE_H
#define BENCH_MPI_MEASURE_H

#include <shoal/mpi.h>
#include <shoal/shoal.h>

enum { RANKS = 2, REPEATS = 7 };

#define ONE_THREAD SHOAL_OPTIONS(.threads = 1)

extern int rank;

/* Ends the job unless `holds`. */
void require(bool holds, const char *what);

/* Untouched memory, in huge pages as the library's own is; release with free(). */
uint64_t *allocate_keys(size_t n);

/* The ranks start together, and the time is that of the slowest. */
double start_clock(MPI_Comm communicator);
double seconds_since(double start, MPI_Comm communicator);

/* Reorders `seconds`. */
double median_of(double seconds[REPEATS]);

/* Both are collective. The first is the same for the same keys in any order and on any ranks. */
uint64_t checksum_of(const uint64_t *keys, size_t n, MPI_Comm communicator);
void require_sorted(const uint64_t *keys, size_t n, uint64_t checksum, MPI_Comm communicator);

/* Measures the inputs of the cost model with `n` keys on each rank, and prints its estimate. */
void report_model(size_t n);

#endif
