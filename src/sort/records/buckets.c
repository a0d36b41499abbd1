#include "sort/records/buckets.h"

#include <limits.h>
#include <string.h>

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/records/bucket_map.h"
#include "sort/records/item_size.h"

/* Larger rows are gathered about as fast from memory, a whole cache line at a time. */
enum { ARRAYS = 2, LARGEST_ROW = CACHE_LINE };

/* Some CPUs hold every load back until all earlier stores have their addresses. So the addresses
 * for a batch of rows are worked out before any of the stores that use them. */
enum { BATCH = 8 };

typedef size_t bucket_counts[MOST_BUCKETS];

typedef struct dealing {
    const bucket_table *table;
    shoal_sort_job job; /* for one bucket, so with one thread */
    unsigned threads;
    bucket_map map;
    bucket_index *row_buckets;
    bucket_counts *counts; /* for each part of the rows; then where its rows go in `held` */
    char *held[ARRAYS];
    shoal_arena for_buckets;
} dealing;

static size_t largest_bucket(size_t n, unsigned threads)
{
    return n / (2 * (size_t)threads);
}

static shoal_range part_of_rows(const dealing *deal, size_t part)
{
    return shoal_split(deal->table->n, deal->threads, part, CACHE_LINE);
}

ALWAYS_INLINE void classify_as(const dealing *deal, size_t part, size_t key_bytes)
{
    const bucket_map map = deal->map;
    const shoal_order order = deal->job.order;
    const size_t stride = deal->table->item_bytes[0];
    const shoal_range rows = part_of_rows(deal, part);
    const char *key = deal->table->arrays[0] + deal->table->key_offset + rows.offset * stride;
    bucket_index *buckets = deal->row_buckets + rows.offset;
    for (size_t i = 0; i < rows.length; i++, key += stride) {
        prefetch_past(key, SCAN_AHEAD_BYTES);
        buckets[i] = map.buckets[cell_of(&map, load_rank(key, 0, key_bytes, order))];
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
        for (unsigned part = 0; part < deal->threads; part++) {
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

static void scatter_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const dealing *deal = context;
    const shoal_range rows = part_of_rows(deal, part);
    for (size_t array = 0; array < ARRAYS && deal->table->item_bytes[array] > 0; array++) {
        const size_t size = deal->table->item_bytes[array];
        char *ends[MOST_BUCKETS];
        for (size_t bucket = 0; bucket < MOST_BUCKETS; bucket++)
            ends[bucket] = deal->held[array] + deal->counts[part][bucket] * size;
        WITH_ITEM_SIZE(size, scatter, ends, deal->table->arrays[array] + rows.offset * size,
                       deal->row_buckets + rows.offset, rows.length);
    }
}

/* What follows `from` is the next bucket, which loads in the meantime. */
ALWAYS_INLINE void gather(char *to, const char *from, const stored_u64 *order, size_t n,
                          size_t size)
{
    for (size_t i = 0; i < n; i++) {
        prefetch_past(from, (n + i) * size);
        memcpy(to + i * size, from + order[i] * size, size);
    }
}

static void sort_bucket(void *context, size_t bucket, unsigned worker)
{
    const dealing *deal = context;
    const bucket_table *table = deal->table;
    size_t first = deal->counts[0][bucket];
    size_t n =
        (bucket + 1 < deal->map.bucket_count ? deal->counts[0][bucket + 1] : table->n) - first;
    shoal_arena scratch = arena_share(deal->for_buckets, deal->threads, worker);
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    bool moves =
        n > 1 && table->order_rows(table->context, deal->held[0] + first * table->item_bytes[0], n,
                                   order, &deal->job, scratch);
    for (size_t array = 0; array < ARRAYS && table->item_bytes[array] > 0; array++) {
        const size_t size = table->item_bytes[array];
        char *to = table->arrays[array] + first * size;
        const char *from = deal->held[array] + first * size;
        if (moves)
            WITH_ITEM_SIZE(size, gather, to, from, order, n);
        else
            memcpy(to, from, n * size);
    }
}

size_t shoal_buckets_bytes(const bucket_table *table, const shoal_sort_job *job)
{
    size_t n = table->n;
    size_t row_bytes = table->item_bytes[0] + table->item_bytes[1];
    if (row_bytes > LARGEST_ROW || n * row_bytes <= job->limits->leaf_keys * LARGEST_ROW)
        return 0;
    shoal_sort_job alone = *job;
    alone.threads = 1;
    shoal_shape bucket = {largest_bucket(n, job->threads), sizeof(uint64_t), 0};
    size_t for_bucket =
        arena_bytes(bucket.n * sizeof(uint64_t)) + table->order_need(bucket, &alone);
    size_t for_dealing =
        arena_bytes(n * sizeof(bucket_index)) + shoal_bucket_map_bytes(n, job->limits);
    return arena_bytes(job->threads * sizeof(bucket_counts)) +
           arena_bytes(n * table->item_bytes[0]) + arena_bytes(n * table->item_bytes[1]) +
           max_size(for_dealing, job->threads * for_bucket);
}

bool shoal_try_sort_in_buckets(const bucket_table *table, const shoal_sort_job *job,
                               shoal_arena scratch)
{
    const size_t n = table->n;
    size_t bytes = shoal_buckets_bytes(table, job);
    if (bytes == 0 || bytes > scratch.bytes_left)
        return false;
    dealing deal = {.table = table, .job = *job, .threads = job->threads};
    deal.job.threads = 1;
    deal.counts = arena_take(&scratch, deal.threads * sizeof *deal.counts);
    for (size_t array = 0; array < ARRAYS; array++)
        deal.held[array] = arena_take(&scratch, n * table->item_bytes[array]);
    deal.for_buckets = scratch;
    deal.row_buckets = arena_take(&scratch, n * sizeof *deal.row_buckets);
    if (!shoal_draw_bucket_map(&deal.map, table->arrays[0] + table->key_offset, n,
                               table->item_bytes[0], job, scratch))
        return false;
    shoal_parallel_for(deal.threads, deal.threads, classify_part, &deal);
    if (place_buckets(&deal) > largest_bucket(n, deal.threads))
        return false;
    shoal_parallel_for(deal.threads, deal.threads, scatter_part, &deal);
    shoal_parallel_for(deal.threads, deal.map.bucket_count, sort_bucket, &deal);
    return true;
}
