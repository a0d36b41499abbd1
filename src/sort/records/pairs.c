#include "sort/records/buckets.h"
#include "sort/records/permute.h"
#include "sort/records/records.h"
#include "sort/sort.h"

static bool order_keys(const void *context, const void *keys, size_t n, stored_u64 *order,
                       const shoal_sort_job *job, shoal_arena scratch)
{
    (void)context;
    if (shoal_cpu_sorted_until(keys, n, job) == n)
        return false;
    shoal_cpu_argsort(keys, n, order, sizeof *order, job, scratch);
    return true;
}

static bucket_table table_of_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                                   const shoal_sort_job *job)
{
    return (bucket_table){.n = n,
                          .arrays = {keys, values},
                          .item_bytes = {job->key_bytes, value_bytes},
                          .order_rows = order_keys,
                          .order_need = shoal_argsort_need};
}

size_t shoal_pairs_need(shoal_shape shape, const shoal_sort_job *job)
{
    bucket_table table = table_of_pairs(NULL, shape.n, NULL, shape.item_bytes, job);
    size_t after_order =
        max_size(shoal_argsort_need((shoal_shape){shape.n, sizeof(uint64_t), 0}, job),
                 shoal_permute_pairs_bytes(shape.n, job->key_bytes, shape.item_bytes));
    return max_size(shoal_buckets_bytes(&table, job),
                    arena_bytes(shape.n * sizeof(uint64_t)) + after_order);
}

void shoal_cpu_sort_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                          const shoal_sort_job *job, shoal_arena scratch)
{
    bucket_table table = table_of_pairs(keys, n, values, value_bytes, job);
    if (n < 2 || shoal_try_sort_in_buckets(&table, job, scratch))
        return;
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    if (order_keys(NULL, keys, n, order, job, scratch))
        shoal_permute_pairs(order, n, keys, job->key_bytes, values, value_bytes,
                            shoal_job_threads(job, n), scratch);
}
