/* Selection. It counts or gathers only what it must, and at worst sorts a copy of the keys. */
#include <string.h>

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/engine.h"
#include "sort/narrow.h"
#include "sort/sort.h"

typedef struct copying {
    char *to;
    const char *from;
    size_t bytes;
    unsigned threads;
} copying;

static void copy_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const copying *task = context;
    shoal_range range = shoal_split(task->bytes, task->threads, part, CACHE_LINE);
    memcpy(task->to + range.offset, task->from + range.offset, range.length);
}

size_t shoal_select_need(shoal_shape shape, const shoal_sort_job *job)
{
    size_t for_engine =
        is_narrow(job) ? 0 : shoal_engine_for(job->key_bytes)->select_need(shape, job);
    return arena_bytes(shape.n * job->key_bytes) + for_engine + shoal_sort_need(shape, job);
}

static bool try_without_sorting(const void *keys, size_t n, const shoal_selection *wanted,
                                const shoal_sort_job *job, shoal_arena scratch)
{
    return is_narrow(job)
               ? shoal_try_narrow_select(keys, n, wanted, job, scratch)
               : shoal_engine_for(job->key_bytes)->try_select(keys, n, wanted, job, scratch);
}

void shoal_cpu_select(const void *keys, size_t n, const shoal_selection *wanted,
                      const shoal_sort_job *job, shoal_arena scratch)
{
    const size_t size = job->key_bytes;
    if (wanted->count == 0)
        return;
    if (shoal_cpu_sorted_until(keys, n, job) < n) {
        if (try_without_sorting(keys, n, wanted, job, scratch))
            return;
        copying task = {arena_take(&scratch, n * size), keys, n * size, shoal_job_threads(job, n)};
        shoal_parallel_for(task.threads, task.threads, copy_part, &task);
        shoal_cpu_sort(task.to, n, job, scratch);
        keys = task.to;
    }
    for (size_t i = 0; i < wanted->count; i++)
        store_key(wanted->selected, i, size, load_key(keys, wanted_position(wanted, i), size));
}
