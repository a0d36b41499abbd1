// A dot product whose blocks add to one sum: under a lock, or carelessly.
#include <stdio.h>

#define imin(a, b) (a < b ? a : b)

const int N = 100;
const int threadsPerBlock = 32;
const int blocksPerGrid = imin(3, (N + threadsPerBlock - 1) / threadsPerBlock);

struct Lock {
    int *state;
    Lock(void) { cudaMalloc((void **)&state, sizeof(int)); }
    ~Lock(void) { cudaFree(state); }
    __device__ void lock(void)
    {
        while (atomicCAS(state, 0, 1) != 0) {
        }
        __threadfence();
    }
    __device__ void unlock(void)
    {
        __threadfence();
        atomicExch(state, 0);
    }
};

__device__ float part(const float *a, const float *b)
{
    __shared__ float sums[threadsPerBlock];
    sums[threadIdx.x] = 0;
    for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < N; i += blocksPerGrid * blockDim.x)
        sums[threadIdx.x] += a[i] * b[i];
    for (int half = threadsPerBlock / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    return sums[threadIdx.x];
}

__global__ void careless(const float *a, const float *b, float *dot)
{
    float sum = part(a, b);
    if (threadIdx.x == 0)
        *dot += sum;
}

__global__ void locked(Lock lock, const float *a, const float *b, float *dot)
{
    float sum = part(a, b);
    if (threadIdx.x == 0) {
        lock.lock();
        *dot += sum;
        lock.unlock();
    }
}

int main(void)
{
    float *memory;
    cudaMalloc((void **)&memory, (2 * N + 1) * sizeof(float));
    Lock lock;
    locked<<<blocksPerGrid, threadsPerBlock>>>(lock, memory, memory + N, memory + 2 * N);
    printf("%d\n", cudaDeviceSynchronize());
}
