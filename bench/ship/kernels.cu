/* Each reads a square of SIDE by SIDE numbers. */
#define SIDE 1024

__global__ void scale(const unsigned *x, unsigned *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < SIDE * SIDE)
        y[i] = 3 * x[i] + 1;
}

__global__ void scale_rows(const unsigned *x, unsigned *y)
{
    size_t start = (size_t)blockIdx.x * SIDE;
    SHOAL_FOR(i, SIDE) y[start + i] = 3 * x[start + i] + 1;
}

__global__ void stencil(const unsigned *x, unsigned *y)
{
    int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    int i = row * SIDE + column;
    if (row > 0 && row < SIDE - 1 && column > 0 && column < SIDE - 1)
        y[i] = x[i - SIDE] + x[i - 1] + x[i + 1] + x[i + SIDE];
}

__global__ void reduce(const unsigned *x, unsigned *y)
{
    __shared__ unsigned sums[1024];
    sums[threadIdx.x] = x[blockIdx.x * blockDim.x + threadIdx.x];
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            sums[threadIdx.x] += sums[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        y[blockIdx.x] = sums[0];
}

__global__ void shuffle(const unsigned *x, unsigned *y)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned sum = x[i];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_xor_sync(0xffffffff, sum, step);
    y[i] = sum;
}

__global__ void transpose(const unsigned *x, unsigned *y)
{
    __shared__ unsigned tile[16][17];
    int left = blockIdx.x * 16, top = blockIdx.y * 16;
    tile[threadIdx.y][threadIdx.x] = x[(top + threadIdx.y) * SIDE + left + threadIdx.x];
    __syncthreads();
    y[(left + threadIdx.y) * SIDE + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}
