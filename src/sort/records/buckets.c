#include "sort/records/buckets.h"

#include <string.h>

#include "pool/pool.h"
#include "sort/constants.h"
#include "sort/records/dealing.h"

/* Larger rows are gathered about as fast from memory, a whole cache line at a time. */
enum { ARRAYS = 2, LARGEST_ROW = CACHE_LINE };

typedef struct bucketing {
    const bucket_table *table;
    dealing deal;
    char *held[ARRAYS];
    shoal_arena for_buckets;
} bucketing;

static size_t largest_bucket(size_t n, unsigned threads)
{
    return n / (2 * (size_t)threads);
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
    const bucketing *task = context;
    const bucket_table *table = task->table;
    const shoal_range rows = rows_in_bucket(&task->deal, bucket);
    const size_t first = rows.offset, n = rows.length;
    const shoal_sort_job alone = on_one_thread(&task->deal.job);
    shoal_arena scratch = arena_share(task->for_buckets, task->deal.job.threads, worker);
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    bool moves =
        n > 1 && table->order_rows(table->context, task->held[0] + first * table->item_bytes[0], n,
                                   order, &alone, scratch);
    for (size_t array = 0; array < ARRAYS && table->item_bytes[array] > 0; array++) {
        const size_t size = table->item_bytes[array];
        char *to = table->arrays[array] + first * size;
        const char *from = task->held[array] + first * size;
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
    const shoal_sort_job alone = on_one_thread(job);
    shoal_shape bucket = {largest_bucket(n, job->threads), sizeof(uint64_t), 0};
    size_t for_bucket =
        arena_bytes(bucket.n * sizeof(uint64_t)) + table->order_need(bucket, &alone);
    return dealing_kept_bytes(job->threads) + arena_bytes(n * table->item_bytes[0]) +
           arena_bytes(n * table->item_bytes[1]) +
           max_size(dealing_passing_bytes(n, job->limits), job->threads * for_bucket);
}

bool shoal_try_sort_in_buckets(const bucket_table *table, const shoal_sort_job *job,
                               shoal_arena scratch)
{
    const size_t n = table->n;
    size_t bytes = shoal_buckets_bytes(table, job);
    if (bytes == 0 || bytes > scratch.bytes_left)
        return false;
    bucketing task = {.table = table,
                      .deal = {.keys = table->arrays[0] + table->key_offset,
                               .stride = table->item_bytes[0],
                               .n = n,
                               .job = *job}};
    for (size_t array = 0; array < ARRAYS; array++)
        task.held[array] = arena_take(&scratch, n * table->item_bytes[array]);
    if (!shoal_plan_dealing(&task.deal, &scratch) ||
        task.deal.largest > largest_bucket(n, job->threads))
        return false;
    for (size_t array = 0; array < ARRAYS && table->item_bytes[array] > 0; array++)
        shoal_deal(&task.deal, table->arrays[array], table->item_bytes[array], task.held[array]);
    task.for_buckets = scratch;
    shoal_parallel_for(job->threads, task.deal.map.bucket_count, sort_bucket, &task);
    return true;
}
