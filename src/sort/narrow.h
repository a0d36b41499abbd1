/* Sorting 8-bit and 16-bit keys: by counting, or as 32-bit words when they are few. */
#ifndef SHOAL_SORT_NARROW_H
#define SHOAL_SORT_NARROW_H

#include "sort/job.h"

void shoal_sort_narrow(void *keys, size_t n, const shoal_sort_job *job);

void shoal_count_sort_8(uint8_t *keys, size_t n, const shoal_sort_job *job);

/* False, with nothing changed, when memory runs out. */
bool shoal_count_sort_16(void *keys, size_t n, const shoal_sort_job *job);

#endif
