/* Sorting up to one network of keys, where every nanosecond before the network shows. */
#ifndef SHOAL_SORT_WORDS_FEW_H
#define SHOAL_SORT_WORDS_FEW_H

#include "sort/words/network.h"
#include "sort/words/reverse.h"
#include "sort/words/scan.h"

/* Leaves zeros and NaNs for the caller to write again, if they differ among themselves. */
ALWAYS_INLINE void sort_floats_but_ties(stored_word *keys, size_t n, codec map, bool are_ordinary)
{
    if (NARROW_IS_QUICKER && are_ordinary)
        sort_raw_matrix(keys, n, map.infinity, is_descending(map));
    else
        sort_float_matrix(keys, n, map.flip, map.offset);
}

/* Sorts as usual, and then writes the zeros or the NaNs again, in their input order. */
ALWAYS_INLINE void sort_and_rewrite_ties(stored_word *keys, size_t n, codec map, bool nan_first,
                                         bool with_zeros, bool with_nans, bool are_ordinary)
{
    /* With room before each list, a vector can be read for any position among the keys. */
    word lists[4 * NETWORK_KEYS + LANES];
    word *zeros = lists + NETWORK_KEYS;
    word *nans = zeros + 2 * NETWORK_KEYS;
    size_t zero_count = 0, nan_count = 0, before_zeros = 0;
    for (size_t i = 0; i < n; i += LANES) {
        size_t start = min_size(i, n - LANES);
        unsigned unseen = ~0U << (i - start);
        vec v = vec_load(keys + start);
        if (with_zeros) {
            vec is_before = vec_greater(vec_splat(zero_code(map)), vec_encode(map, v, true));
            before_zeros += count_lanes(vec_top_bits(is_before) & unseen);
            zero_count = append_lanes(zeros, zero_count, v, vec_top_bits(vec_is_zero(v)) & unseen);
        }
        if (with_nans)
            nan_count = append_lanes(nans, nan_count, v, vec_top_bits(vec_is_nan(map, v)) & unseen);
    }
    sort_floats_but_ties(keys, n, map, are_ordinary);

    zeros -= before_zeros;
    nans -= nan_first ? 0 : n - nan_count;
    for (size_t i = 0; i < n; i += LANES) {
        size_t start = min_size(i, n - LANES);
        vec v = vec_load(keys + start);
        if (with_zeros)
            v = vec_select(vec_is_zero(v), vec_load(zeros + start), v);
        if (with_nans)
            v = vec_select(vec_sign(vec_is_nan(map, v)), vec_load(nans + start), v);
        vec_store(keys + start, v);
    }
}

NEVER_INLINE void sort_matrix_with_ties(stored_word *keys, size_t n, const shoal_order *order,
                                        bool with_zeros, bool with_nans, bool are_ordinary)
{
    const codec map = make_codec(order);
    const bool nan_first = order->nan_rank == 0;
    if (!with_nans)
        sort_and_rewrite_ties(keys, n, map, nan_first, true, false, are_ordinary);
    else if (!with_zeros)
        sort_and_rewrite_ties(keys, n, map, nan_first, false, true, false);
    else
        sort_and_rewrite_ties(keys, n, map, nan_first, true, true, false);
}

/* Sets the top bit in the lanes of subnormal keys, which a mode may make compare as zeros. */
ALWAYS_INLINE vec vec_is_subnormal(codec map, vec keys)
{
    return ((keys & map.infinity) - 1) & (0 - (keys & MAGNITUDE_MASK));
}

ALWAYS_INLINE void sort_matrix_of_floats(stored_word *keys, size_t n, const shoal_order *order)
{
    const codec map = make_codec(order);
    vec nans = vec_splat(0), minus_zeros = nans, subnormals = nans, negatives = nans;
    for (size_t i = 0; i < n; i += LANES) {
        vec v = vec_load(keys + min_size(i, n - LANES));
        nans |= vec_is_nan(map, v);
        minus_zeros |= vec_is_minus_zero(v);
        subnormals |= vec_is_subnormal(map, v);
        negatives |= v;
    }
    const bool are_ordinary = NARROW_IS_QUICKER && !vec_top_bits(nans | subnormals);
    if (vec_top_bits(nans | minus_zeros))
        sort_matrix_with_ties(keys, n, order, vec_top_bits(minus_zeros), vec_top_bits(nans),
                              are_ordinary);
    else if (NARROW_IS_QUICKER || vec_top_bits(negatives) || is_descending(map))
        sort_floats_but_ties(keys, n, map, are_ordinary);
    else
        sort_integer_matrix(keys, n, 0);
}

/* For more than LANES keys. */
ALWAYS_INLINE bool try_few_presorted(stored_word *keys, size_t n, codec map, bool is_float)
{
    unsigned falls = falls_after(keys, map, is_float);
    if (falls == 0)
        return scan_rising_codes(keys, 1, n, map, is_float) == n;
    if (falls != ALL_LANES || scan_rising_codes(keys, 1, n, opposite(map), is_float) < n ||
        has_unusual_keys(keys, n, map))
        return false;
    swap_mirrored(keys, keys + n, n / 2);
    return true;
}

/* For LANES to NETWORK_KEYS keys. */
ALWAYS_INLINE void sort_one_matrix(stored_word *keys, size_t n, const shoal_order *order)
{
    const codec integers = {.flip = (word)order->flip};
    if (!order->infinity) {
        if (n == LANES || !try_few_presorted(keys, n, integers, false))
            sort_integer_matrix(keys, n, integers.flip);
    } else if (n == LANES || !try_few_presorted(keys, n, make_codec(order), true)) {
        sort_matrix_of_floats(keys, n, order);
    }
}

#endif
