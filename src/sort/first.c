#include <string.h>

#include "sort/sort.h"

size_t shoal_argsort_first_need(shoal_shape shape, const shoal_sort_job *job)
{
    return arena_bytes(shape.n * shape.item_bytes) + shoal_argsort_need(shape, job);
}

void shoal_cpu_argsort_first(const void *keys, size_t n, size_t k, void *indices,
                             size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    if (k == 0)
        return;
    void *all = arena_take(&scratch, n * index_bytes);
    shoal_cpu_argsort(keys, n, all, index_bytes, job, scratch);
    memcpy(indices, all, k * index_bytes);
}
