/* The block-stride kernels as OpenMP loops. Like them, the last two add to their output. */
#ifndef BENCH_KERNELS_OPENMP_H
#define BENCH_KERNELS_OPENMP_H

#include <stddef.h>
#include <stdint.h>

enum { BINS = 256 };

void openmp_add(int threads, const float *x, const float *y, float *sum, size_t n);
void openmp_reduce(int threads, const uint32_t *x, uint32_t *total, size_t n);
void openmp_histogram(int threads, const uint8_t *x, uint32_t *counts, size_t n);

#endif
