// A tiled matrix product, as a template over the tile's width.
#include <assert.h>
#include <stdio.h>
#include <helper_cuda.h>

template <int TILE = 8>
__global__ void __launch_bounds__(TILE * TILE) multiply(float *c, const float *a, const float *b,
                                                        int inner, int columns)
{
    __shared__ float left[TILE][TILE];
    __shared__ float right[TILE][TILE];
    const int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
    assert(inner % TILE == 0);

    float sum = 0;
    for (int start = 0; start < inner; start += TILE) {
        left[threadIdx.y][threadIdx.x] = a[row * inner + start + threadIdx.x];
        right[threadIdx.y][threadIdx.x] = b[(start + threadIdx.y) * columns + column];
        __syncthreads();
#pragma unroll
        for (int k = 0; k < TILE; ++k)
            sum += left[threadIdx.y][k] * right[k][threadIdx.x];
        __syncthreads();
    }
    c[row * columns + column] = sum;
}

int multiply(int tile, const dim3 &size)
{
    float *a, *b, *c;
    for (float **matrix : {&a, &b, &c})
        checkCudaErrors(cudaMalloc(reinterpret_cast<void **>(matrix), 4 * size.x * size.x));
    dim3 threads(tile, tile), grid(size.x / tile, size.x / tile);
    if (tile == 16)
        multiply<16><<<grid, threads>>>(c, a, b, size.x, size.x);
    else
        multiply<><<<grid, threads>>>(c, a, b, size.x, size.x);
    return cudaDeviceSynchronize();
}

int main()
{
    return multiply(16, dim3(64));
}
