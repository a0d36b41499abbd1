/* The kernels of fibers.c. Each thread writes the word at its own place in the grid. */
__device__ uint rank(void)
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

__device__ uint threads(void)
{
    return blockDim.x * blockDim.y * blockDim.z;
}

__device__ uint place(void)
{
    return (blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z)) * threads() + rank();
}

__global__ void count_visits(uint *out)
{
    out[place()] += place() + 1;
}

__global__ void reverse(uint *out)
{
    __shared__ uint places[1024];
    places[rank()] = place();
    __syncthreads();
    out[place()] = places[threads() - 1 - rank()];
}

/* A thread leaves in the round of its number, and those that stay count one another. */
__global__ void leave_early(uint *out)
{
    __shared__ uint present[8];
    if (threadIdx.x < 8)
        present[threadIdx.x] = 0;
    __syncthreads();
    for (uint round = 0; round < 8; round++) {
        if ((threadIdx.x + blockIdx.x) % 8 == round)
            return;
        atomicAdd(&present[round], 1);
        __syncthreads();
        out[place()] += present[round];
    }
}

/* More values than there are registers are alive across barriers in nested calls. */
__device__ uint keep_values(uint seed, uint depth)
{
    uint64_t whole[20];
    double real[20];
    for (uint i = 0; i < 20; i++) {
        whole[i] = (uint64_t)seed * (i + 1) << 30;
        real[i] = sqrt((double)seed * seed * i * i);
    }
    __syncthreads();
    uint sum = depth ? keep_values(seed + 1, depth - 1) : 0;
    for (uint i = 0; i < 20; i++) {
        __syncthreads();
        sum += (uint)(whole[i] >> 30) + (uint)real[i];
    }
    return sum;
}

__global__ void keep_registers(uint *out)
{
    out[place()] = keep_values(place(), 2 + blockIdx.y);
}

/* Odd warps shuffle more often than even ones before they all meet. */
__global__ void uneven_warps(uint *out)
{
    __shared__ uint sums[32];
    uint warp = threadIdx.x / warpSize, sum = threadIdx.x;
    for (int step = warp % 2 ? 16 : 1; step > 0; step /= 2)
        sum += __shfl_xor_sync(~0U, sum, step);
    if (threadIdx.x % warpSize == 0)
        sums[warp] = sum;
    __syncthreads();
    out[place()] = sums[warp ^ 1];
}

/* Half of a warp meets twice while the other half waits for all. The last lane is long gone. */
__global__ void divergent_lanes(uint *out)
{
    uint lane = threadIdx.x % warpSize, value = lane;
    if (lane == 31)
        return;
    if (lane < 16) {
        value = __shfl_sync(0xFFFF, value, 3);
        value += __shfl_down_sync(0xFFFF, lane, 1, 16);
    }
    uint voters = __ballot_sync(~0U, 1);
    out[place()] = __shfl_xor_sync(~0U, value, 16) + (voters == 0x7FFFFFFF ? 0 : 1000);
}

/* Old code names lanes that never come. */
__global__ void absent_lanes(uint *out)
{
    if (threadIdx.x < 5)
        out[place()] = __ballot_sync(~0U, 1);
    __syncthreads();
}

__device__ void count(uint *counter)
{
    for (int i = 0; i < 200; i++)
        atomicAdd(counter, 1);
}

/* One function counts in fixed, dynamic and global memory. */
__global__ void count_everywhere(uint *out)
{
    __shared__ uint fixed;
    extern __shared__ uint dynamic[];
    if (threadIdx.x == 0)
        fixed = dynamic[0] = 0;
    __syncthreads();
    uint *counters[] = {&fixed, dynamic, out};
    for (uint i = 0; i < 3; i++)
        count(counters[(i + threadIdx.x) % 3]);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicAdd(&out[1], fixed + dynamic[0]);
}

/* Overflows the stack of the last thread, into that of the one before if nothing guards it. */
__global__ void overflow(uint *out)
{
    __syncthreads();
    if (threadIdx.x == blockDim.x - 1) {
        volatile char *large = (volatile char *)__builtin_alloca(out[0]);
        large[0] = 1;
        out[1] = large[0];
    }
}
