/* Keys of which one value makes up a large share, such as the zeros of sparse data. One pass drops
 * its copies, and they are written again once the other keys are sorted. */
#ifndef SHOAL_SORT_WORDS_HEAVY_H
#define SHOAL_SORT_WORDS_HEAVY_H

#include "base/memory.h"
#include "sort/keys.h"
#include "sort/words/codec.h"

/* Moves the other keys to the front, in their order, and returns their number. */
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
            kept = append_lanes(keys, kept, v[row],
                                ALL_LANES ^ vec_top_bits(vec_equal(v[row], vec_splat(heavy))));
    }
    for (; i < n; i++) {
        word key = keys[kept] = keys[i];
        kept += key != heavy;
    }
    return kept;
}

/* The `kept` keys at the front are sorted, and none equals `heavy`. */
static void restore_copies(stored_word *keys, size_t kept, size_t n, word heavy, shoal_order order)
{
    size_t first = keys_before(keys, kept, sizeof(word), order, shoal_rank(order, heavy), false);
    const size_t end = first + (n - kept);
    memmove(keys + end, keys + first, (kept - first) * sizeof(word));
    for (; first + LANES <= end; first += LANES)
        vec_store(keys + first, vec_splat(heavy));
    for (; first < end; first++)
        keys[first] = heavy;
}

#endif
