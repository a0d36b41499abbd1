/* The one order, for the host and for kernels: plain integer C with no library calls.
 *
 * A key's rank is an unsigned integer of the key's width. Sorting by rank, stably, is the order
 * that <shoal/sort.h> describes. */
#ifndef SHOAL_PORTABLE_ORDER_H
#define SHOAL_PORTABLE_ORDER_H

#include <stdbool.h>
#include <stdint.h>

/* One key type and direction. Every mask sits in the low bits, as a zero-extended key does. */
typedef struct shoal_order {
    uint64_t top_bit;
    uint64_t flip;     /* the top bit for signed and float keys; inverted when descending */
    uint64_t infinity; /* the bits of +inf; 0 for integers */
    uint64_t nan_rank; /* all ones, or 0 when NaNs come first */
} shoal_order;

/* `exponent_bits` is 0 for integers. */
static inline shoal_order shoal_make_order(unsigned key_bits, bool is_signed,
                                           unsigned exponent_bits, bool descending, bool nan_first)
{
    shoal_order order;
    order.top_bit = (uint64_t)1 << (key_bits - 1);
    uint64_t all_ones = order.top_bit | (order.top_bit - 1);
    order.flip = (is_signed ? order.top_bit : 0) ^ (descending ? all_ones : 0);
    order.infinity = order.top_bit - (order.top_bit >> exponent_bits);
    order.nan_rank = nan_first ? 0 : all_ones;
    return order;
}

static inline bool shoal_is_nan(shoal_order order, uint64_t key)
{
    return order.infinity != 0 && (key & (order.top_bit - 1)) > order.infinity;
}

static inline bool shoal_is_float_zero(shoal_order order, uint64_t key)
{
    return order.infinity != 0 && (key & (order.top_bit - 1)) == 0;
}

/* Both zeros share one rank and so do all NaNs. Any other rank belongs to one key alone. */
static inline uint64_t shoal_rank(shoal_order order, uint64_t key)
{
    if (order.infinity == 0)
        return key ^ order.flip;
    uint64_t all_ones = order.top_bit | (order.top_bit - 1);
    uint64_t magnitude = key & (order.top_bit - 1);
    /* Masks, since a compiler may make a branch of a condition, and signs are unpredictable. */
    uint64_t negative = 0 - ((magnitude - key) >> 63);
    uint64_t is_nan = 0 - ((order.infinity - magnitude) >> 63);
    uint64_t rank = (((magnitude ^ negative) - negative) & all_ones) ^ order.flip;
    return rank ^ ((rank ^ order.nan_rank) & is_nan);
}

#endif
