// Keeping the numbers that pass a test, with one atomic for all the lanes that keep one.
#include <cooperative_groups.h>
#include <algorithm>

using namespace cooperative_groups;

struct Above {
    int least;
    __host__ __device__ bool operator()(int value) const { return value > least; }
};

struct Odd {
    __device__ bool operator()(int value) const { return value & 1; }
};

__device__ int kept;

__device__ int take_place()
{
    coalesced_group takers = coalesced_threads();
    int first = 0;
    if (takers.thread_rank() == 0)
        first = atomicAdd(&kept, takers.size());
    return takers.shfl(first, 0) + takers.thread_rank();
}

template <class Test> __global__ void keep(int *to, const int *from, Test passes)
{
    int value = from[this_grid().thread_rank()];
    if (passes(value))
        to[take_place()] = value;
}

int main()
{
    int *numbers;
    cudaMallocManaged(&numbers, 1024);
    keep<<<2, 64>>>(numbers, numbers + 128, Above{3});
    keep<<<2, 64>>>(numbers, numbers + 128, Odd());
    cudaDeviceSynchronize();
    std::sort(numbers, numbers + 128);
}
