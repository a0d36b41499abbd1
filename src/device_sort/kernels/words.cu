/* From keys to the bitonic network's words, and back. This follows moves.cu in one program.
 *
 * A word is a key's rank, and then the key's position if that is wanted. Equal words can't be told
 * apart, which makes the network stable. Only a float's zeros and NaNs share ranks, so when keys
 * are sorted alone, those are copied from the input, in its order, to where they belong. */

#define ORDER_PARAMETERS uint key_bytes, uint64_t flip, uint64_t infinity, uint64_t nan_rank
#define ORDER order_of(key_bytes, flip, infinity, nan_rank)

__device__ __forceinline__ shoal_order order_of(ORDER_PARAMETERS)
{
    shoal_order order = {(uint64_t)1 << (8 * key_bytes - 1), flip, infinity, nan_rank};
    return order;
}

/* The key with a rank that is its alone. */
__device__ __forceinline__ uint64_t key_of(shoal_order order, uint64_t rank)
{
    uint64_t value = rank ^ order.flip;
    uint64_t negative = order.infinity != 0 && (value & order.top_bit) ? ~(uint64_t)0 : 0;
    return ((value ^ negative) - negative) | (negative & order.top_bit);
}

__global__ void encode(uint8_t *words, uint word_bytes, uint position_bits, const uint8_t *keys,
                       size_t n, ORDER_PARAMETERS)
{
    shoal_order order = ORDER;
    shoal_range share = share_of(n);
    SHOAL_FOR(within, share.length)
    {
        size_t i = share.offset + within;
        uint64_t rank = shoal_rank(order, load(keys, i, key_bytes));
        if (word_bytes <= 8) {
            store(words, i, word_bytes, rank << position_bits | (position_bits ? i : 0));
        } else {
            store(words, 2 * i, 8, rank);
            store(words, 2 * i + 1, 8, i);
        }
    }
}

/* The keys are cut into `ranges`, one for a thread. `ties` has a row for each of these, with a
 * column for each range and one for the total. */
enum { BEFORE_ZEROS, ZEROS, NANS, TIE_ROWS };

__device__ __forceinline__ size_t tie_at(size_t row, size_t range, size_t ranges)
{
    return row * (ranges + 1) + range;
}

__global__ void count_ties(uint64_t *ties, size_t ranges, const uint8_t *keys, size_t n,
                           ORDER_PARAMETERS)
{
    shoal_order order = ORDER;
    size_t range = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (range >= ranges)
        return;
    shoal_range part = shoal_split(n, ranges, range, 1);
    uint64_t zero_rank = shoal_rank(order, 0);
    uint64_t before = 0, zeros = 0, nans = 0;
    for (size_t i = part.offset; i < part.offset + part.length; i++) {
        uint64_t rank = shoal_rank(order, load(keys, i, key_bytes));
        before += rank < zero_rank;
        zeros += rank == zero_rank;
        nans += rank == nan_rank;
    }
    ties[tie_at(BEFORE_ZEROS, range, ranges)] = before;
    ties[tie_at(ZEROS, range, ranges)] = zeros;
    ties[tie_at(NANS, range, ranges)] = nans;
}

/* One block turns each count into the sum of the earlier ranges'. */
__global__ void scan_ties(uint64_t *ties, size_t ranges)
{
    SHOAL_FOR(row, TIE_ROWS)
    {
        uint64_t sum = 0;
        for (size_t range = 0; range < ranges; range++) {
            uint64_t count = ties[tie_at(row, range, ranges)];
            ties[tie_at(row, range, ranges)] = sum;
            sum += count;
        }
        ties[tie_at(row, ranges, ranges)] = sum;
    }
}

/* Where the ZEROS or the NANS lie among the sorted keys. */
__device__ __forceinline__ shoal_range find_ties(const uint64_t *ties, size_t ranges, uint row,
                                                 size_t n, uint64_t nan_rank)
{
    shoal_range found = {0, ties[tie_at(row, ranges, ranges)]};
    if (row == ZEROS)
        found.offset = ties[tie_at(BEFORE_ZEROS, ranges, ranges)];
    else if (nan_rank != 0)
        found.offset = n - found.length;
    return found;
}

/* Writes the zeros and NaNs themselves over their sorted words. */
__global__ void place_ties(uint8_t *words, uint word_bytes, const uint64_t *ties, size_t ranges,
                           const uint8_t *keys, size_t n, ORDER_PARAMETERS)
{
    shoal_order order = ORDER;
    size_t range = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (range >= ranges)
        return;
    size_t zero = ties[tie_at(ZEROS, range, ranges)];
    size_t nan = ties[tie_at(NANS, range, ranges)];
    size_t left =
        ties[tie_at(ZEROS, range + 1, ranges)] - zero + ties[tie_at(NANS, range + 1, ranges)] - nan;
    zero += find_ties(ties, ranges, ZEROS, n, nan_rank).offset;
    nan += find_ties(ties, ranges, NANS, n, nan_rank).offset;
    shoal_range part = shoal_split(n, ranges, range, 1);
    for (size_t i = part.offset; left > 0 && i < part.offset + part.length; i++) {
        uint64_t key = load(keys, i, key_bytes);
        bool is_zero = shoal_is_float_zero(order, key);
        if (is_zero || shoal_is_nan(order, key)) {
            store(words, is_zero ? zero++ : nan++, word_bytes, key);
            left--;
        }
    }
}

/* For integers there are no `ties`. */
__global__ void decode(uint8_t *keys, const uint8_t *words, uint word_bytes, const uint64_t *ties,
                       size_t ranges, size_t n, ORDER_PARAMETERS)
{
    shoal_order order = ORDER;
    shoal_range zeros = {0, 0};
    shoal_range nans = {0, 0};
    if (infinity != 0) {
        zeros = find_ties(ties, ranges, ZEROS, n, nan_rank);
        nans = find_ties(ties, ranges, NANS, n, nan_rank);
    }
    shoal_range share = share_of(n);
    SHOAL_FOR(within, share.length)
    {
        size_t i = share.offset + within;
        uint64_t word = load(words, i, word_bytes);
        bool is_key = (i - zeros.offset < zeros.length) | (i - nans.offset < nans.length);
        store(keys, i, key_bytes, is_key ? word : key_of(order, word));
    }
}
