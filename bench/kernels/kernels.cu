/* The kernels that are timed. kernels.cl has the same ones in OpenCL C. */
#define MY_PART(n) shoal_split(n, gridDim.x, blockIdx.x, 64)

__global__ void add(const float *x, const float *y, float *sum, uint n)
{
    shoal_range part = MY_PART(n);
    SHOAL_FOR(i, part.length)
        sum[part.offset + i] = x[part.offset + i] + y[part.offset + i];
}

__global__ void reduce(const uint *x, uint *total, uint n)
{
    shoal_range part = MY_PART(n);
    uint sum = 0;
    SHOAL_FOR(i, part.length)
        sum += x[part.offset + i];
    atomicAdd(total, sum);
}

__global__ void histogram(const uint8_t *x, uint *counts, uint n)
{
    __shared__ uint bins[256];
    shoal_range part = MY_PART(n);
    SHOAL_FOR(bin, 256)
        bins[bin] = 0;
    __syncthreads();
    SHOAL_FOR(i, part.length)
        atomicAdd(&bins[x[part.offset + i]], 1);
    __syncthreads();
    SHOAL_FOR(bin, 256)
        atomicAdd(&counts[bin], bins[bin]);
}

__global__ void add_each(const float *x, const float *y, float *sum, uint n)
{
    uint i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        sum[i] = x[i] + y[i];
}

__global__ void reduce_each(const uint *x, uint *total, uint n)
{
    __shared__ uint sums[1024];
    uint thread = threadIdx.x, i = blockIdx.x * blockDim.x + thread;
    sums[thread] = i < n ? x[i] : 0;
    __syncthreads();
    for (uint step = blockDim.x / 2; step > 0; step /= 2) {
        if (thread < step)
            sums[thread] += sums[thread + step];
        __syncthreads();
    }
    if (thread == 0)
        atomicAdd(total, sums[0]);
}

/* As near to empty as a kernel can be, and still show that it ran. */
__global__ void tick(uint *count)
{
    ++*count;
}
