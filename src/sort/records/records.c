#include "sort/records/records.h"

#include "sort/records/buckets.h"
#include "sort/records/categories.h"
#include "sort/records/column.h"
#include "sort/records/column_buckets.h"
#include "sort/records/permute.h"
#include "sort/records/ranges.h"
#include "sort/records/rows.h"

typedef struct narrowing {
    const stored_u64 *order;
    stored_u32 *indices;
} narrowing;

static void narrow_range(void *context, size_t first, size_t end)
{
    const narrowing own = *(const narrowing *)context;
    for (size_t i = first; i < end; i++)
        own.indices[i] = (uint32_t)(own.order ? own.order[i] : i);
}

/* Rows that fit the cache are gathered too quickly for codes to pay. */
static size_t codes_bytes(size_t n, const shoal_sort_limits *limits)
{
    return n > limits->leaf_keys ? n * sizeof(uint16_t) : 0;
}

static bool try_with_codes(shoal_row_keys keys, size_t n, stored_u64 *order,
                           const shoal_sort_job *job, shoal_arena scratch)
{
    const shoal_column leading = column_at(&keys, 0);
    const size_t bytes = codes_bytes(n, job->limits);
    if (bytes == 0 || !shoal_is_type(leading.type))
        return false;
    if (leading.size > sizeof(uint16_t)) {
        uint16_t *codes = arena_take(&scratch, bytes);
        if (!shoal_try_coding_categories(&leading, n, codes, job, scratch))
            return false;
        keys.leading_codes = codes;
    }
    shoal_order_rows(&keys, n, order, job, scratch);
    return true;
}

static void order_columns(const shoal_row_keys *keys, size_t n, stored_u64 *order,
                          const shoal_sort_job *job, shoal_arena scratch)
{
    if (keys->count == 1 || !(try_with_codes(*keys, n, order, job, scratch) ||
                              shoal_try_order_in_buckets(keys, n, order, job, scratch)))
        shoal_order_rows(keys, n, order, job, scratch);
}

size_t shoal_columns_need(shoal_shape shape, const shoal_sort_job *job)
{
    size_t order_bytes = shape.item_bytes == sizeof(uint64_t) ? 0 : shape.n * sizeof(uint64_t);
    return arena_bytes(order_bytes) + arena_bytes(codes_bytes(shape.n, job->limits)) +
           shoal_order_rows_need(shape, job);
}

void shoal_cpu_argsort_columns(const shoal_row_keys *keys, size_t n, void *indices,
                               size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    unsigned threads = shoal_job_threads(job, n);
    bool in_order = shoal_rows_in_order(keys, n, threads);
    if (index_bytes == sizeof(uint64_t)) {
        if (in_order)
            shoal_identity_order(indices, n, threads);
        else
            order_columns(keys, n, indices, job, scratch);
        return;
    }
    stored_u64 *order = NULL;
    if (!in_order) {
        order = arena_take(&scratch, n * sizeof *order);
        order_columns(keys, n, order, job, scratch);
    }
    for_ranges(threads, n, narrow_range, &(narrowing){order, indices});
}

static bool order_records(const void *context, const void *records, size_t n, stored_u64 *order,
                          const shoal_sort_job *job, shoal_arena scratch)
{
    shoal_row_keys keys = *(const shoal_row_keys *)context;
    keys.records = records;
    if (shoal_rows_in_order(&keys, n, shoal_job_threads(job, n)))
        return false;
    shoal_order_rows(&keys, n, order, job, scratch);
    return true;
}

static bucket_table table_of_records(void *records, size_t n, size_t record_bytes)
{
    return (bucket_table){.n = n,
                          .arrays = {records},
                          .item_bytes = {record_bytes},
                          .order_rows = order_records,
                          .order_need = shoal_order_rows_need};
}

static bool try_buckets(void *records, size_t n, const shoal_row_keys *keys, shoal_sort_job job,
                        shoal_arena scratch)
{
    shoal_column leading = column_at(keys, 0);
    if (!shoal_is_type(leading.type))
        return false;
    job.order = shoal_order_of(leading.type, leading.flags);
    job.key_bytes = leading.size;
    bucket_table table = table_of_records(records, n, keys->record_bytes);
    table.key_offset = keys->fields[0].offset;
    table.context = keys;
    return shoal_try_sort_in_buckets(&table, &job, scratch);
}

size_t shoal_records_need(shoal_shape shape, const shoal_sort_job *job)
{
    bucket_table table = table_of_records(NULL, shape.n, shape.item_bytes);
    size_t after_order =
        max_size(shoal_order_rows_need(shape, job), shoal_permute_bytes(shape.n, shape.item_bytes));
    return max_size(shoal_buckets_bytes(&table, job),
                    arena_bytes(shape.n * sizeof(uint64_t)) + after_order);
}

void shoal_cpu_sort_records(void *records, size_t n, const shoal_row_keys *keys,
                            const shoal_sort_job *job, shoal_arena scratch)
{
    if (try_buckets(records, n, keys, *job, scratch))
        return;
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    if (order_records(keys, records, n, order, job, scratch))
        shoal_permute(order, n, records, keys->record_bytes, shoal_job_threads(job, n), scratch);
}
