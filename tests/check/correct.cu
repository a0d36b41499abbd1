// Kernels that are right, in the ways that a checker might mistake. They are written as faults.cu is.
#include <assert.h>

#define ARGUMENTS const int *in, int *out, int *sum, int n
#define ME (blockIdx.x * blockDim.x + threadIdx.x)
#define ALL 0xFFFFFFFFU

__global__ void returns_before_a_barrier(ARGUMENTS) // launch --grid 3 --block 50
{
    __shared__ int tile[50];
    if (ME >= n)
        return;
    tile[threadIdx.x] = in[ME];
    __syncthreads();
    out[ME] = tile[0];
}

__global__ void returns_as_it_reduces(ARGUMENTS)
{
    __shared__ int tile[64];
    out[ME] = tile[threadIdx.x] = in[ME];
    for (int half = 32; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x >= half) {
            return;
        }
        tile[threadIdx.x] += tile[threadIdx.x + half];
    }
    atomicAdd(sum, tile[0]);
}

__global__ void reduces_with_syncwarp(ARGUMENTS)
{
    __shared__ int parts[64];
    volatile int *seen = parts;
    out[ME] = parts[threadIdx.x] = in[ME];
    __syncthreads();
    for (int half = 32; half > 0 && threadIdx.x < 32; half /= 2) {
        int other = seen[threadIdx.x + half];
        __syncwarp();
        seen[threadIdx.x] += other;
        __syncwarp();
    }
}

__global__ void shuffles_under_a_ballot(ARGUMENTS)
{
    const unsigned mask = __ballot_sync(ALL, in[ME] % 3 == 0);
    out[ME] = in[ME] % 3 == 0 ? __shfl_sync(mask, in[ME], __ffs(mask) - 1) : 0;
}

__global__ void orders_lanes_through_a_third(ARGUMENTS)
{
    __shared__ int word;
    if (threadIdx.x == 0)
        word = 1;
    if (threadIdx.x < 2)
        __syncwarp(0x3);
    if (threadIdx.x == 1 || threadIdx.x == 2)
        __syncwarp(0x6);
    out[ME] = threadIdx.x == 2 ? word : 0;
}

__global__ void has_a_short_last_warp(ARGUMENTS) // launch --grid 4 --block 40
{
    const int value = __shfl_xor_sync(ALL, 1, 1);
    if (ME < n)
        out[ME] = value;
}

__global__ void last_block_sums(ARGUMENTS)
{
    __shared__ bool is_last;
    out[ME] = in[ME];
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        is_last = atomicInc((unsigned *)sum, gridDim.x) == gridDim.x - 1;
    __syncthreads();
    if (is_last) {
        for (int i = threadIdx.x; i < n; i += blockDim.x)
            atomicAdd(&sum[1], out[i]);
        if (threadIdx.x == 0)
            sum[0] = 0;
    }
}

__global__ void one_thread_fences_for_the_block(ARGUMENTS)
{
    out[ME] = in[ME];
    __syncthreads();
    if (threadIdx.x == 5) {
        __threadfence();
        if (atomicAdd(sum, 1) == gridDim.x - 1)
            sum[1] = out[3] + out[127];
    }
}

__global__ void takes_a_lock(ARGUMENTS)
{
    while (atomicCAS(sum, 0, 1) != 0) {
    }
    __threadfence();
    out[ME] = sum[1]++;
    __threadfence();
    atomicExch(sum, 0);
}

__global__ void looks_back_through_volatile_flags(ARGUMENTS) // launch --grid 16 --block 8
{
    volatile int *is_ready = sum;
    int *totals = sum + 16;
    out[ME] = 0;
    if (threadIdx.x == 0) {
        while (blockIdx.x > 0 && !is_ready[blockIdx.x - 1]) {
        }
        totals[blockIdx.x] = blockIdx.x > 0 ? totals[blockIdx.x - 1] + totals[0] : 1;
        __threadfence();
        is_ready[blockIdx.x] = 1;
    }
}

__global__ void looks_back_through_packed_words(ARGUMENTS) // launch --grid 16 --block 8
{
    volatile int *totals = sum + 1;
    out[ME] = 0;
    if (threadIdx.x == 0) {
        const int tile = atomicAdd(sum, 1);
        int before = 0;
        while (tile > 0 && (before = totals[tile - 1]) == 0) {
        }
        totals[tile] = before + 1;
    }
}

__global__ void waits_for_a_later_thread(ARGUMENTS)
{
    __shared__ int flag, data;
    if (threadIdx.x == 0)
        flag = 0;
    __syncthreads();
    if (threadIdx.x == 40) {
        data = 9;
        __threadfence_block();
        atomicExch(&flag, 1);
    }
    while (threadIdx.x == 0 && atomicAdd(&flag, 0) == 0) {
    }
    out[ME] = threadIdx.x == 0 ? data : 0;
}

__global__ void has_a_barrier_for_the_grid(ARGUMENTS) // launch --grid 4 --block 32
{
    __shared__ int tile[32];
    tile[threadIdx.x] = ME;
    out[ME] = in[ME];
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(sum, 1);
        while (atomicAdd(sum, 0) < gridDim.x) {
        }
    }
    __syncthreads();
    assert(tile[31 - threadIdx.x] == ME / 32 * 32 + 31 - threadIdx.x);
    assert(out[n - 1 - ME] == n - 1 - ME);
}

__global__ void writes_neighbouring_bytes(ARGUMENTS)
{
    __shared__ unsigned char bytes[64];
    bytes[threadIdx.x] = ((unsigned char *)sum)[ME] = 1;
    __syncthreads();
    out[ME] = ((const int *)bytes)[threadIdx.x / 4];
}

typedef struct padded {
    char tag;
    double value;
} padded;

__global__ void copies_a_struct_with_padding(ARGUMENTS)
{
    __shared__ padded items[64];
    items[threadIdx.x].tag = 1;
    items[threadIdx.x].value = 2;
    __syncthreads();
    padded other = items[63 - threadIdx.x];
    out[ME] = other.tag;
}

__device__ int2 repeated(int value, int times)
{
    return times == 0 ? make_int2(value, value) : repeated(value, times - 1);
}

__global__ void stores_returned_vectors(ARGUMENTS)
{
    __shared__ int2 pairs[64];
    pairs[threadIdx.x] = make_int2(1, 2);
    __syncthreads();
    if (ME < 64)
        ((int2 *)out)[ME] = repeated(pairs[63 - threadIdx.x].y, ME % 3);
}

__global__ void uses_private_memory(ARGUMENTS)
{
    static const int table[4] = {1, 2, 3, 4};
    int own[4];
    memcpy(own, table, sizeof own);
    frexpf(own[ME % 4] + "text"[ME % 4], &out[ME]);
}

__global__ void exchanges_into_fresh_memory(ARGUMENTS)
{
    atomicExch(&out[ME], 1);
    atomicAdd((float *)sum, 0.5f);
    atomicMax((unsigned long long *)sum + 1, (unsigned long long)ME);
}

__global__ void moves_tiles(ARGUMENTS) // launch --grid 2
{
    __shared__ int tile[64];
    shoal_tile_copy(tile, in + blockIdx.x * 64, 64);
    SHOAL_FOR(i, 64)
        tile[i] *= 2;
    shoal_tile_copy(out + blockIdx.x * 64, tile, 64);
}

__global__ void sets_a_flag(ARGUMENTS)
{
    __shared__ int has_odd;
    if (in[ME] % 2)
        has_odd = 1; // finds same-value has_odd
    __syncthreads();
    out[ME] = has_odd;
    sum[ME % 3] = 1; // finds same-value sum
}
