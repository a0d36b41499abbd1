/* The entry points. Whatever can go wrong on one rank alone is tried, and agreed on, before a key
 * moves. */
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "pages.h"

enum { HUGE_PAGE = 2 << 20, LARGE_ALLOCATION = 8 * HUGE_PAGE };

shoal_mpi_limits shoal_mpi_current_limits = {.message_bytes = 1 << 30,
                                             .peers_at_once = MOST_PEERS,
                                             .most_samples = 1024,
                                             .least_page_bytes = 1 << 18};

/* These failures can't be shared, since there is nothing to share them through. */
static shoal_status join(mpi_job *job, MPI_Comm given)
{
    int has_started = 0;
    int has_ended = 0;
    (void)MPI_Initialized(&has_started);
    (void)MPI_Finalized(&has_ended);
    if (!has_started || has_ended)
        return shoal_mpi_fail(job, SHOAL_ERROR_UNAVAILABLE,
                              "call this between MPI_Init and MPI_Finalize");
    if (given == MPI_COMM_NULL)
        return shoal_mpi_fail(job, SHOAL_ERROR_ARGUMENT, "the communicator is MPI_COMM_NULL");
    int joins_two_groups = 0;
    RETURN_IF_FAILED(shoal_mpi_status_of(job, MPI_Comm_test_inter(given, &joins_two_groups)));
    if (joins_two_groups)
        return shoal_mpi_fail(job, SHOAL_ERROR_ARGUMENT,
                              "an intercommunicator has no one order of ranks; use "
                              "MPI_Intercomm_merge");
    int rank = 0;
    int ranks = 1;
    (void)MPI_Comm_rank(given, &rank);
    (void)MPI_Comm_size(given, &ranks);
    job->rank = (size_t)rank;
    job->ranks = (size_t)ranks;
    return shoal_mpi_status_of(job, MPI_Comm_dup(given, &job->communicator));
}

static shoal_operation local_operation(const mpi_job *job)
{
    return job->value_size > 0 ? SHOAL_OPERATION_SORT_PAIRS : SHOAL_OPERATION_SORT;
}

/* Asking for a scratch size has the library check the type, the sizes and the options. */
static shoal_status read_options(mpi_job *job, const shoal_options *given)
{
    size_t unused = 0;
    RETURN_IF_FAILED(shoal_scratch_size(local_operation(job), max_size(job->n, job->wanted),
                                        job->type, job->value_size, 0, given, &unused));
    job->key_size = shoal_type_size(job->type);
    if (given) {
        const size_t first_size = offsetof(shoal_options, scratch_size) + sizeof(size_t);
        const size_t size = given->struct_size ? given->struct_size : first_size;
        memcpy(&job->options, given, min_size(size, sizeof job->options));
    }
    job->options.struct_size = sizeof job->options;
    if (job->options.scratch)
        return shoal_mpi_fail(job, SHOAL_ERROR_UNSUPPORTED, "options.scratch must be NULL here");
    return SHOAL_OK;
}

static shoal_status check_arrays(const mpi_job *job, bool needs_values)
{
    if (needs_values && job->value_size == 0)
        return shoal_mpi_fail(job, SHOAL_ERROR_ARGUMENT,
                              "value_size must be at least 1; shoal_mpi_sort sorts keys alone");
    if (job->value_size > INT_MAX)
        return shoal_mpi_fail(job, SHOAL_ERROR_UNSUPPORTED, "a value must be smaller than 2 GiB");
    const size_t room = max_size(job->n, job->wanted);
    if (room > 0 && (!job->keys || (job->value_size > 0 && !job->values)))
        return shoal_mpi_fail(job, SHOAL_ERROR_ARGUMENT, "%s is NULL, but should hold %zu items",
                              job->keys ? "values" : "keys", room);
    const uintptr_t distance = (uintptr_t)job->values - (uintptr_t)job->keys;
    if (job->value_size > 0 &&
        (distance < room * job->key_size || 0 - distance < room * job->value_size))
        return shoal_mpi_fail(job, SHOAL_ERROR_ARGUMENT, "keys and values overlap in memory");
    return SHOAL_OK;
}

static shoal_options take_sort_options(const mpi_job *job, layout *memory)
{
    shoal_options options = job->options;
    (void)shoal_scratch_size(local_operation(job), job->n, job->type, job->value_size, 0, &options,
                             &options.scratch_size);
    options.scratch = take(memory, options.scratch_size, 1);
    return options;
}

static void take_tables(mpi_job *job, layout memory)
{
    job->counts = take(&memory, job->ranks, sizeof *job->counts);
    job->cuts = take(&memory, job->ranks + 1, sizeof *job->cuts);
    job->workspace = memory;
}

/* One block serves every stage, so later ones reuse memory that the local sort has paid for. It is
 * sized for the worst case, but what stays untouched costs nothing. */
static shoal_status allocate(mpi_job *job)
{
    layout for_sort = {NULL, 0};
    (void)take_sort_options(job, &for_sort);
    size_t bytes = for_sort.used;
    if (job->ranks > 1) {
        layout for_pages = {NULL, 0};
        (void)shoal_mpi_lay_out_pages(job, &for_pages);
        const size_t beside = max_size(shoal_mpi_exchange_need(job), shoal_mpi_merge_need(job));
        bytes = max_size(max_size(bytes, shoal_mpi_cuts_need(job)), for_pages.used + beside);
    }
    take_tables(job, (layout){NULL, 0});
    bytes += job->workspace.used;

    char *block = malloc(bytes);
    if (!block)
        return shoal_mpi_fail(job, SHOAL_ERROR_MEMORY, "no memory for %zu bytes", bytes);
    if (bytes >= LARGE_ALLOCATION) {
        const size_t gap = (0 - (uintptr_t)block) % HUGE_PAGE;
        (void)madvise(block + gap, (bytes - gap) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
    }
    take_tables(job, (layout){block, 0});
    return SHOAL_OK;
}

static shoal_status prepare(mpi_job *job, const shoal_options *options, bool needs_values)
{
    RETURN_IF_FAILED(read_options(job, options));
    RETURN_IF_FAILED(check_arrays(job, needs_values));
    return allocate(job);
}

static shoal_status share_counts(const mpi_job *job)
{
    const rank_counts own = {job->n, job->wanted};
    RETURN_IF_FAILED(
        shoal_mpi_status_of(job, MPI_Allgather(&own, sizeof own, MPI_BYTE, job->counts, sizeof own,
                                               MPI_BYTE, job->communicator)));
    size_t brought = 0;
    size_t wanted = 0;
    for (size_t rank = 0; rank < job->ranks; rank++) {
        brought += job->counts[rank].brought;
        wanted += job->counts[rank].wanted;
    }
    if (brought != wanted)
        return shoal_mpi_fail(job, SHOAL_ERROR_ARGUMENT,
                              "the ranks bring %zu keys in all, but want %zu", brought, wanted);
    return SHOAL_OK;
}

static shoal_status sort_locally(const mpi_job *job)
{
    layout memory = job->workspace;
    const shoal_options options = take_sort_options(job, &memory);
    if (job->value_size == 0)
        return shoal_sort(job->keys, job->n, job->type, &options);
    return shoal_sort_pairs(job->keys, job->n, job->type, job->values, job->value_size, &options);
}

static shoal_status run_stages(const mpi_job *job)
{
    RETURN_IF_FAILED(share_counts(job));
    /* Only a device can fail here. */
    RETURN_IF_FAILED(shoal_mpi_agree(job, sort_locally(job)));
    if (job->ranks == 1)
        return SHOAL_OK;
    RETURN_IF_FAILED(shoal_mpi_find_cuts(job));
    layout memory = job->workspace;
    pager pages = shoal_mpi_lay_out_pages(job, &memory);
    RETURN_IF_FAILED(shoal_mpi_exchange(job, &pages, memory));
    return shoal_mpi_merge(job, &pages, memory);
}

static shoal_status sort(const char *function, void *keys, size_t n, size_t wanted, shoal_type type,
                         void *values, size_t value_size, bool needs_values, MPI_Comm communicator,
                         const shoal_options *options)
{
    mpi_job job = {.function = function,
                   .keys = keys,
                   .values = values,
                   .n = n,
                   .wanted = wanted,
                   .type = type,
                   .value_size = value_size};
    RETURN_IF_FAILED(join(&job, communicator));
    const shoal_status own = prepare(&job, options, needs_values);
    shoal_status status = shoal_mpi_agree(&job, own);
    if (status == SHOAL_OK && own == SHOAL_OK)
        status = run_stages(&job);
    free(job.workspace.block);
    (void)MPI_Comm_free(&job.communicator);
    return status;
}

shoal_status shoal_mpi_sort(void *keys, size_t n, shoal_type type, MPI_Comm communicator,
                            const shoal_options *options)
{
    return sort(__func__, keys, n, n, type, NULL, 0, false, communicator, options);
}

shoal_status shoal_mpi_sort_pairs(void *keys, size_t n, shoal_type type, void *values,
                                  size_t value_size, MPI_Comm communicator,
                                  const shoal_options *options)
{
    return sort(__func__, keys, n, n, type, values, value_size, true, communicator, options);
}

shoal_status shoal_mpi_sort_to_count(void *keys, size_t n, size_t wanted, shoal_type type,
                                     void *values, size_t value_size, MPI_Comm communicator,
                                     const shoal_options *options)
{
    return sort(__func__, keys, n, wanted, type, values, value_size, false, communicator, options);
}
