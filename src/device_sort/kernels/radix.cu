/* What both forms of the radix sort share. The host defines:
 *
 *   KEY       an unsigned type as wide as the keys
 *   POSITION  an unsigned type that holds n, and is also the type of the values
 *   STAGED    the wider of those two
 *   THREADS   threads in a block
 *   KEYS      keys that a thread holds
 *
 * A pass moves the keys between their array and a spare one, and keys keep their bits throughout.
 * `varying` has a bit for each digit on which the keys differ. The host queues every pass, and
 * those of the other digits return at once, so the host never has to read anything back. */
typedef KEY key_word;
typedef POSITION position;
typedef STAGED staged_word;

#define DIGIT_BITS 8
#define DIGITS (1 << DIGIT_BITS)
#define PASSES ((uint)sizeof(key_word))
#define TILE (THREADS * KEYS)

/* The order comes in the keys' width, which lets a compiler do the ranking in that width. */
#define ORDER_PARAMETERS key_word flip, key_word infinity, key_word nan_rank

__device__ __forceinline__ shoal_order order_of(ORDER_PARAMETERS)
{
    shoal_order order = {(uint64_t)1 << (8 * sizeof(key_word) - 1), flip, infinity, nan_rank};
    return order;
}

__device__ __forceinline__ key_word rank_of(shoal_order order, key_word key)
{
    return (key_word)shoal_rank(order, key);
}

__device__ __forceinline__ uint digit_of(key_word rank, uint pass)
{
    return (uint)(rank >> (pass * DIGIT_BITS)) & (DIGITS - 1);
}

__device__ __forceinline__ bool is_skipped(uint varying, uint pass)
{
    return !(varying >> pass & 1);
}

__device__ __forceinline__ bool is_in_spare(uint varying, uint passes_done)
{
    return __popc(varying & ((1u << passes_done) - 1)) & 1;
}

__device__ __forceinline__ position keys_below(const position *counts, uint digit)
{
    position sum = 0;
    for (uint lower = 0; lower < digit; lower++)
        sum += counts[lower];
    return sum;
}

/* After an odd number of passes, the result is in the spare arrays. */
__global__ void __launch_bounds__(THREADS)
    radix_return(key_word *__restrict__ keys, const key_word *__restrict__ spare_keys,
                 position *__restrict__ values, const position *__restrict__ spare_values,
                 bool has_values, const uint *varying, size_t n)
{
    if (!is_in_spare(*varying, PASSES))
        return;
    shoal_range part = shoal_split(n, gridDim.x, blockIdx.x, TILE);
    size_t end = part.offset + part.length;
    for (size_t i = part.offset + threadIdx.x; i < end; i += THREADS)
        keys[i] = spare_keys[i];
    if (!has_values)
        return;
    for (size_t i = part.offset + threadIdx.x; i < end; i += THREADS)
        values[i] = spare_values[i];
}
