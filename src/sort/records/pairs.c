#include "sort/records/permute.h"
#include "sort/records/records.h"
#include "sort/sort.h"

size_t shoal_pairs_need(shoal_shape shape, const shoal_sort_job *job)
{
    return arena_bytes(shape.n * sizeof(uint64_t)) +
           max_size(shoal_argsort_need((shoal_shape){shape.n, sizeof(uint64_t), 0}, job),
                    shoal_permute_pairs_bytes(shape.n, job->key_bytes, shape.item_bytes));
}

void shoal_cpu_sort_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                          const shoal_sort_job *job, shoal_arena scratch)
{
    if (n < 2 || shoal_cpu_sorted_until(keys, n, job) == n)
        return;
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    shoal_cpu_argsort(keys, n, order, sizeof *order, job, scratch);
    shoal_permute_pairs(order, n, keys, job->key_bytes, values, value_bytes,
                        shoal_job_threads(job, n), scratch);
}
