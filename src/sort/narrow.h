/* Sorting 8-bit and 16-bit keys: by counting, or as 32-bit words when they are few. */
#ifndef SHOAL_SORT_NARROW_H
#define SHOAL_SORT_NARROW_H

#include "base/memory.h"
#include "sort/job.h"

/* As their namesakes in sort.h. 8-bit keys never need scratch. */
bool shoal_try_narrow_sort(void *keys, size_t n, const shoal_sort_job *job);
shoal_need shoal_narrow_need;
void shoal_sort_16(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

void shoal_count_sort_8(uint8_t *keys, size_t n, const shoal_sort_job *job);

/* False, with nothing changed, if the scratch is too small for the counters, or for copies of zeros
 * and NaNs whose order matters. */
shoal_need shoal_count_16_need;
bool shoal_try_count_sort_16(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

#endif
