/* Which bucket a key belongs in: its cell is worked out, and a table gives the cell's bucket.
 *
 * Most classifiers cut a range into equal cells, and keys outside it join the cell at its nearer
 * end. For floats that is the range of magnitudes, and each has a cell for either sign. */
#ifndef SHOAL_SORT_WORDS_CLASSIFY_H
#define SHOAL_SORT_WORDS_CLASSIFY_H

#include "base/arithmetic.h"
#include "sort/words/bounds.h"

typedef enum classifier_kind {
    BY_INTEGER_CELL,
    BY_FLOAT_CELL, /* those of zero, then those of the range, then those of NaN */
    BY_SPLITTERS   /* a binary search among codes: slower, but suits any keys */
} classifier_kind;

enum { CELL_SIGNS = 2, CLASSIFY_CHUNK = 128, SEARCH_BATCH = 8 };

typedef struct classifier {
    classifier_kind kind;
    codec map;
    bounds range; /* of an integer's codes, or of a float's magnitudes */
    unsigned shift;
    unsigned search_levels;
    const word *splitters; /* a search tree in breadth-first order, from index 1 */
    const uint16_t *buckets;
} classifier;

ALWAYS_INLINE vec vec_clamp(vec v, bounds range)
{
    const vec low = vec_splat(range.low), high = vec_splat(range.high);
    if (WORD_BITS == 32)
        return vec_min32(vec_max32(v, low), high);
    return vec_select(vec_greater(low, v), low, vec_select(vec_greater(v, high), high, v));
}

ALWAYS_INLINE vec step_in_range(classifier by, vec v)
{
    return (vec_clamp(v, by.range) - by.range.low) >> by.shift;
}

ALWAYS_INLINE vec float_cells(classifier by, vec keys)
{
    vec step = step_in_range(by, keys & MAGNITUDE_MASK) + 1 + vec_is_zero(keys) +
               (vec_is_nan(by.map, keys) >> (WORD_BITS - 1));
    return step * CELL_SIGNS + (keys >> (WORD_BITS - 1));
}

static inline size_t count_steps(const classifier *by)
{
    return (size_t)((by->range.high - by->range.low) >> by->shift) + 1;
}

static inline size_t count_cells(const classifier *by)
{
    return by->kind == BY_FLOAT_CELL ? (count_steps(by) + 2) * CELL_SIGNS : count_steps(by);
}

/* Where a cell comes in sorted order: below count_cells. Cells of equal keys share a place. */
static inline size_t place_of_cell(const classifier *by, bool nan_first, size_t cell)
{
    if (by->kind != BY_FLOAT_CELL)
        return cell;
    const size_t zero_place = count_steps(by) + 1, step = cell / CELL_SIGNS;
    const bool is_early =
        step == zero_place ? nan_first : cell % CELL_SIGNS != is_descending(by->map);
    return is_early ? zero_place - step : zero_place + step;
}

/* Searching for several keys at once hides the latency of each. */
ALWAYS_INLINE void search_splitters(classifier by, const stored_word *keys, word *leaves)
{
    word codes[SEARCH_BATCH];
    size_t nodes[SEARCH_BATCH];
    UNROLLED
    for (size_t i = 0; i < SEARCH_BATCH; i++) {
        codes[i] = encode(by.map, keys[i]);
        nodes[i] = 1;
    }
    for (unsigned level = 0; level < by.search_levels; level++) {
        UNROLLED
        for (size_t i = 0; i < SEARCH_BATCH; i++) {
            nodes[i] = 2 * nodes[i] + (codes[i] > by.splitters[nodes[i]]);
            SETTLE(nodes[i]);
        }
    }
    UNROLLED
    for (size_t i = 0; i < SEARCH_BATCH; i++)
        leaves[i] = (word)nodes[i];
}

/* For up to CLASSIFY_CHUNK keys; `cells` has room for that many. */
NEVER_INLINE void find_cells(const classifier *given, const stored_word *keys, size_t count,
                             word *restrict cells)
{
    const classifier by = *given;
    word padded[CLASSIFY_CHUNK];
    if (UNLIKELY(count < CLASSIFY_CHUNK))
        keys = memcpy(memset(padded, 0, sizeof padded), keys, count * sizeof(word));
    if (by.kind == BY_INTEGER_CELL)
        for (size_t i = 0; i < CLASSIFY_CHUNK; i += LANES)
            vec_store(cells + i, step_in_range(by, vec_encode(by.map, vec_load(keys + i), false)));
    else if (by.kind == BY_FLOAT_CELL)
        for (size_t i = 0; i < CLASSIFY_CHUNK; i += LANES)
            vec_store(cells + i, float_cells(by, vec_load(keys + i)));
    else
        for (size_t i = 0; i < CLASSIFY_CHUNK; i += SEARCH_BATCH)
            search_splitters(by, keys + i, cells + i);
}

#endif
