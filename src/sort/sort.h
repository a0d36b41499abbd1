/* The CPU sorts, behind the argument checks of src/api. */
#ifndef SHOAL_SORT_SORT_H
#define SHOAL_SORT_SORT_H

#include "sort/job.h"

void shoal_cpu_sort(void *keys, size_t n, const shoal_sort_job *job);

/* The length of the longest prefix that is in order. */
size_t shoal_cpu_sorted_until(const void *keys, size_t n, const shoal_sort_job *job);

/* False, with nothing written, when memory runs out. */
bool shoal_cpu_argsort(const void *keys, size_t n, void *indices, size_t index_bytes,
                       const shoal_sort_job *job);

#endif
