/* The contenders, by the file that has them, each with the values of a task's `work`. */
#ifndef BENCH_KERNELS_CONTENDERS_H
#define BENCH_KERNELS_CONTENDERS_H

#include "measure.h"

/* arrays.c. The first three are block-stride loops; the others have a thread for each element. */
enum { ADD, REDUCE, HISTOGRAM, ADD_EACH, REDUCE_EACH };
extern const contender shoal_on_arrays, openmp_on_arrays, pocl_on_arrays;

/* overheads.c */
extern const contender shoal_launching, pocl_launching, shoal_loading, pocl_loading;

/* rings.c. The work is the number of producers. */
extern const contender shoal_passing, ck_passing;

#endif
