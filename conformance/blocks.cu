// Positions, block memory, barriers and fences.

__device__ uint rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// Each thread reports for the thread at the other end of its block, after a barrier.
__global__ void positions(uint *out)
{
    __shared__ uint ids[24][3];
    uint block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    uint *own = ids[rank_in_block()];
    own[0] = threadIdx.x;
    own[1] = threadIdx.y;
    own[2] = threadIdx.z;
    __syncthreads();

    uint other = 23 - rank_in_block();
    uint facts[] = {ids[other][0], ids[other][1], ids[other][2], blockIdx.x, blockIdx.y,
                    blockIdx.z,    blockDim.x,    blockDim.y,    blockDim.z, gridDim.x,
                    gridDim.y,     gridDim.z,     (uint)warpSize};
    for (int i = 0; i < 13; i++)
        out[(block * 24 + other) * 13 + i] = facts[i];
}

__global__ void shadowed(uint *out)
{
    uint index = blockIdx.x * blockDim.x + threadIdx.x;
    uint sum = 0;
    {
        uint threadIdx = 1, blockIdx = 20, blockDim = 300;
        int gridDim = 4000;
        int warpSize = 50000;
        sum = threadIdx + blockIdx + blockDim + gridDim + warpSize;
    }
    out[index] = sum + 100000 * threadIdx.x;
}

__device__ void fold(int *sums, uint distance)
{
    if (threadIdx.x < distance && threadIdx.x + distance < blockDim.x)
        sums[threadIdx.x] += sums[threadIdx.x + distance];
    __syncthreads();
}

// Every thread gets its block's sum plus its own input, which lives across the barriers.
__global__ void block_sums(int *values)
{
    __shared__ int sums[1024];
    uint i = blockIdx.x * blockDim.x + threadIdx.x;
    int own = values[i];
    sums[threadIdx.x] = own;
    __syncthreads();
    for (uint distance = 512; distance > 0; distance /= 2)
        fold(sums, distance);
    values[i] = sums[0] + own;
}

__global__ void dynamic_memory(int64_t *out, uint count)
{
    __shared__ uint8_t fixed[3];
    extern __shared__ int64_t sized[];
    for (uint i = threadIdx.x; i < count; i += blockDim.x)
        sized[i] = ((int64_t)blockIdx.x << 32) + i;
    if (threadIdx.x < 3)
        fixed[threadIdx.x] = 100;
    __syncthreads();
    for (uint i = threadIdx.x; i < count; i += blockDim.x)
        out[blockIdx.x * count + i] = sized[count - 1 - i] + fixed[i % 3];
}

// A whole block may return before a barrier, and any thread after the last one.
__global__ void early_return(int *out)
{
    __shared__ int passed[64];
    if (blockIdx.x % 2 == 0)
        return;
    passed[threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    if (threadIdx.x % 3 == 0)
        return;
    out[blockIdx.x * 64 + threadIdx.x] = passed[63 - threadIdx.x];
}

enum { SPAN = 1024, NOTHING_KNOWN = 0, OWN_SUM_KNOWN = 1, RUNNING_SUM_KNOWN = 2 };

// The look-back of Merrill and Garland's scan. It never waits, since blocks may not run at once.
__global__ void look_back(const uint8_t *in, uint *tickets, uint *states, volatile uint *own_sums,
                          volatile uint *running_sums)
{
    __shared__ uint span, own_sum;
    if (threadIdx.x == 0) {
        span = atomicAdd(tickets, 1u);
        own_sum = 0;
    }
    __syncthreads();
    uint part = 0;
    SHOAL_FOR(i, SPAN) {
        part += in[(size_t)span * SPAN + i];
    }
    atomicAdd(&own_sum, part);
    __syncthreads();
    if (threadIdx.x != 0)
        return;

    uint sum = own_sum;
    own_sums[span] = sum;
    __threadfence();
    atomicExch(&states[span], (uint)OWN_SUM_KNOWN);
    uint state = NOTHING_KNOWN;
    for (uint earlier = span; state != RUNNING_SUM_KNOWN && earlier-- > 0;) {
        state = atomicOr(&states[earlier], 0u);
        __threadfence();
        if (state != NOTHING_KNOWN)
            sum += state == OWN_SUM_KNOWN ? own_sums[earlier] : running_sums[earlier];
        for (uint i = 0; state == NOTHING_KNOWN && i < SPAN; i++)
            sum += in[(size_t)earlier * SPAN + i];
    }
    running_sums[span] = sum;
    __threadfence();
    atomicExch(&states[span], (uint)RUNNING_SUM_KNOWN);
}
