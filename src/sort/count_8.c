/* Counting sort of 8-bit keys. It needs no memory but the stack. */
#include <stdatomic.h>

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/fill.h"
#include "sort/keys.h"
#include "sort/narrow.h"

enum {
    VALUES = 256,
    TABLES = 8 /* neighbouring keys use different counters, so that equal ones don't wait */
};

typedef struct census {
    const uint8_t *keys;
    size_t n;
    size_t chunks;
    atomic_size_t totals[VALUES];
} census;

static void count_chunk(void *context, size_t chunk, unsigned worker)
{
    (void)worker;
    census *all = context;
    shoal_range range = shoal_split(all->n, all->chunks, chunk, TABLES);
    const uint8_t *keys = all->keys + range.offset;
    uint32_t counts[TABLES][VALUES + 16] = {{0}}; /* padded against 4 KiB aliasing */
    size_t i = 0;
    for (; i + BATCH_WORDS * TABLES <= range.length; i += BATCH_WORDS * TABLES) {
        uint64_t words[BATCH_WORDS];
        load_batch_words(keys + i, words);
        UNROLLED
        for (size_t j = 0; j < BATCH_WORDS * TABLES; j++)
            counts[j % TABLES][(uint8_t)(words[j / TABLES] >> j % TABLES * 8)]++;
    }
    for (; i < range.length; i++)
        counts[0][keys[i]]++;
    for (size_t table = 1; table < TABLES; table++)
        for (size_t value = 0; value < VALUES; value++)
            counts[0][value] += counts[table][value];
    for (size_t value = 0; value < VALUES; value++) {
        if (all->chunks == 1)
            atomic_store_explicit(&all->totals[value], counts[0][value], memory_order_relaxed);
        else
            atomic_fetch_add_explicit(&all->totals[value], counts[0][value], memory_order_relaxed);
    }
}

typedef struct run_list {
    uint8_t keys[VALUES];
    size_t ends[VALUES];
} run_list;

static shoal_runs count_runs(const uint8_t *keys, size_t n, const shoal_sort_job *job,
                             run_list *list)
{
    unsigned threads = shoal_job_threads(job, n / SCAN_SPEEDUP);
    census all = {keys, n, round_up(divide_up(n, job->limits->count_chunk_keys), threads), {0}};
    shoal_parallel_for(threads, all.chunks, count_chunk, &all);
    size_t end = 0;
    for (size_t rank = 0; rank < VALUES; rank++) {
        uint8_t key = list->keys[rank] = (uint8_t)(rank ^ job->order.flip);
        list->ends[rank] = end += atomic_load_explicit(&all.totals[key], memory_order_relaxed);
    }
    return (shoal_runs){list->keys, list->ends, VALUES, 1};
}

void shoal_count_sort_8(uint8_t *keys, size_t n, const shoal_sort_job *job)
{
    run_list list;
    shoal_fill_runs(keys, count_runs(keys, n, job, &list),
                    shoal_job_threads(job, n / SCAN_SPEEDUP));
}

void shoal_count_select_8(const uint8_t *keys, size_t n, const shoal_selection *wanted,
                          const shoal_sort_job *job)
{
    run_list list;
    shoal_select_from_runs(wanted, count_runs(keys, n, job, &list));
}
