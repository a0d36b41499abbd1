/* Binary searches in lockstep: a batch takes each step together and with no branch, so that its
 * cache misses overlap. Wanted keys that are in order bound each other's searches. */
#include <string.h>

#include "pool/pool.h"
#include "sort/constants.h"
#include "sort/merge/merge.h"

enum {
    BATCH = 32,
    GROUP = BATCH * BATCH,  /* one batch of searches bounds all the batches of a group */
    LANES = 8,              /* searches that fit in registers together */
    CACHED_BYTES = 1 << 18, /* sorted keys that are not worth prefetching */
    SKEW = 128,
    SEARCH_COST = 2 /* at least, in keys sorted; for choosing threads */
};

typedef struct search {
    const void *sorted;
    size_t n;
    const void *wanted;
    size_t count;
    bool after_equal;
    void *indices;
    size_t index_bytes;
    const shoal_sort_job *job;
} search;

/* Searches for `count` ranks, whose answers lie from `first` to first + length. */
typedef struct batch {
    const uint64_t *ranks;
    size_t *positions;
    size_t count;
    size_t first, length;
} batch;

/* How far a probe advances a search: a little less than half the way. With exact halves, the first
 * probes of an array whose length is near a power of two would share a few sets of the cache. */
static inline size_t step_within(size_t length)
{
    return length / 2 - length / SKEW + (length == 1);
}

/* What is the same for every search of a call; all but `keys` and `order` are constants. */
typedef struct haystack {
    const char *keys;
    bool after_equal;
    size_t size;
    shoal_order order;
} haystack;

ALWAYS_INLINE size_t advance(haystack in, size_t at, size_t step, uint64_t wanted)
{
    uint64_t rank = load_rank(in.keys + (step - 1) * in.size, at, in.size, in.order);
    return at + choose(goes_before(rank, wanted, in.after_equal), step, 0);
}

ALWAYS_INLINE void prefetch_probe(haystack in, size_t at, size_t length)
{
    prefetch_past(in.keys, (at + step_within(length) - 1) * in.size);
}

/* Takes the steps that may miss the cache, and returns the length that is left. */
ALWAYS_INLINE size_t search_far(haystack in, batch task)
{
    while (task.length * in.size > CACHE_LINE) {
        size_t step = step_within(task.length);
        task.length -= step;
        for (size_t i = 0; i < task.count; i++) {
            task.positions[i] = advance(in, task.positions[i], step, task.ranks[i]);
            prefetch_probe(in, task.positions[i], task.length);
        }
    }
    return task.length;
}

ALWAYS_INLINE void search_in_lanes(haystack in, const uint64_t *ranks, size_t *positions,
                                   size_t length)
{
    size_t at[LANES];
    memcpy(at, positions, sizeof at);
    while (length > 0) {
        size_t step = step_within(length);
        length -= step;
        for (size_t i = 0; i < LANES; i++)
            at[i] = advance(in, at[i], step, ranks[i]);
    }
    memcpy(positions, at, sizeof at);
}

/* With no other search to overlap with, it fetches both keys that it may probe next. */
ALWAYS_INLINE size_t search_alone(haystack in, uint64_t rank, size_t at, size_t length)
{
    while (length > 0) {
        size_t step = step_within(length);
        length -= step;
        prefetch_probe(in, at, length);
        prefetch_probe(in, at + step, length);
        at = advance(in, at, step, rank);
    }
    return at;
}

ALWAYS_INLINE void search_haystack(haystack in, size_t n, batch task)
{
    if (task.count > 1 && n * in.size > CACHED_BYTES)
        task.length = search_far(in, task);
    size_t i = 0;
    for (; i + LANES <= task.count; i += LANES)
        search_in_lanes(in, task.ranks + i, task.positions + i, task.length);
    for (; i < task.count; i++)
        task.positions[i] = search_alone(in, task.ranks[i], task.positions[i], task.length);
}

ALWAYS_INLINE void search_kind(const search *all, batch task, size_t size, shoal_order order)
{
    if (all->after_equal)
        search_haystack((haystack){all->sorted, true, size, order}, all->n, task);
    else
        search_haystack((haystack){all->sorted, false, size, order}, all->n, task);
}

static void search_batch(const search *all, const batch *task)
{
    for (size_t i = 0; i < task->count; i++)
        task->positions[i] = task->first;
    WITH_KEY_KIND(all->job->key_bytes, all->job->order, search_kind, all, *task);
}

/* Returns whether the keys are in order. */
ALWAYS_INLINE bool read_ranks(const void *keys, size_t count, uint64_t *ranks, size_t size,
                              shoal_order order)
{
    bool in_order = true;
    uint64_t previous = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t rank = load_rank(keys, i, size, order);
        in_order &= previous <= rank;
        ranks[i] = previous = rank;
    }
    return in_order;
}

ALWAYS_INLINE void write_positions(void *indices, size_t first, batch task, size_t index_bytes)
{
    for (size_t i = 0; i < task.count; i++)
        store_key(indices, first + i, index_bytes, task.positions[i]);
}

/* For ranks in order: the answers of batch i lie from bounds[i] to bounds[i + 1]. */
static void bound_batches(const search *all, const uint64_t *ranks, size_t count, size_t *bounds)
{
    uint64_t edges[BATCH + 1];
    size_t batches = divide_up(count, BATCH);
    for (size_t i = 0; i <= batches; i++)
        edges[i] = ranks[min_size(i * BATCH, count - 1)];
    search_batch(all, &(batch){edges, bounds, batches + 1, 0, all->n});
    /* They fall only if the sorted keys aren't. */
    for (size_t i = 0; i < batches; i++)
        bounds[i + 1] = max_size(bounds[i], bounds[i + 1]);
}

static void search_group(void *context, size_t group, unsigned worker)
{
    (void)worker;
    const search *all = context;
    const size_t size = all->job->key_bytes;
    const size_t count = min_size(GROUP, all->count - group * GROUP);
    const char *wanted = (const char *)all->wanted + group * GROUP * size;
    uint64_t ranks[GROUP];
    size_t bounds[BATCH + 1];
    size_t positions[BATCH];
    bool in_order = WITH_KEY_KIND(size, all->job->order, read_ranks, wanted, count, ranks);
    bool is_bounded = in_order && count > BATCH;
    if (is_bounded)
        bound_batches(all, ranks, count, bounds);
    for (size_t done = 0; done < count; done += BATCH) {
        batch task = {ranks + done, positions, min_size(BATCH, count - done), 0, all->n};
        if (is_bounded) {
            task.first = bounds[done / BATCH];
            task.length = bounds[done / BATCH + 1] - task.first;
        }
        search_batch(all, &task);
        if (all->index_bytes == sizeof(uint32_t))
            write_positions(all->indices, group * GROUP + done, task, sizeof(uint32_t));
        else
            write_positions(all->indices, group * GROUP + done, task, sizeof(uint64_t));
    }
}

void shoal_cpu_search(const void *sorted, size_t n, const void *wanted, size_t count,
                      shoal_side side, void *indices, size_t index_bytes, const shoal_sort_job *job)
{
    search all = {sorted, n, wanted, count, side == SHOAL_AFTER_EQUAL, indices, index_bytes, job};
    if (count > GROUP)
        shoal_parallel_for(shoal_job_threads(job, count * SEARCH_COST), divide_up(count, GROUP),
                           search_group, &all);
    else if (count > 0)
        search_group(&all, 0, 0);
}
