#include "sort/count_positions.h"

#include <string.h>

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/constants.h"

enum { BATCH = 8, KEYS_PER_COUNTER = 16 /* so that summing the counters is no serial pass */ };

typedef struct census {
    const void *keys;
    size_t n;
    const shoal_sort_job *job;
    unsigned threads;
    uint64_t lowest_rank;
    size_t ranks;
    size_t *counters; /* `ranks` for each part: first counts, then next places */
    void *indices;    /* NULL while counting */
    size_t index_bytes;
} census;

/* In batches, so that no counter's load follows a store whose address is unknown. */
ALWAYS_INLINE void visit_batch(const census *task, shoal_order order, size_t *counters,
                               size_t first, size_t count, size_t size)
{
    size_t places[BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        places[i] = load_rank(task->keys, first + i, size, order) - task->lowest_rank;
    UNROLLED
    for (size_t i = 0; i < count; i++)
        places[i] = counters[places[i]]++;
    if (!task->indices)
        return;
    UNROLLED
    for (size_t i = 0; i < count; i++)
        store_key(task->indices, places[i], task->index_bytes, first + i);
}

ALWAYS_INLINE void visit_keys(census task, size_t part, size_t size, shoal_order order)
{
    const shoal_range range = shoal_split(task.n, task.threads, part, BATCH);
    size_t *counters = task.counters + part * task.ranks;
    if (!task.indices)
        memset(counters, 0, task.ranks * sizeof *counters);
    size_t i = 0;
    for (; i + BATCH <= range.length; i += BATCH)
        visit_batch(&task, order, counters, range.offset + i, BATCH, size);
    for (; i < range.length; i++)
        visit_batch(&task, order, counters, range.offset + i, 1, size);
}

static void visit_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const census *task = context;
    WITH_KEY_KIND(task->job->key_bytes, task->job->order, visit_keys, *task, part);
}

void shoal_count_positions(const void *keys, size_t n, rank_range ranks, void *indices,
                           size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    census task = {.keys = keys, .n = n, .job = job, .index_bytes = index_bytes};
    task.lowest_rank = ranks.low;
    task.ranks = ranks.high - ranks.low + 1;
    task.threads =
        (unsigned)clamp_size(n / KEYS_PER_COUNTER / task.ranks, 1, shoal_job_threads(job, n));
    task.counters = arena_take(&scratch, task.threads * task.ranks * sizeof(size_t));
    shoal_parallel_for(task.threads, task.threads, visit_part, &task);
    for (size_t rank = 0, place = 0; rank < task.ranks; rank++)
        for (size_t part = 0; part < task.threads; part++) {
            size_t count = task.counters[part * task.ranks + rank];
            task.counters[part * task.ranks + rank] = place;
            place += count;
        }
    task.indices = indices;
    shoal_parallel_for(task.threads, task.threads, visit_part, &task);
}
