/* The CPU sorts as a stable radix sort, least significant digit first, for callers that ask for
 * that algorithm. Each gives the bytes of its namesake in sort/sort.h or sort/records/records.h,
 * and takes the scratch that its need asks for. */
#ifndef SHOAL_SORT_RADIX_H
#define SHOAL_SORT_RADIX_H

#include "base/memory.h"
#include "sort/job.h"

shoal_need shoal_radix_sort_need;
void shoal_cpu_radix_sort(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

shoal_need shoal_radix_argsort_need;
void shoal_cpu_radix_argsort(const void *keys, size_t n, void *indices, size_t index_bytes,
                             const shoal_sort_job *job, shoal_arena scratch);

shoal_need shoal_radix_pairs_need;
void shoal_cpu_radix_sort_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                                const shoal_sort_job *job, shoal_arena scratch);

#endif
