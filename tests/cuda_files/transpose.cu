// Transposes, with and without the barrier that the tile needs.
#include <stdio.h>

const int TILE = 16;
static const int ROWS = TILE / 4;
static_assert(TILE % ROWS == 0, "each thread moves as many elements");

#define TRANSPOSE(name, wait)                                                               \
    __global__ void name(float *to, const float *from, int width, int height)              \
    {                                                                                       \
        __shared__ float tile[TILE][TILE + 1];                                              \
        int x = blockIdx.x * TILE, y = blockIdx.y * TILE;                                   \
        for (int row = threadIdx.y; row < TILE; row += ROWS)                                \
            tile[row][threadIdx.x] = from[(y + row) * width + x + threadIdx.x];             \
        wait;                                                                               \
        for (int row = threadIdx.y; row < TILE; row += ROWS)                                \
            to[(x + row) * height + y + threadIdx.x] = tile[threadIdx.x][row];              \
    }
TRANSPOSE(patient, __syncthreads())
TRANSPOSE(hasty, )

typedef void (*transposer)(float *, const float *, int, int);
transposer kernels[] = {patient, hasty};

int main()
{
    float *cells;
    cudaMalloc(&cells, 2 * 32 * 32 * sizeof(float));
    for (transposer kernel : kernels)
        kernel<<<dim3(2, 2), dim3(TILE, ROWS)>>>(cells, cells + 32 * 32, 32, 32);
    printf("%s\n", cudaGetErrorString(cudaDeviceSynchronize()));
}
