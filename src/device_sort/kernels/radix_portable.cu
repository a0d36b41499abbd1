/* The radix sort for any device. Each block owns one range of the keys, and a pass is three
 * launches: count, scan and scatter. So no block waits for another, and no thread knows of warps.
 *
 * `counts` has a row for each digit and a column for each block. */

#define SCAN_GROUP (THREADS < 16 ? THREADS : 16)
#define SCAN_WORDS (THREADS + THREADS / SCAN_GROUP)

__device__ __forceinline__ shoal_range own_keys(size_t n)
{
    return shoal_split(n, gridDim.x, blockIdx.x, TILE);
}

/* The sum of the earlier threads' values. A barrier must come before `sums` is used again. */
__device__ __forceinline__ position scan_block(position value, position *sums)
{
    uint thread = threadIdx.x;
    sums[thread] = value;
    __syncthreads();
    if (thread < THREADS / SCAN_GROUP) {
        position sum = 0;
        for (uint i = thread * SCAN_GROUP; i < (thread + 1) * SCAN_GROUP; i++) {
            position next = sums[i];
            sums[i] = sum;
            sum += next;
        }
        sums[THREADS + thread] = sum;
    }
    __syncthreads();
    position before = sums[thread];
    for (uint group = 0; group < thread / SCAN_GROUP; group++)
        before += sums[THREADS + group];
    return before;
}

/* `varying` starts at 0. */
__global__ void __launch_bounds__(THREADS)
    radix_survey(const key_word *keys, uint *varying, size_t n, ORDER_PARAMETERS)
{
    __shared__ uint found;
    if (threadIdx.x == 0)
        found = 0;
    __syncthreads();
    shoal_order order = order_of(flip, infinity, nan_rank);
    shoal_range part = own_keys(n);
    key_word first = rank_of(order, keys[0]);
    key_word differences = 0;
    for (size_t i = threadIdx.x; i < part.length; i += THREADS)
        differences |= rank_of(order, keys[part.offset + i]) ^ first;
    uint digits = 0;
    for (uint pass = 0; pass < PASSES; pass++)
        digits |= (uint)(digit_of(differences, pass) != 0) << pass;
    atomicOr(&found, digits);
    __syncthreads();
    if (threadIdx.x == 0)
        atomicOr(varying, found);
}

/* A block for each digit turns its row into the number of such keys in earlier ranges. */
__global__ void __launch_bounds__(THREADS)
    radix_scan(position *counts, position *totals, uint ranges)
{
    __shared__ position sums[SCAN_WORDS];
    position *row = counts + (size_t)blockIdx.x * ranges;
    shoal_range part = shoal_split(ranges, THREADS, threadIdx.x, 1);
    position sum = 0;
    for (size_t i = 0; i < part.length; i++)
        sum += row[part.offset + i];
    position before = scan_block(sum, sums);
    for (size_t i = 0; i < part.length; i++) {
        position count = row[part.offset + i];
        row[part.offset + i] = before;
        before += count;
    }
    if (threadIdx.x == THREADS - 1)
        totals[blockIdx.x] = before;
}

/* Sets where this block's first key with each digit goes. */
__device__ __forceinline__ void find_first_places(position *places, const position *counts,
                                                  const position *totals)
{
    shoal_range own = shoal_split(DIGITS, THREADS, threadIdx.x, 1);
    position start = keys_below(totals, (uint)own.offset);
    for (size_t digit = own.offset; digit < own.offset + own.length; digit++) {
        places[digit] = start + counts[digit * gridDim.x + blockIdx.x];
        start += totals[digit];
    }
}

#define COUNT_PARAMETERS                                                                           \
    const key_word *keys, const key_word *spare_keys, position *counts, const uint *varying,       \
        size_t n, uint pass, ORDER_PARAMETERS

#define SCATTER_PARAMETERS                                                                         \
    key_word *keys, key_word *spare_keys, position *values, position *spare_values,                \
        bool has_values, const position *counts, const position *totals, const uint *varying,      \
        size_t n, uint pass, ORDER_PARAMETERS
