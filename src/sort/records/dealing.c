#include "sort/records/dealing.h"

#include <limits.h>
#include <string.h>

#include "pool/pool.h"
#include "sort/constants.h"

/* Some CPUs hold every load back until all earlier stores have their addresses. So the addresses
 * for a batch of rows are worked out before any of the stores that use them. */
enum { BATCH = 8 };

static shoal_range part_of_rows(const dealing *deal, size_t part)
{
    return shoal_split(deal->n, deal->job.threads, part, CACHE_LINE);
}

ALWAYS_INLINE void classify_as(const dealing *deal, size_t part, size_t key_bytes)
{
    const bucket_map map = deal->map;
    const shoal_order order = deal->job.order;
    const size_t stride = deal->stride;
    const shoal_range rows = part_of_rows(deal, part);
    const char *key = deal->keys + rows.offset * stride;
    bucket_index *buckets = deal->row_buckets + rows.offset;
    for (size_t i = 0; i < rows.length; i++, key += stride) {
        prefetch_past(key, SCAN_AHEAD_BYTES);
        buckets[i] = map.buckets[cell_of(&map.cells, load_rank(key, 0, key_bytes, order))];
    }
    size_t *counts = memset(deal->counts[part], 0, sizeof(bucket_counts));
    size_t i = 0;
    for (; i + sizeof(uint64_t) <= rows.length; i += sizeof(uint64_t)) {
        uint64_t several = load_key(buckets + i, 0, sizeof several);
        UNROLLED
        for (size_t k = 0; k < sizeof several; k++, several >>= CHAR_BIT)
            counts[(bucket_index)several]++;
    }
    for (; i < rows.length; i++)
        counts[buckets[i]]++;
}

static void classify_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const dealing *deal = context;
    switch (deal->job.key_bytes) {
    case 4: classify_as(deal, part, 4); break;
    case 8: classify_as(deal, part, 8); break;
    default: classify_as(deal, part, deal->job.key_bytes);
    }
}

/* Turns counts into positions, and returns the size of the largest bucket. */
static size_t place_buckets(const dealing *deal)
{
    size_t position = 0;
    size_t largest = 0;
    for (size_t bucket = 0; bucket < deal->map.bucket_count; bucket++) {
        for (unsigned part = 0; part < deal->job.threads; part++) {
            size_t count = deal->counts[part][bucket];
            deal->counts[part][bucket] = position;
            position += count;
        }
        largest = max_size(largest, position - deal->counts[0][bucket]);
    }
    return largest;
}

ALWAYS_INLINE void scatter_batch(char **ends, const char *items, const bucket_index *buckets,
                                 size_t count, size_t size)
{
    size_t own_buckets[BATCH];
    char *places[BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        own_buckets[i] = buckets[i];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = ends[own_buckets[i]];
        ends[own_buckets[i]] = places[i] + size;
    }
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        prefetch_past(places[i], size + CACHE_LINE);
        memcpy(places[i], items + i * size, size);
    }
}

ALWAYS_INLINE void scatter(char **ends, const char *items, const bucket_index *buckets, size_t n,
                           size_t size)
{
    size_t i = 0;
    for (; i + BATCH <= n; i += BATCH)
        scatter_batch(ends, items + i * size, buckets + i, BATCH, size);
    for (; i < n; i++)
        scatter_batch(ends, items + i * size, buckets + i, 1, size);
}

static void scatter_numbers(char **ends, const bucket_index *buckets, shoal_range rows)
{
    uint64_t numbers[BATCH * BATCH];
    const size_t at_once = sizeof numbers / sizeof *numbers;
    for (size_t done = 0; done < rows.length; done += at_once) {
        for (size_t i = 0; i < at_once; i++)
            numbers[i] = rows.offset + done + i;
        scatter(ends, (const char *)numbers, buckets + done, min_size(at_once, rows.length - done),
                sizeof *numbers);
    }
}

typedef struct scattering {
    const dealing *deal;
    const char *items;
    size_t size;
    char *held;
} scattering;

static void scatter_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const scattering *task = context;
    const dealing *deal = task->deal;
    const shoal_range rows = part_of_rows(deal, part);
    const bucket_index *buckets = deal->row_buckets + rows.offset;
    char *ends[MOST_BUCKETS];
    for (size_t bucket = 0; bucket < MOST_BUCKETS; bucket++)
        ends[bucket] = task->held + deal->counts[part][bucket] * task->size;
    if (task->items)
        WITH_ITEM_SIZE(task->size, scatter, ends, task->items + rows.offset * task->size, buckets,
                       rows.length);
    else
        scatter_numbers(ends, buckets, rows);
}

bool shoal_plan_dealing(dealing *deal, shoal_arena *scratch)
{
    const unsigned threads = deal->job.threads;
    deal->counts = arena_take(scratch, threads * sizeof *deal->counts);
    shoal_arena passing = *scratch;
    deal->row_buckets = arena_take(&passing, deal->n * sizeof *deal->row_buckets);
    if (!shoal_draw_bucket_map(&deal->map, deal->keys, deal->n, deal->stride, &deal->job, passing))
        return false;
    shoal_parallel_for(threads, threads, classify_part, deal);
    deal->largest = place_buckets(deal);
    return true;
}

void shoal_deal(const dealing *deal, const void *items, size_t item_bytes, void *held)
{
    shoal_parallel_for(deal->job.threads, deal->job.threads, scatter_part,
                       &(scattering){deal, items, item_bytes, held});
}
