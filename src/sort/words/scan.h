/* Finding where keys stop being in order. */
#ifndef SHOAL_SORT_WORDS_SCAN_H
#define SHOAL_SORT_WORDS_SCAN_H

#include "base/memory.h"
#include "sort/keys.h"
#include "sort/words/codec.h"

enum { SCAN_KEYS = 16 * LANES, EQUAL_SCAN_KEYS = 8 * LANES };

/* A bit for each of the LANES keys from `keys` whose code is above the next one's. */
ALWAYS_INLINE unsigned falls_after(const stored_word *keys, codec map, bool is_float)
{
    return vec_top_bits(vec_greater(vec_encode(map, vec_load(keys), is_float),
                                    vec_encode(map, vec_load(keys + 1), is_float)));
}

/* The first position in [first, end) whose code is below its predecessor's, or `end`. There are at
 * least LANES of them. */
ALWAYS_INLINE size_t scan_rising_codes(const stored_word *keys, size_t first, size_t end, codec map,
                                       bool is_float)
{
    for (; first + LANES < end; first += LANES) {
        unsigned falls = falls_after(keys + first - 1, map, is_float);
        if (falls)
            return first + (size_t)__builtin_ctz(falls);
    }
    unsigned falls = falls_after(keys + end - LANES - 1, map, is_float);
    return falls ? end - LANES + (size_t)__builtin_ctz(falls) : end;
}

/* A quicker test of the SCAN_KEYS keys after keys[0], which may miss that their codes rise. Keys of
 * one sign are monotone just when their bits are, and then their ends tell the direction. */
ALWAYS_INLINE bool plainly_rise(const stored_word *keys, codec map)
{
    word first = keys[0];
    word last = keys[SCAN_KEYS];
    const stored_word *lower = keys + (first > last);
    const stored_word *higher = keys + (first <= last);
    vec trouble = vec_splat(first ^ last);
    UNROLLED
    for (size_t i = 0; i < SCAN_KEYS; i += LANES) {
        if (i * sizeof(word) % CACHE_LINE == 0)
            prefetch_past(keys + i, SCAN_AHEAD_BYTES);
        vec high = vec_load(higher + i);
        trouble |= (high - vec_load(lower + i)) | (high ^ first);
    }
    return !vec_top_bits(trouble) && encode(map, first) <= encode(map, last) &&
           (!map.infinity ||
            ((first & MAGNITUDE_MASK) > map.infinity) == ((last & MAGNITUDE_MASK) > map.infinity));
}

ALWAYS_INLINE bool all_equal_to(const stored_word *keys, size_t count, word key)
{
    vec differences = vec_splat(0);
    UNROLLED
    for (size_t i = 0; i < count; i += LANES)
        differences |= vec_load(keys + i) ^ key;
    return vec_top_bits(vec_equal(differences, vec_splat(0))) == ALL_LANES;
}

/* Whether at least EQUAL_SCAN_KEYS keys have the same bits. */
static bool are_identical(const stored_word *keys, size_t n)
{
    const word key = keys[0];
    if (keys[n - 1] != key || !all_equal_to(keys, LANES, key))
        return false;
    /* Loads that straddle cache lines would halve the speed. */
    size_t i = (0 - (uintptr_t)keys) % sizeof(vec) / sizeof(word);
    for (; i + EQUAL_SCAN_KEYS < n; i += EQUAL_SCAN_KEYS)
        if (!all_equal_to(keys + i, EQUAL_SCAN_KEYS, key))
            return false;
    return all_equal_to(keys + n - EQUAL_SCAN_KEYS, EQUAL_SCAN_KEYS, key);
}

/* As scan_rising_codes, for any number of keys. */
static size_t end_of_rising_codes(const stored_word *keys, size_t first, size_t end, codec map)
{
    while (end - first >= LANES) {
        size_t stop = min_size(first + SCAN_KEYS, end);
        if (stop - first < SCAN_KEYS || !plainly_rise(keys + first - 1, map)) {
            size_t found = map.infinity ? scan_rising_codes(keys, first, stop, map, true)
                                        : scan_rising_codes(keys, first, stop, map, false);
            if (found < stop)
                return found;
        }
        first = stop;
    }
    while (first < end && encode(map, keys[first - 1]) <= encode(map, keys[first]))
        first++;
    return first;
}

static size_t find_first_descent(const void *keys, size_t first, size_t end,
                                 const shoal_order *order)
{
    const stored_word *words = keys;
    if (end - first >= EQUAL_SCAN_KEYS && are_identical(words + first - 1, end - first + 1))
        return end;
    const codec map = make_codec(order);
    while ((first = end_of_rising_codes(words, first, end, map)) < end) {
        /* Among zeros and among NaNs, codes may fall while the keys are in order. */
        size_t stop = min_size(first + SCAN_KEYS, end);
        first = first_descent(keys, first, stop, sizeof(word), *order);
        if (first < stop)
            break;
    }
    return first;
}

#endif
