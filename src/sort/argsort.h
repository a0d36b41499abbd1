/* The stable argsort, around any sort of its 64-bit words. */
#ifndef SHOAL_SORT_ARGSORT_H
#define SHOAL_SORT_ARGSORT_H

#include "base/memory.h"
#include "sort/job.h"

/* As shoal_cpu_sort, and in no more scratch. */
typedef void shoal_word_sort(void *words, size_t n, const shoal_sort_job *job, shoal_arena scratch);

/* As shoal_cpu_argsort, without its other methods for few, ordered or closely spaced keys. */
void shoal_cpu_argsort_by(shoal_word_sort *sort, const void *keys, size_t n, void *indices,
                          size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch);

#endif
