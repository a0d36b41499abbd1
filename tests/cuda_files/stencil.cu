// One step of heat flow on a plate, with its settings in a struct in constant memory.
#include <cstdio>

struct Plate {
    int2 size;
    float conductance;
    bool holds_edges;
};

namespace physics {
__constant__ Plate plate;
__device__ int warm_cells;
}

struct Timer {
    cudaEvent_t start;
    Timer() : start{nullptr} { cudaEventCreate(&start); }
};
static Timer timer;

__global__ void step(const float *__restrict__ old, float *__restrict__ next)
{
    using physics::plate;
    const dim3 at(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y);
    auto heat = [&](int dx, int dy) {
        int x = min(max(static_cast<int>(at.x) + dx, 0), plate.size.x - 1);
        int y = min(max(static_cast<int>(at.y) + dy, 0), plate.size.y - 1);
        return old[y * plate.size.x + x];
    };
    float flow = heat(-1, 0) + heat(1, 0) + heat(0, -1) + heat(0, 1) - 4 * heat(0, 0);
    bool is_held = plate.holds_edges && at.x == 0;
    float now = heat(0, 0) + (is_held ? 0 : plate.conductance * flow);
    next[at.y * physics::plate.size.x + at.x] = now;
    int warm = __syncthreads_count(now > 50);
    if (threadIdx.x == 0 && threadIdx.y == 0)
        atomicAdd(&physics::warm_cells, warm);
}

int main()
{
    Plate plate = {make_int2(16, 8), 0.25f, false};
    cudaMemcpyToSymbol(physics::plate, &plate, sizeof plate);
    float *cells;
    cudaMalloc(&cells, 1024);
    step<<<dim3(2, 2), dim3(8, 4)>>>(cells, cells + 128);
    std::printf("%d\n", cudaDeviceSynchronize());
}
