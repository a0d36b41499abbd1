/* Sorting up to one network of keys, where every nanosecond before the network shows. */
#ifndef SHOAL_SORT_WORDS_FEW_H
#define SHOAL_SORT_WORDS_FEW_H

#include "sort/words/network.h"
#include "sort/words/scan.h"

/* Sorts as usual, and then writes the zeros and the NaNs again, in their input order. */
NEVER_INLINE void sort_matrix_with_ties(stored_word *keys, size_t n, const shoal_order *order)
{
    const codec map = make_codec(order);
    /* With room before each list, a vector can be read for any position among the keys. */
    word lists[4 * NETWORK_KEYS + LANES];
    word *zeros = lists + NETWORK_KEYS;
    word *nans = zeros + 2 * NETWORK_KEYS;
    size_t zero_count = 0, nan_count = 0, before_zeros = 0;
    for (size_t i = 0; i < n; i += LANES) {
        size_t start = min_size(i, n - LANES);
        unsigned unseen = ~0U << (i - start);
        vec v = vec_load(keys + start);
        vec is_before = vec_greater(vec_splat(zero_code(map)), vec_encode(map, v, true));
        before_zeros += count_lanes(vec_top_bits(is_before) & unseen);
        zero_count = append_lanes(zeros, zero_count, v, vec_top_bits(vec_is_zero(v)) & unseen);
        nan_count = append_lanes(nans, nan_count, v, vec_top_bits(vec_is_nan(map, v)) & unseen);
    }
    sort_float_matrix(keys, n, map.flip, map.offset);

    zeros -= before_zeros;
    nans -= order->nan_rank ? n - nan_count : 0;
    for (size_t i = 0; i < n; i += LANES) {
        size_t start = min_size(i, n - LANES);
        vec v = vec_load(keys + start);
        v = vec_select(vec_is_zero(v), vec_load(zeros + start), v);
        vec_store(keys + start,
                  vec_select(vec_sign(vec_is_nan(map, v)), vec_load(nans + start), v));
    }
}

/* For LANES to NETWORK_KEYS keys. */
ALWAYS_INLINE void sort_one_matrix(stored_word *keys, size_t n, const shoal_order *order)
{
    if (!order->infinity) {
        const codec map = {.flip = (word)order->flip};
        if (n == LANES || scan_rising_codes(keys, 1, n, map, false) < n)
            sort_integer_matrix(keys, n, map.flip);
        return;
    }
    const codec map = make_codec(order);
    if (n > LANES && scan_rising_codes(keys, 1, n, map, true) == n)
        return;
    if (has_unusual_keys(keys, n, map))
        sort_matrix_with_ties(keys, n, order);
    else
        sort_float_matrix(keys, n, map.flip, map.offset);
}

#endif
