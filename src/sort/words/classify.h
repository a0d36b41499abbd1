/* Which bucket a key belongs in. Keys are classified as they are, without encoding.
 *
 * Most classifiers cut a range into equal cells, and look the cell's bucket up in a table. For
 * floats that is the range of magnitudes, and each has a cell for either sign. */
#ifndef SHOAL_SORT_WORDS_CLASSIFY_H
#define SHOAL_SORT_WORDS_CLASSIFY_H

#include "base/arithmetic.h"
#include "sort/words/codec.h"

typedef enum classifier_kind {
    BY_INTEGER_CELL,
    BY_FLOAT_CELL,
    BY_FLOAT_CELL_OR_TIE, /* the same with no branch, for when zeros and NaNs are common */
    BY_SPLITTERS          /* a binary search among codes: slower, but suits any keys */
} classifier_kind;

/* Float cells: those of zero, then those of the range, then those of NaN. */
enum { CELL_SIGNS = 2 };

typedef struct classifier {
    classifier_kind kind;
    codec map;
    word low;        /* of the range: an integer key, or a float's magnitude times two */
    word span;       /* the range's highest offset from `low` */
    word room_above; /* the offset of the greatest integer */
    unsigned shift;
    unsigned search_levels;
    const word *splitters; /* a search tree in breadth-first order, from index 1 */
    const uint16_t *buckets;
} classifier;

static inline word sign_of(word key)
{
    return key >> (WORD_BITS - 1);
}

/* Keys outside the range join the cell at its nearer end. */
ALWAYS_INLINE size_t integer_cell(const classifier *by, word key)
{
    word offset = key - by->low;
    if (UNLIKELY(offset > by->span))
        offset = offset > by->room_above ? 0 : by->span;
    return offset >> by->shift;
}

ALWAYS_INLINE size_t float_cell_or_tie(const classifier *by, word key)
{
    word twice = key << 1;
    word offset = (twice < by->low ? by->low : twice) - by->low;
    size_t step = (offset < by->span ? offset : by->span) >> by->shift;
    step += (size_t)(twice != 0) + (twice > by->map.infinity << 1);
    return step * CELL_SIGNS + sign_of(key);
}

/* The range never holds zero or a NaN. */
ALWAYS_INLINE size_t float_bucket(const classifier *by, word key)
{
    word offset = (word)(key << 1) - by->low;
    if (UNLIKELY(offset > by->span)) {
        SETTLE(key); /* or the common case pays for keeping the steps so far */
        return by->buckets[float_cell_or_tie(by, key)];
    }
    size_t cell = (offset >> by->shift) * CELL_SIGNS + sign_of(key);
    SETTLE(cell);
    return by->buckets[CELL_SIGNS + cell];
}

enum { CLASSIFY_BATCH = 8 };

/* Searching for several keys at once hides the latency of each. */
ALWAYS_INLINE void search_splitters(const classifier *by, const stored_word *keys, size_t *nodes,
                                    size_t count)
{
    word codes[CLASSIFY_BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        codes[i] = encode(by->map, keys[i]);
        nodes[i] = 1;
    }
    for (unsigned level = 0; level < by->search_levels; level++) {
        UNROLLED
        for (size_t i = 0; i < count; i++)
            nodes[i] = 2 * nodes[i] + (codes[i] > by->splitters[nodes[i]]);
    }
}

/* `kind` is the classifier's own, as a constant; `count` is a constant up to CLASSIFY_BATCH. */
ALWAYS_INLINE void find_buckets(const classifier *by, classifier_kind kind, const stored_word *keys,
                                size_t *buckets, size_t count)
{
    if (kind == BY_SPLITTERS)
        search_splitters(by, keys, buckets, count);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        buckets[i] = kind == BY_INTEGER_CELL        ? by->buckets[integer_cell(by, keys[i])]
                     : kind == BY_FLOAT_CELL        ? float_bucket(by, keys[i])
                     : kind == BY_FLOAT_CELL_OR_TIE ? by->buckets[float_cell_or_tie(by, keys[i])]
                                                    : by->buckets[buckets[i]];
        SETTLE(buckets[i]);
    }
}

#endif
