/* The vocabulary of simd.h on AVX2. Masked loads and stores, gathers and pext are left out: each
 * takes tens of cycles on some AMD processors. */
#ifndef SHOAL_SIMD_AVX2_H
#define SHOAL_SIMD_AVX2_H

#include <immintrin.h>

#define VECTOR_BYTES 32
#include "simd/vector_types.h"

static vec partition_shuffles[1 << LANES];

static inline void simd_prepare(void)
{
    fill_partition_shuffles(partition_shuffles, sizeof(uint32_t));
}

ALWAYS_INLINE vec vec_greater(vec a, vec b)
{
    return (vec)((signed_vec)(a ^ WORD_TOP_BIT) > (signed_vec)(b ^ WORD_TOP_BIT));
}

ALWAYS_INLINE unsigned vec_top_bits(vec v)
{
    return (unsigned)(WORD_BITS == 32 ? _mm256_movemask_ps((__m256)v)
                                      : _mm256_movemask_pd((__m256d)v));
}

ALWAYS_INLINE vec vec_min32(vec a, vec b)
{
    return (vec)_mm256_min_epu32((__m256i)a, (__m256i)b);
}

ALWAYS_INLINE vec vec_max32(vec a, vec b)
{
    return (vec)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

ALWAYS_INLINE vec vec_multiply32(vec a, vec b)
{
    return WORD_BITS == 32 ? a * b : (vec)_mm256_mul_epu32((__m256i)a, (__m256i)b);
}

ALWAYS_INLINE vec vec_partition(vec v, unsigned bits)
{
    return (vec)_mm256_permutevar8x32_epi32((__m256i)v, (__m256i)partition_shuffles[bits]);
}

ALWAYS_INLINE vec vec_swap_lanes(vec v, size_t pattern)
{
    __m256i x = (__m256i)v;
    switch (pattern * sizeof(word)) { /* the same pattern over byte addresses */
    case 4: return (vec)_mm256_shuffle_epi32(x, _MM_SHUFFLE(2, 3, 0, 1));
    case 8: return (vec)_mm256_shuffle_epi32(x, _MM_SHUFFLE(1, 0, 3, 2));
    case 12: return (vec)_mm256_shuffle_epi32(x, _MM_SHUFFLE(0, 1, 2, 3));
    case 16: return (vec)_mm256_permute4x64_epi64(x, _MM_SHUFFLE(1, 0, 3, 2));
    case 24: return (vec)_mm256_permute4x64_epi64(x, _MM_SHUFFLE(0, 1, 2, 3));
    default: return (vec)_mm256_permutevar8x32_epi32(x, _mm256_setr_epi32(7, 6, 5, 4, 3, 2, 1, 0));
    }
}

ALWAYS_INLINE vec vec_blend_lanes(vec a, vec b, size_t bit)
{
    switch (bit * sizeof(word)) {
    case 4: return (vec)_mm256_blend_ps((__m256)a, (__m256)b, 0xAA);
    case 8: return (vec)_mm256_blend_ps((__m256)a, (__m256)b, 0xCC);
    default: return (vec)_mm256_blend_ps((__m256)a, (__m256)b, 0xF0);
    }
}

ALWAYS_INLINE void vec_store_pack(stored_word *to, vec v, size_t pack)
{
    __m256i x = (__m256i)v;
    _mm_storeu_si128((void *)to, pack ? _mm256_extracti128_si256(x, 1) : _mm256_castsi256_si128(x));
}

/* Counts fill both halves of a 64-bit lane, since the 32-bit comparison is the quicker one. */
ALWAYS_INLINE vec vec_load_counts(const uint8_t *counts)
{
    uint64_t bytes = 0;
    memcpy(&bytes, counts, LANES);
    __m128i x = _mm_cvtsi64_si128((long long)bytes);
    return (vec)_mm256_cvtepu8_epi32(WORD_BITS == 32 ? x : _mm_unpacklo_epi8(x, x));
}

ALWAYS_INLINE vec vec_counts_above(vec counts, size_t k)
{
    return (vec)_mm256_cmpgt_epi32((__m256i)counts, _mm256_set1_epi32((int)k));
}

ALWAYS_INLINE void vec_zip_packs(vec *a, vec *b)
{
    __m256i x = (__m256i)*a, y = (__m256i)*b;
    *a = (vec)_mm256_inserti128_si256(x, _mm256_castsi256_si128(y), 1);
    *b = (vec)_mm256_permute2x128_si256(x, y, 0x31);
}

ALWAYS_INLINE void vec_zip_in_packs(vec *a, vec *b)
{
    __m256i x = (__m256i)*a, y = (__m256i)*b;
    *a = (vec)(WORD_BITS == 32 ? _mm256_unpacklo_epi32(x, y) : _mm256_unpacklo_epi64(x, y));
    *b = (vec)(WORD_BITS == 32 ? _mm256_unpackhi_epi32(x, y) : _mm256_unpackhi_epi64(x, y));
}

#if WORD_BITS == 32

#define vec_min vec_min32
#define vec_max vec_max32
#include "simd/native_network.h"

#else

/* AVX2 has no 64-bit integer minimum, so narrow words become negative normal doubles, rising from
 * -DBL_MAX, and padding is +0.0. Comparing those raises no exception and heeds no mode. Other
 * words become signed integers. */
#define LOWEST_DOUBLE ((word)0xFFEFFFFFFFFFFFFF)
#define NEGATIVE_NORMAL_NEAREST_ZERO ((word)0x8010000000000000)
#define NARROW_RANGE (LOWEST_DOUBLE - NEGATIVE_NORMAL_NEAREST_ZERO)
#define NARROW_IS_QUICKER true

ALWAYS_INLINE vec vec_to_network(vec v, word base, bool narrow)
{
    return narrow ? (LOWEST_DOUBLE + base) - v : v ^ WORD_TOP_BIT;
}

ALWAYS_INLINE vec vec_from_network(vec v, word base, bool narrow)
{
    return vec_to_network(v, base, narrow);
}

ALWAYS_INLINE vec vec_pad(vec v, vec keep, bool narrow)
{
    return narrow ? v & keep : (v & keep) | (~keep >> 1);
}

ALWAYS_INLINE void vec_order(vec *a, vec *b, bool narrow)
{
    if (narrow) {
        vec low = (vec)_mm256_min_pd((__m256d)*a, (__m256d)*b);
        *b = (vec)_mm256_max_pd((__m256d)*a, (__m256d)*b);
        *a = low;
    } else {
        __m256d swap = (__m256d)((signed_vec)*a > (signed_vec)*b);
        vec low = (vec)_mm256_blendv_pd((__m256d)*a, (__m256d)*b, swap);
        *b = (vec)_mm256_blendv_pd((__m256d)*b, (__m256d)*a, swap);
        *a = low;
    }
}

#endif
#endif
