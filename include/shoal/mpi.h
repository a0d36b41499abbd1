/* Sorting keys that are spread over the ranks of an MPI communicator. This is the separate library
 * libshoal_mpi, so <shoal/shoal.h> leaves it out. pkg-config: shoal-mpi. CMake: shoal::mpi.
 *
 * The ranks' results, joined in rank order, are the bytes that <shoal/sort.h> gives for their
 * inputs joined in rank order. The rules at the top of that header hold.
 *
 * - Calls are collective: all ranks of the intracommunicator call together, with the same type,
 *   flags and value size. Counts may differ and may be 0; the other options may differ too.
 * - Messages travel on a duplicate of the communicator, so they never meet the caller's. Only the
 *   calling thread calls MPI: with more threads than one, ask for MPI_THREAD_FUNNELED at least.
 * - A rank allocates once, about the room for the keys and values that it ends with, or the scratch
 *   of its local sort if that is more. options.scratch is not supported.
 * - If arguments are wrong or disagree, or memory runs out, on any rank, every rank returns the
 *   same status and shoal_last_error(), and nothing has changed. If options.device fails, all
 *   return its error, and each rank has its own keys still, perhaps sorted, pairs intact.
 * - A failure of MPI itself goes to the communicator's error handler. If that returns, the ranks
 *   that saw it return SHOAL_ERROR_DEVICE, and the arrays are unspecified. */
#ifndef SHOAL_MPI_H
#define SHOAL_MPI_H

#include <mpi.h>

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Each rank brings `n` keys, and ends with as many. */
SHOAL_API shoal_status shoal_mpi_sort(void *keys, size_t n, shoal_type type, MPI_Comm communicator,
                                      const shoal_options *options);

/* The same, moving with each key its value of `value_size` bytes. */
SHOAL_API shoal_status shoal_mpi_sort_pairs(void *keys, size_t n, shoal_type type, void *values,
                                            size_t value_size, MPI_Comm communicator,
                                            const shoal_options *options);

/* Each rank brings `n` keys, and ends with exactly `wanted`; over all ranks the two have the same
 * sum. The arrays have room for the larger count, and what lies past `wanted` is unspecified
 * afterwards. With a `value_size` of 0 there are no values. */
SHOAL_API shoal_status shoal_mpi_sort_to_count(void *keys, size_t n, size_t wanted, shoal_type type,
                                               void *values, size_t value_size,
                                               MPI_Comm communicator, const shoal_options *options);

#ifdef __cplusplus
}
#endif

#endif
