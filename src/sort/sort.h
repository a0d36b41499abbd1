/* The CPU sorts of one array of numeric keys, behind the argument checks of src/api. None
 * allocates. Where one takes scratch, its job names the threads that the scratch was sized for. */
#ifndef SHOAL_SORT_SORT_H
#define SHOAL_SORT_SORT_H

#include "base/memory.h"
#include "sort/job.h"
#include "sort/selection.h"

/* Sorts the keys if that takes no scratch: when they are few, in order or reversed. */
bool shoal_try_sort_without_scratch(void *keys, size_t n, const shoal_sort_job *job);

/* For keys on which that has failed. Unlike the others, it copes with any amount of scratch. */
shoal_need shoal_sort_need;
void shoal_sort_with_scratch(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

static inline void shoal_cpu_sort(void *keys, size_t n, const shoal_sort_job *job,
                                  shoal_arena scratch)
{
    if (!shoal_try_sort_without_scratch(keys, n, job))
        shoal_sort_with_scratch(keys, n, job, scratch);
}

/* The length of the longest prefix that is in order. */
size_t shoal_cpu_sorted_until(const void *keys, size_t n, const shoal_sort_job *job);

/* With 8-byte indices, the scratch is little more than a sort's. */
shoal_need shoal_argsort_need;
void shoal_cpu_argsort(const void *keys, size_t n, void *indices, size_t index_bytes,
                       const shoal_sort_job *job, shoal_arena scratch);

/* Sorts everything, but writes only the first `k` positions. */
shoal_need shoal_argsort_prefix_need;
void shoal_cpu_argsort_prefix(const void *keys, size_t n, size_t k, void *indices,
                              size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch);

/* The same result, quicker for a small `k`. The need's count is the greatest `k`. */
shoal_need shoal_argsort_first_need;
void shoal_cpu_argsort_first(const void *keys, size_t n, size_t k, void *indices,
                             size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch);

shoal_need shoal_select_need;
void shoal_cpu_select(const void *keys, size_t n, const shoal_selection *wanted,
                      const shoal_sort_job *job, shoal_arena scratch);

#endif
