// The classic series of reductions. Each block leaves its sum in out[blockIdx.x].
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <stdio.h>

namespace cg = cooperative_groups;

template <class T> struct Scratch {
    __device__ operator T *()
    {
        extern __shared__ int words[];
        return reinterpret_cast<T *>(words);
    }
};

template <> struct Scratch<double> {
    __device__ operator double *()
    {
        extern __shared__ double wide_words[];
        return wide_words;
    }
};

template <class T> __device__ T load(const T *in, unsigned n)
{
    T sum = 0;
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        sum += in[i];
    return sum;
}

template <class T> __global__ void interleaved(const T *in, T *out, unsigned n)
{
    cg::thread_block block = cg::this_thread_block();
    T *sums = Scratch<T>();
    unsigned me = block.thread_rank();
    sums[me] = load(in, n);
    for (unsigned gap = 1; gap < block.size(); gap *= 2) {
        cg::sync(block);
        if (me % (2 * gap) == 0)
            sums[me] += sums[me + gap];
    }
    if (me == 0)
        out[blockIdx.x] = sums[0];
}

template <class T> __device__ T over_group(cg::thread_group group, T *sums, T own)
{
    for (unsigned gap = group.size() / 2; gap > 0; gap /= 2) {
        sums[group.thread_rank()] = own;
        group.sync();
        if (group.thread_rank() < gap)
            own += sums[group.thread_rank() + gap];
        group.sync();
    }
    return own;
}

template <class T> __global__ void sequential(const T *in, T *out, unsigned n)
{
    T sum = over_group<T>(cg::this_thread_block(), Scratch<T>(), load(in, n));
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

template <class T, unsigned THREADS> __global__ void unrolled(const T *in, T *out, unsigned n)
{
    auto block = cg::this_thread_block();
    T *sums = Scratch<T>();
    T own = sums[threadIdx.x] = load(in, n);
#pragma unroll
    for (unsigned gap = THREADS / 2; gap >= 32; gap /= 2) {
        block.sync();
        if (threadIdx.x < gap)
            sums[threadIdx.x] = own += sums[threadIdx.x + gap];
    }
    cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    if (warp.meta_group_rank() == 0)
        for (int gap = warp.size() / 2; gap > 0; gap /= 2)
            own += warp.shfl_down(own, gap);
    if (threadIdx.x == 0)
        out[blockIdx.x] = own;
}

template <typename T, unsigned WIDTH> __global__ void by_tiles(const T *in, T *out, unsigned n)
{
    auto tile = cg::tiled_partition<WIDTH>(cg::this_thread_block());
    T sum = cg::reduce(tile, load(in, n), cg::plus<T>());
    if (tile.thread_rank() == 0)
        atomicAdd(&out[blockIdx.x], sum);
}

extern "C" bool is_power_of_two(unsigned n);

// The host's function has the name of one of cooperative_groups'.
template <class T> void reduce(int which, const T *in, T *out, unsigned n)
{
    switch (which) {
    case 0: interleaved<T><<<4, 128, 128 * sizeof(T)>>>(in, out, n); break;
    case 1: sequential<T><<<4, 128, 128 * sizeof(T)>>>(in, out, n); break;
    case 2: unrolled<T, 128><<<4, 128, 128 * sizeof(T)>>>(in, out, n); break;
    default: by_tiles<T, 8><<<4, 128>>>(in, out, n);
    }
}

template void reduce<float>(int, const float *, float *, unsigned);
template __global__ void interleaved<double>(const double *, double *, unsigned);
