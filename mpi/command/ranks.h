/* The ranks of the command, which are those of MPI_COMM_WORLD, acting as one. */
#ifndef SHOAL_MPI_COMMAND_RANKS_H
#define SHOAL_MPI_COMMAND_RANKS_H

#include <shoal/mpi.h>

#include "io/error.h"

/* The first rank speaks for all, and alone reads headers and replaces files. */
enum { FIRST_RANK = 0 };

int own_rank(void);
int rank_count(void);

static inline bool is_first_rank(void)
{
    return own_rank() == FIRST_RANK;
}

/* The rest are collective. */

/* Gives every rank the first one's bytes. */
void share_from_first(void *data, size_t size);

/* The exit code of a step that each rank took. The lowest rank that failed prints its `error`. */
int agree_on(bool succeeded, const io_error *error);

/* The default of --threads: the library's, but no more than this rank's share of its machine. */
uint32_t threads_for_rank(void);

#endif
