/* Keys of which one value makes up a large share, such as the zeros of sparse data. One pass drops
 * its copies, and they are written again once the other keys are sorted. */
#ifndef SHOAL_SORT_WORDS_HEAVY_H
#define SHOAL_SORT_WORDS_HEAVY_H

#include "base/memory.h"
#include "sort/keys.h"
#include "sort/words/codec.h"

/* A zero or a NaN may have equals with other bits, among which it has to keep its place. */
static inline bool can_drop_copies(const stored_word *keys, size_t n, word heavy, codec map)
{
    return first_equal_code(map, heavy) == last_equal_code(map, heavy) ||
           !(is_unusual(map, heavy) || has_unusual_keys(keys, n, map));
}

/* Moves the other keys to the front, in their order, and returns their number. The copies end up
 * behind them, which saves writing most of them again. */
NEVER_INLINE size_t drop_copies(stored_word *keys, size_t n, word heavy)
{
    enum { STEP_VECTORS = 4, STEP = STEP_VECTORS * LANES };
    size_t kept = 0, i = 0;
    for (; i + STEP <= n; i += STEP) {
        vec v[STEP_VECTORS];
        UNROLLED
        for (size_t row = 0; row < STEP_VECTORS; row++) {
            prefetch_past(keys + i + row * LANES, SCAN_AHEAD_BYTES);
            v[row] = vec_load(keys + i + row * LANES);
        }
        UNROLLED
        for (size_t row = 0; row < STEP_VECTORS; row++)
            vec_store(keys + i + row * LANES, vec_splat(heavy));
        UNROLLED
        for (size_t row = 0; row < STEP_VECTORS; row++)
            kept = append_lanes(keys, kept, v[row],
                                ALL_LANES ^ vec_top_bits(vec_equal(v[row], vec_splat(heavy))));
    }
    for (; i < n; i++) {
        word key = keys[i];
        keys[i] = heavy;
        keys[kept] = key;
        kept += key != heavy;
    }
    return kept;
}

/* The `kept` keys at the front are sorted, and none equals `heavy`. */
static void restore_copies(stored_word *keys, size_t kept, size_t n, word heavy, shoal_order order)
{
    size_t first = keys_before(keys, kept, sizeof(word), order, shoal_rank(order, heavy), false);
    const size_t copies = n - kept, end = min_size(first + copies, kept);
    memmove(keys + first + copies, keys + first, (kept - first) * sizeof(word));
    for (; first + LANES <= end; first += LANES)
        vec_store(keys + first, vec_splat(heavy));
    for (; first < end; first++)
        keys[first] = heavy;
}

#endif
