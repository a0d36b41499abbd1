#include "openmp.h"

void openmp_add(int threads, const float *x, const float *y, float *sum, size_t n)
{
#pragma omp parallel for simd schedule(static) num_threads(threads)
    for (size_t i = 0; i < n; i++)
        sum[i] = x[i] + y[i];
}

void openmp_reduce(int threads, const uint32_t *x, uint32_t *total, size_t n)
{
    uint32_t sum = 0;
#pragma omp parallel for schedule(static) num_threads(threads) reduction(+ : sum)
    for (size_t i = 0; i < n; i++)
        sum += x[i];
    *total += sum;
}

void openmp_histogram(int threads, const uint8_t *x, uint32_t *counts, size_t n)
{
#pragma omp parallel for schedule(static) num_threads(threads) reduction(+ : counts[:BINS])
    for (size_t i = 0; i < n; i++)
        counts[x[i]]++;
}
