// Kernels with planted faults. planted.c expects exactly the findings that the comments name,
// each at its comment's line. A `launch` comment changes the usual launch: 2 blocks of 64 threads,
// in=iota:128 out=out:128 sum=zeros:128 n=128.
#include <assert.h>

#define ARGUMENTS const int *in, int *out, int *sum, int n
#define ME (blockIdx.x * blockDim.x + threadIdx.x)
#define ALL 0xFFFFFFFFU

// Races in global memory

__global__ void forgets_the_block(ARGUMENTS) // finds unwritten out
{
    out[threadIdx.x] = in[ME]; // finds race out
}

__global__ void blocks_overlap_with_equal_data(ARGUMENTS)
{
    for (int i = blockIdx.x * 64 + threadIdx.x; i < blockIdx.x * 64 + 68 && i < n; i += 64)
        out[i] = 2 * in[i]; // finds race out
}

__global__ void counts_without_an_atomic(ARGUMENTS)
{
    out[ME] = 0;
    sum[0] += in[ME]; // finds race sum
}

__global__ void one_thread_of_each_block_counts(ARGUMENTS)
{
    out[ME] = 0;
    if (threadIdx.x == 0)
        sum[0]++; // finds race sum
}

__global__ void counts_through_volatile(ARGUMENTS)
{
    out[ME] = 0;
    *(volatile int *)sum += 1; // finds race sum
}

__global__ void resets_what_others_add_to(ARGUMENTS)
{
    if (ME == 0)
        sum[0] = 0; // finds race sum
    out[ME] = atomicAdd(sum, 1);
}

__global__ void reads_what_others_add_to(ARGUMENTS)
{
    atomicMax(sum, in[ME]);
    __syncthreads();
    out[ME] = sum[0]; // finds race sum
}

__global__ void shifts_in_place(ARGUMENTS)
{
    out[ME] = sum[(ME + 1) % n]; // finds race sum
    sum[ME] = in[ME];
}

__global__ void takes_a_barrier_for_the_grid(ARGUMENTS)
{
    sum[ME] = in[ME];
    __syncthreads();
    out[ME] = sum[n - 1 - ME]; // finds race sum
}

__global__ void writes_through_a_const_pointer(ARGUMENTS)
{
    out[ME] = in[0]; // finds race in
    if (ME == 100)
        ((int *)in)[0] = 5;
}

__global__ void bytes_meet_a_word(ARGUMENTS)
{
    out[ME] = 0;
    if (ME == 0)
        sum[1] = -1;
    if (ME == 70)
        ((char *)sum)[6] = 1; // finds race sum
}

typedef struct triple {
    int a, b, c;
} triple;

__global__ void copies_structs_over_each_other(ARGUMENTS)
{
    out[ME] = 0;
    ((triple *)sum)[ME % 40 / 2] = ((const triple *)in)[ME % 40]; // finds race sum
}

__global__ void stores_a_returned_vector(ARGUMENTS)
{
    out[ME] = 0;
    ((int2 *)sum)[threadIdx.x] = make_int2(ME, 0); // finds race sum
}

__global__ void clears_with_memset(ARGUMENTS)
{
    if (ME == 127)
        memset(sum, 0, 64);
    out[ME] = sum[ME]; // finds race sum
}

__device__ void store(int *place, int value)
{
    *place = value; // finds race sum
}

__global__ void races_in_a_function(ARGUMENTS)
{
    out[ME] = 0;
    store(&sum[ME / 2], ME);
}

// Hand-offs that lack something

__global__ void hands_off_without_a_fence(ARGUMENTS)
{
    out[ME] = 0;
    if (threadIdx.x == 0) {
        sum[1 + blockIdx.x] = 7;
        if (atomicAdd(sum, 1) == 1)
            out[ME] = sum[1] + sum[2]; // finds race sum
    }
}

__global__ void hands_off_volatile_data_without_a_fence(ARGUMENTS)
{
    volatile int *parts = sum + 1;
    out[ME] = 0;
    if (threadIdx.x == 0) {
        parts[blockIdx.x] = 7;
        if (atomicAdd(sum, 1) == 1)
            out[ME] = parts[0] + parts[1]; // finds race sum
    }
}

__global__ void fences_before_the_write(ARGUMENTS)
{
    out[ME] = 0;
    if (threadIdx.x == 0) {
        __threadfence();
        sum[1 + blockIdx.x] = 7;
        if (atomicAdd(sum, 1) == 1)
            out[ME] = sum[1] + sum[2]; // finds race sum
    }
}

__global__ void fences_only_for_the_block(ARGUMENTS)
{
    out[ME] = 0;
    if (threadIdx.x == 0) {
        sum[1 + blockIdx.x] = 7;
        __threadfence_block();
        if (atomicAdd(sum, 1) == 1)
            out[ME] = sum[1] + sum[2]; // finds race sum
    }
}

__global__ void publishes_others_writes_without_a_barrier(ARGUMENTS)
{
    out[ME] = 1;
    if (threadIdx.x == 63) {
        __threadfence();
        if (atomicAdd(sum, 1) == 1)
            sum[1] = out[5]; // finds race out
    }
}

__global__ void unlocks_without_a_fence(ARGUMENTS)
{
    out[ME] = 0;
    while (atomicCAS(sum, 0, 1) != 0) {
    }
    sum[1] += 1; // finds race sum
    atomicExch(sum, 0);
}

// Races in block memory

__global__ void lacks_the_barrier_after_loading(ARGUMENTS)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = in[ME];
    out[ME] = tile[63 - threadIdx.x]; // finds race tile
}

__global__ void lacks_the_barrier_before_reloading(ARGUMENTS)
{
    __shared__ int tile[64];
    int total = 0;
    for (int round = 0; round < 2; round++) {
        tile[threadIdx.x] = in[round * 64 + threadIdx.x];
        __syncthreads();
        total += tile[(threadIdx.x + 1) % 64]; // finds race tile
    }
    out[ME] = total;
}

__global__ void scans_in_place(ARGUMENTS)
{
    __shared__ int sums[64];
    sums[threadIdx.x] = in[ME];
    for (int step = 1; step < 64; step *= 2) {
        __syncthreads();
        if (threadIdx.x >= step)
            sums[threadIdx.x] += sums[threadIdx.x - step]; // finds race sums
    }
    out[ME] = sums[threadIdx.x];
}

__global__ void expects_lockstep(ARGUMENTS)
{
    __shared__ int parts[64];
    volatile int *seen = parts;
    parts[threadIdx.x] = in[ME];
    __syncthreads();
    if (threadIdx.x < 32) {
        seen[threadIdx.x] += seen[threadIdx.x + 32];
        seen[threadIdx.x] += seen[threadIdx.x + 16]; // finds race parts
    }
    out[ME] = 0;
}

__global__ void syncs_only_the_warp(ARGUMENTS)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = in[ME];
    __syncwarp();
    out[ME] = tile[threadIdx.x ^ 32]; // finds race tile
}

__global__ void syncs_only_half_the_warp(ARGUMENTS)
{
    __shared__ int tile[64];
    tile[threadIdx.x] = in[ME];
    __syncwarp(threadIdx.x & 16 ? 0xFFFF0000U : 0xFFFFU);
    out[ME] = tile[threadIdx.x ^ 16]; // finds race tile
}

__global__ void overwrites_what_another_warp_reads(ARGUMENTS)
{
    __shared__ int word;
    if (threadIdx.x == 0)
        word = 1;
    __syncthreads();
    out[ME] = threadIdx.x == 0 || threadIdx.x >= 32 ? word : 0; // finds race word
    __syncwarp();
    if (threadIdx.x == 63)
        word = 2;
}

__global__ void bins_without_atomics(ARGUMENTS) // launch --shared 16
{
    extern __shared__ int bins[];
    if (threadIdx.x < 4)
        bins[threadIdx.x] = 0;
    __syncthreads();
    out[ME] = bins[in[ME] % 4]++; // finds race bins
}

__global__ void is_right_only_for_one_thread(ARGUMENTS) // launch --grid 2
{
    __shared__ int tile[64];
    SHOAL_FOR(i, 64)
        tile[i] = in[blockIdx.x * 64 + i];
    SHOAL_FOR(i, 64)
        out[blockIdx.x * 64 + i] = tile[63 - i]; // finds race tile
}

__global__ void transposes_without_a_barrier(ARGUMENTS) // launch --grid 1,2 --block 8,8
{
    __shared__ int square[8][9];
    const int at = blockIdx.y * 64 + threadIdx.y * 8 + threadIdx.x;
    square[threadIdx.y][threadIdx.x] = in[at];
    out[at] = square[threadIdx.x][threadIdx.y]; // finds race square
}

__global__ void uses_a_tile_before_the_wait(ARGUMENTS) // launch --grid 2 --block 1
{
    __shared__ int tile[64];
    shoal_tile_ticket ticket = shoal_tile_copy_async(tile, in + blockIdx.x * 64, 64);
    __syncthreads();
    SHOAL_FOR(i, 64)
        out[blockIdx.x * 64 + i] = tile[i]; // finds race tile
    shoal_tile_wait(ticket);
}

// Unwritten outputs

__global__ void drops_the_remainder(ARGUMENTS) // finds unwritten out; launch --grid 3
{
    SHOAL_FOR(i, n / gridDim.x)
        out[blockIdx.x * (n / gridDim.x) + i] = 1;
}

__global__ void skips_the_edges(ARGUMENTS) // finds unwritten out
{
    if (threadIdx.x > 0 && threadIdx.x < 63)
        out[ME] = in[ME - 1] + in[ME + 1];
}

// Out of bounds

__global__ void lacks_its_guard(ARGUMENTS) // launch --items 128 --block 100
{
    out[ME] = 1; // finds out-of-bounds out
}

__global__ void reads_one_past_the_end(ARGUMENTS)
{
    out[ME] = in[ME + 1]; // finds out-of-bounds in
}

__global__ void reads_before_the_start(ARGUMENTS)
{
    out[ME] = in[(int)ME - 1]; // finds out-of-bounds in
}

__global__ void wraps_an_unsigned_index(ARGUMENTS)
{
    out[ME] = in[ME - 1]; // finds out-of-bounds in
}

__global__ void writes_far_away(ARGUMENTS)
{
    sum[(size_t)ME * 15000] = 1; // finds out-of-bounds sum
}

__global__ void adds_outside_the_bins(ARGUMENTS)
{
    out[ME] = atomicAdd(&sum[in[ME] + 1], 1); // finds out-of-bounds sum
}

__global__ void straddles_the_end(ARGUMENTS)
{
    out[ME] = ME == 0 ? ((const triple *)in)[41].a : 0;
    if (ME == 0)
        ((triple *)sum)[42] = ((const triple *)in)[0]; // finds out-of-bounds sum
}

__device__ int total_of(triple parts)
{
    return parts.a + parts.b + parts.c;
}

__global__ void passes_a_struct_from_outside(ARGUMENTS)
{
    out[ME] = total_of(((const triple *)in)[ME]); // finds out-of-bounds in
}

__global__ void follows_a_null_pointer(ARGUMENTS)
{
    int *chosen = n > 1000 ? out : NULL;
    chosen[ME] = 1; // finds out-of-bounds
}

__global__ void follows_a_wild_pointer(ARGUMENTS)
{
    out[ME] = *(int *)((size_t)n << 56); // finds out-of-bounds
}

__global__ void overruns_a_block_array(ARGUMENTS)
{
    __shared__ int first[32], second[64];
    second[threadIdx.x] = 0;
    first[threadIdx.x] = in[ME]; // finds out-of-bounds first
    out[ME] = second[threadIdx.x];
}

__global__ void underruns_a_block_array(ARGUMENTS)
{
    __shared__ int first[64], second[64];
    first[threadIdx.x] = second[threadIdx.x] = 0;
    __syncthreads();
    out[ME] = second[(int)threadIdx.x - 1]; // finds out-of-bounds second
}

__global__ void wraps_an_index_of_a_block_array(ARGUMENTS)
{
    __shared__ int first[64], second[64], third[64];
    first[threadIdx.x] = second[threadIdx.x] = third[threadIdx.x] = 0;
    __syncthreads();
    out[ME] = second[threadIdx.x - 1]; // finds out-of-bounds second
}

__global__ void indexes_a_block_array_by_the_grid(ARGUMENTS) // launch --grid 1100 --block 64
{
    __shared__ int first[64], second[64], third[64];
    first[threadIdx.x] = third[threadIdx.x] = 0;
    second[ME] = 1; // finds out-of-bounds second
    if (ME < n)
        out[ME] = 0;
}

__global__ void gets_too_little_block_memory(ARGUMENTS) // launch --shared 64
{
    extern __shared__ int words[];
    words[threadIdx.x] = out[ME] = 0; // finds out-of-bounds words
}

__global__ void assumes_a_small_block(ARGUMENTS) // launch --items 128
{
    __shared__ int own[32];
    own[threadIdx.x] = 0; // finds out-of-bounds own
    if (ME < n)
        out[ME] = 0;
}

__global__ void copies_too_long_a_tile(ARGUMENTS)
{
    __shared__ int tile[72];
    shoal_tile_copy(tile, in + blockIdx.x * 64, 72); // finds out-of-bounds in
    out[ME] = tile[threadIdx.x];
}

// Reads of what was never written

__global__ void reduces_past_what_it_loaded(ARGUMENTS)
{
    __shared__ int tile[64];
    if (ME < n - 8)
        tile[threadIdx.x] = in[ME];
    __syncthreads();
    out[ME] = tile[63 - threadIdx.x]; // finds uninitialized tile
}

__global__ void forgets_to_clear_its_bins(ARGUMENTS)
{
    __shared__ int bins[4];
    out[ME] = atomicAdd(&bins[in[ME] % 4], 1); // finds uninitialized bins
}

__global__ void never_writes_its_array(ARGUMENTS)
{
    __shared__ int tile[64];
    out[ME] = tile[threadIdx.x]; // finds uninitialized tile
}

__global__ void accumulates_into_the_output(ARGUMENTS)
{
    out[ME] += in[ME]; // finds uninitialized out
}

__global__ void copies_out_half_a_tile(ARGUMENTS)
{
    __shared__ int tile[64];
    if (threadIdx.x < 32)
        tile[threadIdx.x] = 0;
    shoal_tile_copy(out + blockIdx.x * 64, tile, 64); // finds uninitialized tile
}

// Divergence

__global__ void waits_in_a_branch(ARGUMENTS)
{
    if (threadIdx.x < 16)
        __syncthreads(); // finds divergence
    out[ME] = 0;
    return;
}

__global__ void waits_in_both_branches(ARGUMENTS)
{
    if (threadIdx.x % 2 == 0)
        __syncthreads(); // finds divergence
    else
        __syncthreads();
    out[ME] = 0;
}

__global__ void waits_in_an_uneven_loop(ARGUMENTS)
{
    out[ME] = 0;
    for (int i = threadIdx.x; i < 100; i += blockDim.x)
        __syncthreads(); // finds divergence
}

__global__ void shuffles_in_a_branch(ARGUMENTS)
{
    int value = in[ME];
    if (threadIdx.x % 32 < 16)
        value += __shfl_down_sync(ALL, value, 8); // finds divergence
    out[ME] = value;
}

__global__ void votes_while_others_wait(ARGUMENTS)
{
    out[ME] = threadIdx.x < 5 ? __any_sync(ALL, 1) : 0; // finds divergence
    __syncthreads();
}

// Kernels that don't end, or crash

__global__ void loops_for_ever(ARGUMENTS) // launch --grid 2 --block 64 --time-limit 0.02
{
    for (unsigned i = 1; i != 0; i += 2) n = n * 3 + 1; // finds timeout
}

__global__ void waits_for_nobody(ARGUMENTS) // launch --grid 2 --block 64 --time-limit 0.02
{
    while (atomicAdd(sum, 0) == 0) continue; // finds timeout
}

__global__ void fails_an_assertion(ARGUMENTS)
{
    assert(in[ME] < 100); // finds crash
}

__global__ void overflows_its_stack(ARGUMENTS) { char large[1 << 20]; memset(large, 0, n); } // finds crash
