/* Onesweep (Adinets and Merrill, arXiv 2206.01784). One launch counts every digit, and then a pass
 * reads and writes each key once: a tile learns where its keys go by looking back at what the
 * earlier tiles have published.
 *
 * Tiles are taken from a counter, so a block waits only for blocks that are running. That needs
 * them to make progress, which CUDA and the CPU device promise and OpenCL doesn't.
 *
 * THREADS is at least DIGITS, and the first DIGITS threads each look after one digit. The host also
 * defines HAS_VALUES, since values take registers that keys alone can put to better use. */

#define WARP 32
#define WARPS (THREADS / WARP)
#define ALL_LANES 0xffffffffu

/* A report is a count and its meaning in one word, so that neither is ever seen without the other.
 * It is 0 until the tile has counted. */
#define OF_ONE_TILE ((position)1 << (8 * sizeof(position) - 2))
#define OF_ALL_SO_FAR (OF_ONE_TILE << 1) /* the digit's start and all its keys up to here */
#define COUNT_MASK (OF_ONE_TILE - 1)

#define COPIES 4 /* of each counter, so that equal digits in a warp collide less */
#define WINDOW 4 /* reports that are read at once, since each read is a trip to the L2 cache */
#define LOADS 8  /* that a counting thread has in flight */

/* The bound keeps the registers few enough for this many threads on a multiprocessor. */
#define RESIDENT_THREADS 768
#define RESIDENT_BLOCKS (THREADS < RESIDENT_THREADS ? RESIDENT_THREADS / THREADS : 1)

__device__ __forceinline__ void tally(uint *tallies, key_word rank)
{
#pragma unroll
    for (uint pass = 0; pass < PASSES; pass++)
        atomicAdd(&tallies[(pass * DIGITS + digit_of(rank, pass)) * COPIES + threadIdx.x % COPIES],
                  1u);
}

/* `counts` has a row for each pass, and starts at 0. */
__global__ void __launch_bounds__(THREADS)
    onesweep_count(const key_word *__restrict__ keys, position *counts, size_t n, ORDER_PARAMETERS)
{
    __shared__ uint tallies[sizeof(key_word) * DIGITS * COPIES];
    for (uint i = threadIdx.x; i < PASSES * DIGITS * COPIES; i += THREADS)
        tallies[i] = 0;
    __syncthreads();
    shoal_order order = order_of(flip, infinity, nan_rank);
    size_t start = (size_t)blockIdx.x * THREADS * LOADS;
    for (; start + THREADS * LOADS <= n; start += (size_t)gridDim.x * THREADS * LOADS) {
        key_word held[LOADS];
#pragma unroll
        for (uint i = 0; i < LOADS; i++)
            held[i] = keys[start + threadIdx.x + i * THREADS];
#pragma unroll
        for (uint i = 0; i < LOADS; i++)
            tally(tallies, rank_of(order, held[i]));
    }
    for (size_t i = start + threadIdx.x; i < n; i += THREADS)
        tally(tallies, rank_of(order, keys[i]));
    __syncthreads();
    for (uint i = threadIdx.x; i < PASSES * DIGITS; i += THREADS) {
        position sum = 0;
        for (uint copy = 0; copy < COPIES; copy++)
            sum += tallies[i * COPIES + copy];
        if (sum != 0)
            atomicAdd(&counts[i], sum);
    }
}

/* A block of DIGITS threads for each pass. `varying` starts at 0. */
__global__ void __launch_bounds__(DIGITS)
    onesweep_plan(const position *counts, position *starts, uint *varying, size_t n)
{
    const position *row = counts + blockIdx.x * DIGITS;
    starts[blockIdx.x * DIGITS + threadIdx.x] = keys_below(row, threadIdx.x);
    if (row[threadIdx.x] != 0 && row[threadIdx.x] != n)
        atomicOr(varying, 1u << blockIdx.x);
}

typedef struct sweep_memory {
    staged_word stage[TILE];
    uint next[WARPS][DIGITS]; /* a warp's counts, and then its next places in the stage */
    position offsets[DIGITS]; /* from a place in the stage to one in the output */
    uint warp_sums[DIGITS / WARP];
    uint tile;
} sweep_memory;

/* What a pass works on. */
typedef struct sweep {
    const key_word *from;
    key_word *to;
    const position *values_from;
    position *values_to;
    const position *starts;
    position *reports; /* a row for each tile */
    shoal_order order;
    uint pass;
} sweep;

/* The lanes of this warp whose digits agree with ours in that bit. */
__device__ __forceinline__ uint lanes_agreeing(uint digit, uint bit)
{
#ifdef SHOAL_TARGET_CUDA
    /* The same in half the instructions: from C, NVRTC tests the bit twice. */
    uint votes;
    asm volatile("{ .reg .pred is_set; and.b32 %0, %1, %2; setp.ne.u32 is_set, %0, 0;"
                 "vote.sync.ballot.b32 %0, is_set, 0xffffffff; @!is_set not.b32 %0, %0; }"
                 : "=r"(votes)
                 : "r"(digit), "r"(bit));
    return votes;
#else
    uint votes = __ballot_sync(ALL_LANES, digit & bit);
    return digit & bit ? votes : ~votes;
#endif
}

/* Takes the next places for a warp's keys, which equal digits get in the order of their lanes. */
__device__ __forceinline__ uint take_place(uint *next, uint digit)
{
    uint peers = ALL_LANES;
#pragma unroll
    for (uint bit = 0; bit < DIGIT_BITS; bit++)
        peers &= lanes_agreeing(digit, 1u << bit);
    uint up_to_here = ALL_LANES >> (WARP - 1 - threadIdx.x % WARP);
    uint end = next[digit] + __popc(peers & up_to_here);
    __syncwarp();
    if (peers <= up_to_here) /* the last of them */
        next[digit] = end;
    __syncwarp();
    return end - 1;
}

__device__ __forceinline__ uint sum_up_to_lane(uint value)
{
#pragma unroll
    for (uint distance = 1; distance < WARP; distance *= 2) {
        uint earlier = __shfl_up_sync(ALL_LANES, value, distance);
        if (threadIdx.x % WARP >= distance)
            value += earlier;
    }
    return value;
}

__device__ __forceinline__ void publish(position *reports, uint tile, position report)
{
    ((volatile position *)reports)[(size_t)tile * DIGITS + threadIdx.x] = report;
}

/* Where the tile's first key with this thread's digit goes. */
__device__ __forceinline__ position look_back(position *reports, const position *starts, uint tile)
{
    const volatile position *column = reports + threadIdx.x;
    position sum = 0;
    for (;;) {
        position seen[WINDOW];
#pragma unroll
        for (uint i = 0; i < WINDOW; i++)
            seen[i] = i < tile ? column[(size_t)(tile - 1 - i) * DIGITS]
                               : OF_ALL_SO_FAR | starts[threadIdx.x];
#pragma unroll
        for (uint i = 0; i < WINDOW; i++) {
            if (seen[i] == 0)
                break;
            sum += seen[i] & COUNT_MASK;
            if (seen[i] & OF_ALL_SO_FAR)
                return sum;
            tile--;
        }
    }
}

/* Sorts the tile's `count` keys into the stage, and writes them out. Each warp holds consecutive
 * keys, a row of WARP at a time. Places past the end have the last digit, which keeps them last. */
__device__ __forceinline__ void sweep_tile(sweep_memory *memory, sweep job, uint tile, uint count,
                                           bool is_full)
{
    uint thread = threadIdx.x;
    uint warp = thread / WARP;
    uint first = warp * WARP * KEYS + thread % WARP;
    const key_word *from = job.from + (size_t)tile * TILE + first;
    key_word held[KEYS];
#pragma unroll
    for (uint i = 0; i < KEYS; i++)
        held[i] = is_full || first + i * WARP < count ? from[i * WARP] : 0;
#define HELD_DIGIT(i)                                                                              \
    (is_full || first + (i)*WARP < count ? digit_of(rank_of(job.order, held[i]), job.pass)         \
                                         : DIGITS - 1)

    /* Counting ahead of the ranking lets later tiles go on sooner. */
#pragma unroll
    for (uint i = 0; i < KEYS; i++)
        atomicAdd(&memory->next[warp][HELD_DIGIT(i)], 1u);
    __syncthreads();
    uint digit_keys = 0;
    uint digit_start = 0;
    if (thread < DIGITS) {
#pragma unroll
        for (uint each = 0; each < WARPS; each++)
            digit_keys += memory->next[each][thread];
        if (is_full)
            publish(job.reports, tile, OF_ONE_TILE | digit_keys);
        digit_start = sum_up_to_lane(digit_keys) - digit_keys;
        if (thread % WARP == WARP - 1)
            memory->warp_sums[warp] = digit_start + digit_keys;
    }
    __syncthreads();
    if (thread < DIGITS) {
#pragma unroll
        for (uint each = 0; each < DIGITS / WARP - 1; each++)
            digit_start += each < warp ? memory->warp_sums[each] : 0;
        uint place = digit_start;
#pragma unroll
        for (uint each = 0; each < WARPS; each++) {
            uint warp_keys = memory->next[each][thread];
            memory->next[each][thread] = place;
            place += warp_keys;
        }
    }
    __syncthreads();

    uint places[KEYS];
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        places[i] = take_place(memory->next[warp], HELD_DIGIT(i));
        memory->stage[places[i]] = held[i];
    }
#undef HELD_DIGIT
    position values[KEYS];
    if (HAS_VALUES) {
        const position *values_from = job.values_from + (size_t)tile * TILE + first;
#pragma unroll
        for (uint i = 0; i < KEYS; i++)
            values[i] = is_full || first + i * WARP < count ? values_from[i * WARP] : 0;
    }
    if (thread < DIGITS) {
        position output_start = look_back(job.reports, job.starts, tile);
        if (is_full)
            publish(job.reports, tile, OF_ALL_SO_FAR | (output_start + digit_keys));
        memory->offsets[thread] = output_start - digit_start;
    }
    __syncthreads();

    uint digits[(KEYS + 3) / 4] = {0}; /* of the keys written, four to a register */
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        uint place = thread + i * THREADS;
        key_word key = (key_word)memory->stage[place];
        uint digit = digit_of(rank_of(job.order, key), job.pass);
        digits[i / 4] |= digit << i % 4 * DIGIT_BITS;
        if (is_full || place < count)
            job.to[memory->offsets[digit] + place] = key;
    }
    if (!HAS_VALUES)
        return;
    __syncthreads();
#pragma unroll
    for (uint i = 0; i < KEYS; i++)
        memory->stage[places[i]] = values[i];
    __syncthreads();
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        uint place = thread + i * THREADS;
        uint digit = (digits[i / 4] >> i % 4 * DIGIT_BITS) % DIGITS;
        if (is_full || place < count)
            job.values_to[memory->offsets[digit] + place] = (position)memory->stage[place];
    }
}

/* `reports` starts at 0, and its first row holds the counter of tiles. */
__global__ void __launch_bounds__(THREADS, RESIDENT_BLOCKS)
    onesweep_pass(key_word *keys, key_word *spare_keys, position *values, position *spare_values,
                  const position *starts, position *reports, const uint *varying, size_t n,
                  uint pass, ORDER_PARAMETERS)
{
    __shared__ sweep_memory memory;
    uint passes = *varying; /* looked at later, so that the load overlaps the atomic */
    if (threadIdx.x == 0)
        memory.tile = (uint)atomicAdd(reports, (position)1);
#pragma unroll
    for (uint row = 0; row < DIGITS / WARP; row++)
        memory.next[threadIdx.x / WARP][row * WARP + threadIdx.x % WARP] = 0;
    __syncthreads();
    if (is_skipped(passes, pass))
        return;

    bool returns = is_in_spare(passes, pass);
    sweep job = {returns ? spare_keys : keys,
                 returns ? keys : spare_keys,
                 returns ? spare_values : values,
                 returns ? values : spare_values,
                 starts + pass * DIGITS,
                 reports + DIGITS,
                 order_of(flip, infinity, nan_rank),
                 pass};
    uint tile = memory.tile;
    size_t keys_left = n - (size_t)tile * TILE;
    /* Three copies of the code: full tiles check no bounds, and integers no NaNs. */
    if (keys_left < TILE) {
        sweep_tile(&memory, job, tile, (uint)keys_left, false);
    } else if (infinity == 0) {
        job.order = order_of(flip, 0, 0);
        sweep_tile(&memory, job, tile, TILE, true);
    } else {
        sweep_tile(&memory, job, tile, TILE, true);
    }
}
