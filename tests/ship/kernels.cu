/* One of each thing that the launch interface has. main.c knows what they should give. */
typedef struct span {
    const int *values;
    int count;
    double scale;
} span;

__constant__ int weights[3] = {1, 10, 100};
__device__ unsigned calls;

__global__ void places(int *out)
{
    int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    out[blockIdx.x * blockDim.x * blockDim.y * blockDim.z + rank] =
        threadIdx.x * weights[0] + threadIdx.y * weights[1] + threadIdx.z * weights[2];
    atomicAdd(&calls, 1U);
}

__global__ void reverse(int *x)
{
    __shared__ int tile[1024];
    int threads = blockDim.x * blockDim.y * blockDim.z;
    int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    tile[rank] = x[blockIdx.x * threads + rank];
    __syncthreads();
    x[blockIdx.x * threads + rank] = tile[threads - 1 - rank];
}

/* With contraction, a * a - b would not be 0 for the a and b of main.c. */
__global__ void scaled(span in, double *out, float a, float b)
{
    extern __shared__ double staged[];
    SHOAL_FOR(i, in.count)
    {
        staged[i] = in.values[i] * in.scale;
        out[i] = staged[i] + (a * a - b) + sinf(a - a);
    }
}
