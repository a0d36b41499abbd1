// A convolution with its weights in constant memory, beside kernels that only a GPU can run.
#include <helper_cuda.h>

#define RADIUS 2
#define WIDTH (2 * RADIUS + 1)

__constant__ float weights[WIDTH];
__constant__ int offsets[] = {-2, -1, 0, 1, 2};

extern "C" void set_weights(const float *given)
{
    checkCudaErrors(cudaMemcpyToSymbol(weights, given, WIDTH * sizeof(float)));
}

__device__ float weighted(const float *middle)
{
    float sum = 0;
    for (int i = 0; i < (int)(sizeof weights / sizeof weights[0]); i++)
        sum += weights[i] * middle[offsets[i]];
    return sum;
}

__global__ void by_tiles(float *to, const float *from, int n)
{
    extern __shared__ float tile[];
    int first = blockIdx.x * blockDim.x - RADIUS;
    for (int i = threadIdx.x; i < blockDim.x + 2 * RADIUS; i += blockDim.x)
        tile[i] = first + i >= 0 && first + i < n ? from[first + i] : 0;
    __syncthreads();
    to[first + RADIUS + threadIdx.x] = weighted(tile + RADIUS + threadIdx.x);
}

__global__ void by_texture(float *to, cudaTextureObject_t from)
{
    to[threadIdx.x] = weights[RADIUS] * tex1Dfetch<float>(from, threadIdx.x);
}

__global__ void lane_numbers(unsigned *to)
{
    asm volatile("{ .reg .u32 t; mov.u32 t, %%laneid; mov.u32 %0, t; }" : "=r"(to[threadIdx.x]));
}

extern "C" void convolve(float *to, const float *from, int n)
{
    by_tiles<<<n / 32, 32, (32 + 2 * RADIUS) * sizeof(float)>>>(to, from, n);
    getLastCudaError("by_tiles");
}
