/* Search in sorted keys and merging of sorted runs, behind the argument checks of src/api. */
#ifndef SHOAL_SORT_MERGE_MERGE_H
#define SHOAL_SORT_MERGE_MERGE_H

#include <shoal/merge.h>

#include "base/memory.h"
#include "sort/job.h"

/* Takes no scratch. */
void shoal_cpu_search(const void *sorted, size_t n, const void *wanted, size_t count,
                      shoal_side side, void *indices, size_t index_bytes,
                      const shoal_sort_job *job);

/* The need's item is a value, and its count that of the runs. */
shoal_need shoal_merge_need;
void shoal_cpu_merge(const shoal_sorted_run *runs, size_t run_count, void *keys, void *values,
                     size_t value_bytes, const shoal_sort_job *job, shoal_arena scratch);

#endif
