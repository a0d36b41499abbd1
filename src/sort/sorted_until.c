#include <stdatomic.h>

#include "pool/pool.h"
#include "sort/engine.h"
#include "sort/keys.h"
#include "sort/sort.h"

typedef struct search {
    const void *keys;
    size_t n;
    const shoal_sort_job *job;
    atomic_size_t earliest;
} search;

static size_t descent_between(const void *keys, size_t first, size_t end, const shoal_sort_job *job)
{
    switch (job->key_bytes) {
    case 1: return first_descent(keys, first, end, 1, job->order);
    case 2: return first_descent(keys, first, end, 2, job->order);
    default: return shoal_engine_for(job->key_bytes)->first_descent(keys, first, end, &job->order);
    }
}

/* Chunk 0 has been searched before the threads start. */
static void search_chunk(void *context, size_t task, unsigned worker)
{
    (void)worker;
    search *state = context;
    size_t first = (task + 1) * state->job->limits->thread_keys;
    size_t end = min_size(first + state->job->limits->thread_keys, state->n);
    size_t earliest = atomic_load_explicit(&state->earliest, memory_order_relaxed);
    if (first >= earliest)
        return;
    size_t found = descent_between(state->keys, first, end, state->job);
    while (found < min_size(end, earliest))
        if (atomic_compare_exchange_weak(&state->earliest, &earliest, found))
            break;
}

size_t shoal_cpu_sorted_until(const void *keys, size_t n, const shoal_sort_job *job)
{
    if (n < 2)
        return n;
    /* Unsorted keys nearly always show it at once. */
    size_t chunk = max_size(job->limits->thread_keys, 1);
    size_t found = descent_between(keys, 1, min_size(n, chunk), job);
    if (found < chunk || found == n)
        return found;
    search state = {keys, n, job, n};
    shoal_parallel_for(shoal_job_threads(job, n / SCAN_SPEEDUP), (n - 1) / chunk, search_chunk,
                       &state);
    return atomic_load(&state.earliest);
}
