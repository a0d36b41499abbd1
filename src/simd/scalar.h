/* The vocabulary of simd.h for any processor: a vector of one lane. */
#ifndef SHOAL_SIMD_SCALAR_H
#define SHOAL_SIMD_SCALAR_H

enum { LANES = 1, PACK_LANES = 1 };

typedef word vec;

static inline void simd_prepare(void)
{
}

ALWAYS_INLINE vec vec_splat(word value)
{
    return value;
}

ALWAYS_INLINE vec vec_equal(vec a, vec b)
{
    return 0 - (word)(a == b);
}

ALWAYS_INLINE vec vec_greater(vec a, vec b)
{
    return 0 - (word)(a > b);
}

ALWAYS_INLINE unsigned vec_top_bits(vec v)
{
    return (unsigned)(v >> (WORD_BITS - 1));
}

ALWAYS_INLINE vec vec_sign(vec v)
{
    return 0 - (word)vec_top_bits(v);
}

ALWAYS_INLINE vec vec_min(vec a, vec b)
{
    return a < b ? a : b;
}

ALWAYS_INLINE vec vec_max(vec a, vec b)
{
    return a < b ? b : a;
}

ALWAYS_INLINE vec vec_min32(vec a, vec b)
{
    return vec_min((uint32_t)a, (uint32_t)b);
}

ALWAYS_INLINE vec vec_max32(vec a, vec b)
{
    return vec_max((uint32_t)a, (uint32_t)b);
}

ALWAYS_INLINE vec vec_multiply32(vec a, vec b)
{
    return a * b;
}

ALWAYS_INLINE vec vec_partition(vec v, unsigned bits)
{
    (void)bits;
    return v;
}

ALWAYS_INLINE vec vec_swap_lanes(vec v, size_t pattern)
{
    (void)pattern;
    return v;
}

ALWAYS_INLINE vec vec_blend_lanes(vec a, vec b, size_t bit)
{
    (void)b, (void)bit;
    return a;
}

ALWAYS_INLINE void vec_zip_in_packs(const vec *a, const vec *b)
{
    (void)a, (void)b;
}

ALWAYS_INLINE void vec_zip_packs(const vec *a, const vec *b)
{
    (void)a, (void)b;
}

ALWAYS_INLINE void vec_store_pack(stored_word *to, vec v, size_t pack)
{
    (void)pack;
    *to = v;
}

ALWAYS_INLINE vec vec_load_counts(const uint8_t *counts)
{
    return *counts;
}

ALWAYS_INLINE vec vec_counts_above(vec counts, size_t k)
{
    return vec_greater(counts, (word)k);
}

#include "simd/native_network.h"

#endif
