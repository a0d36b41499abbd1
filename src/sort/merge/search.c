/* Binary searches in lockstep: a batch takes each step together and with no branch, so that its
 * cache misses overlap. Wanted keys that are in order bound each other's searches. */
#include "pool/pool.h"
#include "sort/merge/constants.h"
#include "sort/merge/merge.h"

enum {
    BATCH = 32,
    GROUP = BATCH * BATCH, /* one batch of searches bounds all the batches of a group */
    FEWEST_IN_LOCKSTEP = 3,
    SKEW = 128,
    SORTED_KEYS_PER_SEARCH = 2 /* what a search costs at least, for choosing threads */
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

/* A little less than half. With exact halves, the first probes of an array whose length is near a
 * power of two would all fall into the same few sets of the cache. */
static inline size_t lower_part(size_t length)
{
    return length / 2 - length / SKEW;
}

ALWAYS_INLINE bool precedes(uint64_t rank, uint64_t wanted, bool after_equal)
{
    return after_equal ? rank <= wanted : rank < wanted;
}

/* With too few searches to overlap, each fetches both keys that it may probe next. */
ALWAYS_INLINE void search_on_side(const char *sorted, batch task, bool is_few, bool after_equal,
                                  size_t size, shoal_order order)
{
    for (size_t i = 0; i < task.count; i++)
        task.positions[i] = task.first;
    for (size_t length = task.length; length > 0;) {
        size_t step = length > 1 ? lower_part(length) : 1;
        const char *probes = sorted + (step - 1) * size;
        length -= step;
        size_t next_probe = (lower_part(length) - 1) * size;
        for (size_t i = 0; i < task.count; i++) {
            size_t at = task.positions[i];
            if (is_few) {
                prefetch_past(sorted, at * size + next_probe);
                prefetch_past(sorted, (at + step) * size + next_probe);
            }
            bool is_past = precedes(load_rank(probes, at, size, order), task.ranks[i], after_equal);
            at += choose(is_past, step, 0);
            if (!is_few)
                prefetch_past(sorted, at * size + next_probe);
            task.positions[i] = at;
        }
    }
}

ALWAYS_INLINE void search_kind(const search *all, batch task, size_t size, shoal_order order)
{
    if (task.count < FEWEST_IN_LOCKSTEP)
        search_on_side(all->sorted, task, true, all->after_equal, size, order);
    else if (all->after_equal)
        search_on_side(all->sorted, task, false, true, size, order);
    else
        search_on_side(all->sorted, task, false, false, size, order);
}

static void search_batch(const search *all, batch task)
{
    WITH_KEY_KIND(all->job->key_bytes, all->job->order, search_kind, all, task);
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
    search_batch(all, (batch){edges, bounds, batches + 1, 0, all->n});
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
        search_batch(all, task);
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
    shoal_parallel_for(shoal_job_threads(job, count * SORTED_KEYS_PER_SEARCH),
                       divide_up(count, GROUP), search_group, &all);
}
