// Two sorting networks for keys and values, in a namespace, with references.
#include <cassert>
#include <cstdint>

namespace networks {
namespace {
constexpr unsigned LENGTH = 64;
using Key = std::uint32_t;

template <typename T> __device__ inline void exchange(T &a, T &b)
{
    T kept = a;
    a = b;
    b = kept;
}

class Tile {
public:
    __device__ void order(unsigned low, unsigned high, bool rising)
    {
        if ((keys[low] > keys[high]) == rising) {
            exchange(keys[low], keys[high]);
            exchange(values[low], values[high]);
        }
    }
    __device__ void move(Key *k, int *v, bool inward);

private:
    Key keys[LENGTH];
    int values[LENGTH];
};

__device__ void Tile::move(Key *k, int *v, bool inward)
{
    __syncthreads();
    for (unsigned i = threadIdx.x; i < LENGTH; i += blockDim.x) {
        (inward ? keys[i] : k[i]) = inward ? k[i] : keys[i];
        (inward ? values[i] : v[i]) = inward ? v[i] : values[i];
    }
}
} // namespace

__global__ void bitonic(Key *keys, int *values, bool rising)
{
    __shared__ Tile tile;
    tile.move(keys, values, true);
    for (unsigned run = 2; run <= LENGTH; run *= 2)
        for (unsigned gap = run / 2; gap > 0; gap /= 2) {
            __syncthreads();
            unsigned low = threadIdx.x / gap * 2 * gap + threadIdx.x % gap;
            tile.order(low, low + gap, rising == !(low & run));
        }
    tile.move(keys, values, false);
}

__global__ void odd_even(Key *keys, int *values, bool rising)
{
    __shared__ Tile tile;
    tile.move(keys, values, true);
    for (unsigned round = 0; round < LENGTH; round++) {
        __syncthreads();
        unsigned low = 2 * threadIdx.x + round % 2;
        if (low + 1 < LENGTH)
            tile.order(low, low + 1, rising);
    }
    tile.move(keys, values, false);
}
} // namespace networks

int main()
{
    unsigned *keys;
    cudaMalloc(&keys, 512);
    networks::bitonic<<<1, networks::LENGTH / 2>>>(keys, (int *)keys + 64, true);
    assert(cudaDeviceSynchronize() == cudaSuccess);
}
