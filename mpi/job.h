/* One rank's view of a sort, and its stages: sort locally, find where to cut the sorted keys, send
 * each piece to its rank, and merge what arrives. */
#ifndef SHOAL_MPI_JOB_H
#define SHOAL_MPI_JOB_H

#include <shoal/mpi.h>
#include <shoal/shoal.h>

enum { MOST_PEERS = 16 }; /* enough to keep a link busy, and too few to swamp a large network */

/* Tests lower these, so that a few keys reach what otherwise takes billions. */
typedef struct shoal_mpi_limits {
    size_t message_bytes;    /* the most in one message; fits an int */
    size_t peers_at_once;    /* that a rank sends to, and receives from; MOST_PEERS at most */
    size_t most_samples;     /* of one rank for one cut in one round; 8 at least */
    size_t least_page_bytes; /* see pages.h */
} shoal_mpi_limits;

extern shoal_mpi_limits shoal_mpi_current_limits;

typedef struct rank_counts {
    uint64_t brought, wanted;
} rank_counts;

/* Hands out consecutive parts of a block. With no block the parts are not for use, but their sizes
 * add up, so the code that lays a stage's memory out also measures it. */
typedef struct layout {
    char *block;
    size_t used;
} layout;

typedef struct mpi_job {
    const char *function; /* for messages */
    char *keys, *values;
    size_t n, wanted;
    shoal_type type;
    size_t key_size, value_size;
    shoal_options options;

    MPI_Comm communicator;
    size_t rank, ranks;

    rank_counts *counts; /* of each rank */
    size_t *cuts;        /* rank r gets the sorted keys from cuts[r] up to cuts[r + 1] */
    layout workspace;    /* the rest of the memory, which each stage uses in turn */
} mpi_job;

#define RETURN_IF_FAILED(step)                                                                     \
    do {                                                                                           \
        const shoal_status failure = (step);                                                       \
        if (failure != SHOAL_OK)                                                                   \
            return failure;                                                                        \
    } while (0)

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline void *take(layout *memory, size_t count, size_t item_size)
{
    enum { CACHE_LINE = 64 };
    void *part = (void *)((uintptr_t)memory->block + memory->used);
    memory->used += (count * item_size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return part;
}

/* An array that is empty may be NULL, to which not even 0 may be added. */
static inline char *item_at(const void *items, size_t index, size_t item_size)
{
    return index * item_size > 0 ? (char *)items + index * item_size : (char *)items;
}

static inline shoal_sorted_run slice(const mpi_job *job, shoal_sorted_run run, size_t first,
                                     size_t end)
{
    return (shoal_sorted_run){item_at(run.keys, first, job->key_size),
                              item_at(run.values, first, job->value_size), end - first};
}

static inline shoal_sorted_run callers_arrays(const mpi_job *job)
{
    return (shoal_sorted_run){job->keys, job->values, job->n};
}

/* The options for a step on the CPU, with the scratch that keeps it from allocating or failing. */
static inline shoal_options take_options(const mpi_job *job, layout *memory,
                                         shoal_operation operation, size_t n, size_t item_size,
                                         size_t count)
{
    shoal_options options = SHOAL_OPTIONS_INIT;
    options.flags = job->options.flags;
    options.threads = job->options.threads;
    (void)shoal_scratch_size(operation, n, job->type, item_size, count, &options,
                             &options.scratch_size);
    options.scratch = take(memory, options.scratch_size, 1);
    return options;
}

/* failure.c */

/* Records "FUNCTION: " and the text for shoal_last_error(), and returns `status`. */
__attribute__((format(printf, 3, 4))) shoal_status
shoal_mpi_fail(const mpi_job *job, shoal_status status, const char *format, ...);

/* The status for what an MPI function returned. */
shoal_status shoal_mpi_status_of(const mpi_job *job, int code);

/* Collective. Returns the failure of the lowest rank that had one, with its message; or one for
 * arguments that differ between ranks. */
shoal_status shoal_mpi_agree(const mpi_job *job, shoal_status own);

/* cuts.c */

size_t shoal_mpi_cuts_need(const mpi_job *job);

/* Collective. Fills job->cuts, once the keys are sorted locally. */
shoal_status shoal_mpi_find_cuts(const mpi_job *job);

/* exchange.c */

typedef struct pager pager;

size_t shoal_mpi_exchange_need(const mpi_job *job);

/* Collective. Leaves the piece from each rank in `pages`. */
shoal_status shoal_mpi_exchange(const mpi_job *job, pager *pages, layout memory);

/* merge.c */

size_t shoal_mpi_merge_need(const mpi_job *job);

/* Merges those pieces into the caller's arrays. */
shoal_status shoal_mpi_merge(const mpi_job *job, pager *pages, layout memory);

#endif
