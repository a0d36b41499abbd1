/* C++ and warps, which OpenCL refuses. */
namespace sums {

template <class T> __device__ void add_lanes(T &value)
{
    for (int step = 16; step > 0; step /= 2)
        value += __shfl_xor_sync(0xffffffff, value, step);
}

template <class T, int FACTOR> __global__ void total(const T *x, T *out)
{
    extern __shared__ T sum[];
    if (threadIdx.x == 0)
        *sum = 0;
    __syncthreads();
    T value = x[blockIdx.x * blockDim.x + threadIdx.x];
    add_lanes(value);
    if (threadIdx.x % 32 == 0)
        atomicAdd(sum, value);
    __syncthreads();
    if (threadIdx.x == 0)
        out[blockIdx.x] = *sum * FACTOR;
}

}
