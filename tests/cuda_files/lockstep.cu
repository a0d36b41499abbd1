// A reduction from the days when a warp ran in lockstep. Its last steps race.
#include <stdio.h>

__device__ void finish(volatile int *sums, int me)
{
    for (int gap = 32; gap > 0; gap /= 2)
        sums[me] += sums[me + gap];
}

static __global__ void total(const int *in, int *out)
{
    __shared__ int sums[64];
    sums[threadIdx.x] = in[threadIdx.x];
    __syncthreads();
    if (threadIdx.x < 32)
        finish(sums, threadIdx.x);
    if (threadIdx.x == 0)
        *out = sums[0];
}

int main()
{
    int *numbers;
    cudaMallocManaged(&numbers, 65 * sizeof(int));
    total<<<1, 64>>>(numbers, numbers + 64);
    cudaDeviceSynchronize();
    printf("%d\n", numbers[64]);
}
