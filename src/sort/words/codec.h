/* Keys to codes and back. A code is an unsigned word; unlike a rank it keeps every bit of the key,
 * so the two zeros get neighbouring codes, and the NaNs a run of codes at their end of the order.
 * Sorting codes is therefore right except for the order within those two groups of ties. */
#ifndef SHOAL_SORT_WORDS_CODEC_H
#define SHOAL_SORT_WORDS_CODEC_H

#include "portable/order.h"
#include "simd/simd.h"

#define MAGNITUDE_MASK (WORD_TOP_BIT - 1)

typedef struct codec {
    word infinity; /* 0 for integers */
    word flip;
    word offset; /* wraps the NaNs at one end round to the other */
} codec;

/* For keys that are codes already. */
#define PLAIN_CODEC ((codec){0, 0, 0})

static inline codec make_codec(const shoal_order *order)
{
    word nans_of_one_sign = order->infinity ? MAGNITUDE_MASK - (word)order->infinity : 0;
    return (codec){(word)order->infinity, (word)order->flip,
                   order->nan_rank ? 0 - nans_of_one_sign : nans_of_one_sign};
}

static inline bool is_descending(codec map)
{
    return map.flip & 1;
}

/* Gives every code's complement. */
static inline codec opposite(codec map)
{
    return (codec){map.infinity, ~map.flip, 0 - map.offset};
}

/* The lower of the two codes for zero. */
static inline word zero_code(codec map)
{
    return MAGNITUDE_MASK + map.offset;
}

/* Its own inverse: negative floats fall as their bits rise. */
static inline word invert_negative(word bits)
{
    return bits ^ ((0 - (bits >> (WORD_BITS - 1))) >> 1);
}

static inline word encode(codec map, word key)
{
    return ((map.infinity ? invert_negative(key) : key) ^ map.flip) + map.offset;
}

static inline word decode(codec map, word code)
{
    word bits = (code - map.offset) ^ map.flip;
    return map.infinity ? invert_negative(bits) : bits;
}

/* `is_float` is a constant where speed matters. */
ALWAYS_INLINE vec vec_encode(codec map, vec keys, bool is_float)
{
    return is_float ? (keys ^ (vec_sign(keys) >> 1) ^ map.flip) + map.offset : keys ^ map.flip;
}

ALWAYS_INLINE vec vec_decode(codec map, vec codes, bool is_float)
{
    if (!is_float)
        return codes ^ map.flip;
    vec bits = (codes - map.offset) ^ map.flip;
    return bits ^ (vec_sign(bits) >> 1);
}

/* The least code of the keys that are equal to this one, and the greatest. */
static inline word first_equal_code(codec map, word key)
{
    word magnitude = key & MAGNITUDE_MASK;
    if (!map.infinity || (magnitude != 0 && magnitude <= map.infinity))
        return encode(map, key);
    if (magnitude == 0)
        return zero_code(map);
    return encode(map, key) < zero_code(map) ? 0 : zero_code(map) + map.infinity + 2;
}

static inline word last_equal_code(codec map, word key)
{
    return ~first_equal_code(opposite(map), key);
}

/* A float NaN or -0.0. Without those, no ties differ. */
static inline bool is_unusual(codec map, word key)
{
    return (key & MAGNITUDE_MASK) > map.infinity || key == WORD_TOP_BIT;
}

/* These four set the top bit in the lanes of float keys that they name. */
ALWAYS_INLINE vec vec_is_zero(vec keys)
{
    return vec_equal(keys & MAGNITUDE_MASK, vec_splat(0));
}

ALWAYS_INLINE vec vec_is_nan(codec map, vec keys)
{
    return map.infinity - (keys & MAGNITUDE_MASK);
}

ALWAYS_INLINE vec vec_is_minus_zero(vec keys)
{
    return vec_equal(keys, vec_splat(WORD_TOP_BIT));
}

ALWAYS_INLINE vec vec_is_unusual(codec map, vec keys)
{
    return vec_is_nan(map, keys) | vec_is_minus_zero(keys);
}

/* For at least LANES keys. */
static inline bool has_unusual_keys(const stored_word *keys, size_t n, codec map)
{
    if (!map.infinity)
        return false;
    for (size_t i = 0; i + LANES < n; i += LANES)
        if (vec_top_bits(vec_is_unusual(map, vec_load(keys + i))))
            return true;
    return vec_top_bits(vec_is_unusual(map, vec_load(keys + n - LANES)));
}

ALWAYS_INLINE void decode_vectors(stored_word *codes, size_t n, codec map, bool is_float)
{
    /* The last vector overlaps the one before it, so it is read first. */
    vec last = vec_load(codes + n - LANES);
    for (size_t i = 0; i + LANES < n; i += LANES)
        vec_store(codes + i, vec_decode(map, vec_load(codes + i), is_float));
    vec_store(codes + n - LANES, vec_decode(map, last, is_float));
}

/* For at least LANES codes. */
static void decode_all(stored_word *codes, size_t n, codec map)
{
    if (map.infinity)
        decode_vectors(codes, n, map, true);
    else if (map.flip)
        decode_vectors(codes, n, map, false);
}

#endif
