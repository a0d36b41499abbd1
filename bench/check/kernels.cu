/* The kernels that both checkers are timed on, each with a thread for every element. */
#define ME (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void add(const int *x, const int *y, int *out)
{
    out[ME] = x[ME] + y[ME];
}

__global__ void reduce(const int *x, int *out)
{
    __shared__ int sums[256];
    sums[threadIdx.x] = x[ME];
    for (uint step = blockDim.x / 2; step > 0; step /= 2) {
        __syncthreads();
        if (threadIdx.x < step)
            sums[threadIdx.x] += sums[threadIdx.x + step];
    }
    if (threadIdx.x == 0)
        out[blockIdx.x] = sums[0];
}

__global__ void histogram(const int *x, int *out)
{
    __shared__ int bins[256];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[x[ME] % 256], 1);
    __syncthreads();
    atomicAdd(&out[threadIdx.x], bins[threadIdx.x]);
}

__global__ void stencil(const int *x, int *out)
{
    __shared__ int tile[258];
    const uint last = gridDim.x * blockDim.x - 1;
    tile[threadIdx.x + 1] = x[ME];
    if (threadIdx.x == 0) {
        tile[0] = ME > 0 ? x[ME - 1] : 0;
        tile[257] = ME + 255 < last ? x[ME + 256] : 0;
    }
    __syncthreads();
    out[ME] = tile[threadIdx.x] + tile[threadIdx.x + 1] + tile[threadIdx.x + 2];
}
