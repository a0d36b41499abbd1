// A histogram of bytes, read four at a time, whose own header is the host's alone.
#include <stdio.h>
#include <sys/time.h>
#include "helper_cuda.h"

typedef unsigned char uchar;
enum { BIN_BITS = 4, BINS = 1 << BIN_BITS };

inline __device__ void count(unsigned *bins, uchar byte)
{
    atomicAdd(bins + (byte >> (8 - BIN_BITS)), 1);
}

__global__ void histogram(unsigned *totals, const uchar4 *bytes, unsigned fours)
{
    __shared__ unsigned bins[BINS];
    if (threadIdx.x < BINS)
        bins[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = __mul24(blockIdx.x, blockDim.x) + threadIdx.x; i < fours;
         i += gridDim.x * blockDim.x) {
        uchar4 four = bytes[i];
        count(bins, four.x);
        count(bins, four.y);
        count(bins, four.z);
        count(bins, four.w);
    }
    __syncthreads();
    if (threadIdx.x < BINS)
        atomicAdd_system(&totals[threadIdx.x], bins[threadIdx.x]);
}

// The host's reference has the name of the device's helper.
void count(FILE *file, unsigned *totals)
{
    for (int byte; (byte = fgetc(file)) != EOF;)
        totals[byte >> (8 - BIN_BITS)]++;
}

int main()
{
    struct timeval start;
    gettimeofday(&start, NULL);
    unsigned *totals;
    checkCudaErrors(cudaMallocManaged(&totals, 4096));
    histogram<<<2, 64>>>(totals, (uchar4 *)(totals + BINS), 100);
    checkCudaErrors(cudaDeviceSynchronize());
    count(stdin, totals);
}
