// Exclusive sums, four numbers to a thread, with a header of the program's own.
#include <helper_cuda.h>
#include "scan_common.h"

inline __device__ uint before_me(uint own, uint *work)
{
    work[threadIdx.x] = own;
    for (uint gap = 1; gap < SCAN_THREADS; gap <<= 1) {
        __syncthreads();
        uint earlier = threadIdx.x >= gap ? work[threadIdx.x - gap] : 0;
        __syncthreads();
        work[threadIdx.x] += earlier;
    }
    return work[threadIdx.x] - own;
}

__global__ void scan_fours(uint4 *to, const uint4 *from)
{
    __shared__ uint work[SCAN_THREADS];
    uint at = __umul24(blockIdx.x, blockDim.x) + threadIdx.x;
    uint4 four = __ldg(from + at);
    uint start = before_me(four.x + four.y + four.z + four.w, work);
    to[at] = make_uint4(start, start + four.x, start + four.x + four.y,
                        start + four.x + four.y + four.z);
}

extern "C" const uint LONGEST_SCAN = 4 * SCAN_THREADS;
static uint *work;

extern "C" void start_scans(void)
{
    checkCudaErrors(cudaMalloc((void **)&work, LONGEST_SCAN * sizeof(uint)));
}

extern "C" size_t scan(uint *to, uint *from, uint length)
{
    scan_fours<<<length / LONGEST_SCAN, SCAN_THREADS>>>((uint4 *)to, (uint4 *)from);
    return SCAN_THREADS;
}
