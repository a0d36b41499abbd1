// A sum in one launch: the block that finishes last adds up the others' parts.
#include <helper_cuda.h>

__device__ unsigned int finished = 0;
static __device__ float scale = 0.5f;

cudaError_t rewind(unsigned int count)
{
    return cudaMemcpyToSymbol(finished, &count, sizeof count);
}

__device__ float block_sum(float own)
{
    __shared__ float sum;
    if (threadIdx.x == 0)
        sum = 0;
    __syncthreads();
    atomicAdd(&sum, own);
    __syncthreads();
    return sum;
}

__global__ void scaled_sum(const float *in, volatile float *parts, float *result)
{
    __shared__ bool is_last;
    float part = block_sum(in[blockIdx.x * blockDim.x + threadIdx.x]);
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = part;
        __threadfence();
        is_last = atomicInc(&finished, gridDim.x) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (is_last && threadIdx.x == 0) {
        float whole = 0;
        for (unsigned i = 0; i < gridDim.x; i++)
            whole += parts[i];
        *result = whole * scale;
    }
}

int main()
{
    float *memory;
    checkCudaErrors(cudaMalloc(&memory, 4096));
    checkCudaErrors(rewind(0u));
    scaled_sum<<<4, 32>>>(memory, memory + 128, memory + 132);
    getLastCudaError("scaled_sum");
}
