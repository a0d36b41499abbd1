#include "sort/records/column_buckets.h"

#include "pool/pool.h"
#include "sort/records/column.h"
#include "sort/records/dealing.h"
#include "sort/records/rows.h"

enum { MOST_COLUMNS = 4, CACHED_LEAVES = 4 /* up to this many leaves of rows need no buckets */ };

typedef struct bucketing {
    dealing deal;
    size_t count;
    shoal_column held[MOST_COLUMNS];
    stored_u64 *order; /* each dealt row's number, until its bucket is sorted */
    shoal_arena for_buckets;
} bucketing;

/* Puts a bucket's row numbers in order. The next bucket, which follows it, loads meanwhile. */
static void gather_numbers(const bucketing *task, shoal_range rows, stored_u64 *sorted)
{
    enum { BATCH = CACHE_LINE / sizeof *sorted };
    stored_u64 *numbers = task->order + rows.offset;
    for (size_t first = 0; first < rows.length; first += BATCH) {
        const size_t later = rows.offset + rows.length + first;
        prefetch_past(task->order, later * sizeof *numbers);
        for (size_t i = 0; i < task->count; i++)
            prefetch_past(task->held[i].keys, later * task->held[i].size);
        for (size_t i = first; i < min_size(first + BATCH, rows.length); i++)
            sorted[i] = numbers[sorted[i]];
    }
    memcpy(numbers, sorted, rows.length * sizeof *sorted);
}

static void sort_bucket(void *context, size_t bucket, unsigned worker)
{
    const bucketing *task = context;
    const shoal_range rows = rows_in_bucket(&task->deal, bucket);
    if (rows.length < 2)
        return;
    shoal_column columns[MOST_COLUMNS];
    for (size_t i = 0; i < task->count; i++) {
        columns[i] = task->held[i];
        columns[i].keys = key_in_row(&task->held[i], rows.offset);
    }
    const shoal_sort_job alone = on_one_thread(&task->deal.job);
    shoal_arena scratch = arena_share(task->for_buckets, task->deal.job.threads, worker);
    stored_u64 *sorted = arena_take(&scratch, rows.length * sizeof *sorted);
    shoal_order_rows(&(shoal_row_keys){.count = task->count, .columns = columns}, rows.length,
                     sorted, &alone, scratch);
    gather_numbers(task, rows, sorted);
}

static bool has_room_for_buckets(const dealing *deal, shoal_arena scratch)
{
    const shoal_sort_job alone = on_one_thread(&deal->job);
    return arena_bytes(deal->largest * sizeof(uint64_t)) +
               shoal_order_rows_need((shoal_shape){.n = deal->largest}, &alone) <=
           scratch.bytes_left / deal->job.threads;
}

bool shoal_try_order_in_buckets(const shoal_row_keys *keys, size_t n, stored_u64 *order,
                                const shoal_sort_job *job, shoal_arena scratch)
{
    if (keys->count > MOST_COLUMNS || n <= CACHED_LEAVES * job->limits->leaf_keys)
        return false;
    bucketing task = {.count = keys->count, .order = order};
    void *copies[MOST_COLUMNS];
    for (size_t i = 0; i < keys->count; i++) {
        shoal_column *column = &task.held[i];
        *column = column_at(keys, i);
        column->keys = copies[i] = arena_take(&scratch, n * column->size);
        if (!shoal_is_type(column->type) || column->stride != column->size || !copies[i])
            return false;
    }
    const shoal_column leading = column_at(keys, 0);
    const unsigned threads = shoal_job_threads(job, n);
    task.deal = (dealing){.keys = leading.keys,
                          .stride = leading.stride,
                          .n = n,
                          .job = {order_of_column(&leading), leading.size, threads, job->limits}};
    if (dealing_kept_bytes(threads) + dealing_passing_bytes(n, job->limits) > scratch.bytes_left ||
        !shoal_plan_dealing(&task.deal, &scratch) || !has_room_for_buckets(&task.deal, scratch))
        return false;

    for (size_t i = 0; i < keys->count; i++)
        shoal_deal(&task.deal, column_at(keys, i).keys, task.held[i].size, copies[i]);
    shoal_deal(&task.deal, NULL, sizeof *order, order);
    task.for_buckets = scratch;
    shoal_parallel_for(threads, task.deal.map.bucket_count, sort_bucket, &task);
    return true;
}
