/* The portable radix sort's shape for GPUs. A block orders a tile by its digit in block memory, so
 * that neighbouring threads write neighbouring keys.
 *
 * What it orders are tickets: a key's digit above its place in the tile. That takes two counting
 * sorts of half a digit, in which every thread has counters of its own (Merrill and Grimshaw,
 * 2011). KEYS is odd, so threads that read KEYS tickets in a row use different banks. */

#define PLACE_BITS 16
#define HALF_BITS (DIGIT_BITS / 2)
#define HALVES (1 << HALF_BITS)

__device__ __forceinline__ uint ticket_digit(uint ticket)
{
    return ticket >> PLACE_BITS;
}

__device__ __forceinline__ uint ticket_place(uint ticket)
{
    return ticket & ((1 << PLACE_BITS) - 1);
}

__global__ void __launch_bounds__(THREADS) radix_count(COUNT_PARAMETERS)
{
    __shared__ uint tallies[DIGITS];
    for (uint digit = threadIdx.x; digit < DIGITS; digit += THREADS)
        tallies[digit] = 0;
    __syncthreads();
    shoal_order order = order_of(flip, infinity, nan_rank);
    shoal_range part = own_keys(is_skipped(*varying, pass) ? 0 : n);
    const key_word *from = (is_in_spare(*varying, pass) ? spare_keys : keys) + part.offset;
    for (size_t i = threadIdx.x; i < part.length; i += THREADS)
        atomicAdd(&tallies[digit_of(rank_of(order, from[i]), pass)], 1u);
    __syncthreads();
    for (uint digit = threadIdx.x; digit < DIGITS; digit += THREADS)
        counts[(size_t)digit * gridDim.x + blockIdx.x] = tallies[digit];
}

/* Sorts the tickets stably by the half digit at `shift`. It starts and ends with a barrier. */
__device__ __forceinline__ void order_tickets(uint *tickets, uint16_t *counters, position *sums,
                                              uint shift)
{
    uint thread = threadIdx.x;
    uint held[KEYS];
    __syncthreads();
    for (uint half = 0; half < HALVES; half++)
        counters[half * THREADS + thread] = 0;
#pragma unroll
    for (uint i = 0; i < KEYS; i++) {
        held[i] = tickets[thread * KEYS + i];
        counters[(held[i] >> shift) % HALVES * THREADS + thread]++;
    }
    __syncthreads();
    uint sum = 0;
    for (uint i = 0; i < HALVES; i++)
        sum += counters[thread * HALVES + i];
    uint before = (uint)scan_block(sum, sums);
    for (uint i = 0; i < HALVES; i++) {
        uint count = counters[thread * HALVES + i];
        counters[thread * HALVES + i] = (uint16_t)before;
        before += count;
    }
    __syncthreads();
#pragma unroll
    for (uint i = 0; i < KEYS; i++)
        tickets[counters[(held[i] >> shift) % HALVES * THREADS + thread]++] = held[i];
    __syncthreads();
}

__global__ void __launch_bounds__(THREADS) radix_scatter(SCATTER_PARAMETERS)
{
    __shared__ staged_word stage[TILE];
    __shared__ uint tickets[TILE];
    __shared__ uint16_t counters[HALVES * THREADS];
    __shared__ position sums[SCAN_WORDS];
    __shared__ position next[DIGITS];

    shoal_order order = order_of(flip, infinity, nan_rank);
    shoal_range part = own_keys(is_skipped(*varying, pass) ? 0 : n);
    bool returns = is_in_spare(*varying, pass);
    const key_word *from = returns ? spare_keys : keys;
    key_word *to = returns ? keys : spare_keys;
    const position *values_from = returns ? spare_values : values;
    position *values_to = returns ? values : spare_values;
    find_first_places(next, counts, totals);

    size_t end = part.offset + part.length;
    for (size_t start = part.offset; start < end; start += TILE) {
        uint count = (uint)min(end - start, (size_t)TILE);
        for (uint i = threadIdx.x; i < TILE; i += THREADS) {
            uint digit = DIGITS - 1; /* which keeps a place past the end behind every key */
            if (i < count) {
                key_word key = from[start + i];
                stage[i] = key;
                digit = digit_of(rank_of(order, key), pass);
            }
            tickets[i] = digit << PLACE_BITS | i;
        }
        order_tickets(tickets, counters, sums, PLACE_BITS);
        order_tickets(tickets, counters, sums, PLACE_BITS + HALF_BITS);

        /* From a digit's first ticket until its last, `next` counts from the tile's start. */
        for (uint i = threadIdx.x; i < count; i += THREADS)
            if (i == 0 || ticket_digit(tickets[i]) != ticket_digit(tickets[i - 1]))
                next[ticket_digit(tickets[i])] -= i;
        __syncthreads();
        for (uint i = threadIdx.x; i < count; i += THREADS)
            to[next[ticket_digit(tickets[i])] + i] = (key_word)stage[ticket_place(tickets[i])];
        __syncthreads();
        uint value_count = has_values ? count : 0;
        for (uint i = threadIdx.x; i < value_count; i += THREADS)
            stage[i] = values_from[start + i];
        __syncthreads();
        for (uint i = threadIdx.x; i < value_count; i += THREADS)
            values_to[next[ticket_digit(tickets[i])] + i] =
                (position)stage[ticket_place(tickets[i])];
        __syncthreads();
        for (uint i = threadIdx.x; i < count; i += THREADS)
            if (i + 1 == count || ticket_digit(tickets[i]) != ticket_digit(tickets[i + 1]))
                next[ticket_digit(tickets[i])] += i + 1;
        __syncthreads();
    }
}
