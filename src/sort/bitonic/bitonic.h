/* The CPU sorts as a bitonic network. Each gives the bytes of its namesake in sort/sort.h or
 * sort/records/records.h, for any n and key type, under the same terms: none allocates, each takes
 * the scratch that its need asks for, and the job names the threads that it was sized for. */
#ifndef SHOAL_SORT_BITONIC_BITONIC_H
#define SHOAL_SORT_BITONIC_BITONIC_H

#include "base/memory.h"
#include "sort/job.h"

shoal_need shoal_bitonic_sort_need;
void shoal_cpu_bitonic_sort(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

/* The shape's item is an index. */
shoal_need shoal_bitonic_argsort_need;
void shoal_cpu_bitonic_argsort(const void *keys, size_t n, void *indices, size_t index_bytes,
                               const shoal_sort_job *job, shoal_arena scratch);

/* The shape's item is a value. */
shoal_need shoal_bitonic_pairs_need;
void shoal_cpu_bitonic_sort_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                                  const shoal_sort_job *job, shoal_arena scratch);

#endif
