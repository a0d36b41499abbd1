/* The slow, sure methods, for when memory or luck has run out. */
#ifndef SHOAL_SORT_IN_PLACE_H
#define SHOAL_SORT_IN_PLACE_H

#include "base/memory.h"
#include "sort/job.h"

/* Not stable: see shoal_sort_around_ties. */
void shoal_heapsort(void *keys, size_t n, const shoal_sort_job *job);

typedef void shoal_unstable_sort(void *keys, size_t n, const shoal_sort_job *job,
                                 shoal_arena scratch);

/* Makes `sort` stable. Only float zeros and NaNs can be equal and yet differ, so it moves those
 * aside in their order, sorts the rest, and rotates them into place. */
void shoal_sort_around_ties(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch,
                            shoal_unstable_sort *sort);

#endif
