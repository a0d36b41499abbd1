/* The portable radix sort's shape for CPUs: a block is one thread, which walks its range. */

#define BATCH 256 /* keys whose digits are found by vectors, ahead of the scalar work */
#define TALLIES 4 /* so that a run of equal digits doesn't wait on one counter */

__device__ __forceinline__ void find_digits(uint *digits, const key_word *keys, uint count,
                                            shoal_order order, uint pass)
{
    for (uint i = 0; i < count; i++)
        digits[i] = digit_of(rank_of(order, keys[i]), pass);
}

__global__ void __launch_bounds__(1) radix_count(COUNT_PARAMETERS)
{
    if (is_skipped(*varying, pass))
        return;
    shoal_order order = order_of(flip, infinity, nan_rank);
    shoal_range part = own_keys(n);
    const key_word *from = (is_in_spare(*varying, pass) ? spare_keys : keys) + part.offset;
    position tallies[TALLIES][DIGITS] = {{0}};
    uint digits[BATCH];
    for (size_t done = 0; done < part.length; done += BATCH) {
        uint count = (uint)min(part.length - done, (size_t)BATCH);
        find_digits(digits, from + done, count, order, pass);
        uint i = 0;
        for (; i + TALLIES <= count; i += TALLIES) {
#pragma unroll
            for (uint tally = 0; tally < TALLIES; tally++)
                tallies[tally][digits[i + tally]]++;
        }
        for (; i < count; i++)
            tallies[0][digits[i]]++;
    }
    for (uint digit = 0; digit < DIGITS; digit++) {
        position sum = 0;
        for (uint tally = 0; tally < TALLIES; tally++)
            sum += tallies[tally][digit];
        counts[(size_t)digit * gridDim.x + blockIdx.x] = sum;
    }
}

__global__ void __launch_bounds__(1) radix_scatter(SCATTER_PARAMETERS)
{
    if (is_skipped(*varying, pass))
        return;
    shoal_order order = order_of(flip, infinity, nan_rank);
    shoal_range part = own_keys(n);
    bool returns = is_in_spare(*varying, pass);
    const key_word *from = returns ? spare_keys : keys;
    key_word *to = returns ? keys : spare_keys;
    const position *values_from = returns ? spare_values : values;
    position *values_to = returns ? values : spare_values;

    position next[DIGITS];
    find_first_places(next, counts, totals);
    uint digits[BATCH];
    size_t end = part.offset + part.length;
    for (size_t start = part.offset; start < end; start += BATCH) {
        uint count = (uint)min(end - start, (size_t)BATCH);
        find_digits(digits, from + start, count, order, pass);
        if (has_values) {
            for (uint i = 0; i < count; i++) {
                position place = next[digits[i]]++;
                to[place] = from[start + i];
                values_to[place] = values_from[start + i];
            }
        } else {
            for (uint i = 0; i < count; i++)
                to[next[digits[i]]++] = from[start + i];
        }
    }
}
