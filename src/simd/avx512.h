/* The vocabulary of simd.h on AVX-512 F, BW and DQ. */
#ifndef SHOAL_SIMD_AVX512_H
#define SHOAL_SIMD_AVX512_H

#ifndef EMULATED_INTRINSICS
#include <immintrin.h>
#endif

#define VECTOR_BYTES 64
#include "simd/vector_types.h"

#if WORD_BITS == 32
typedef uint16_t lane_bits;
#define FOR_WORDS(intrinsic) _mm512_##intrinsic##_epi32
#define FOR_UNSIGNED_WORDS(intrinsic) _mm512_##intrinsic##_epu32
#define words_top_bits _mm512_movepi32_mask
#define LANE_NUMBERS ((vec){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15})
#else
typedef uint8_t lane_bits;
#define FOR_WORDS(intrinsic) _mm512_##intrinsic##_epi64
#define FOR_UNSIGNED_WORDS(intrinsic) _mm512_##intrinsic##_epu64
#define words_top_bits _mm512_movepi64_mask
#define LANE_NUMBERS ((vec){0, 1, 2, 3, 4, 5, 6, 7})
#endif

static inline void simd_prepare(void)
{
}

ALWAYS_INLINE vec vec_greater(vec a, vec b)
{
    return (vec)(a > b);
}

ALWAYS_INLINE unsigned vec_top_bits(vec v)
{
    return words_top_bits((__m512i)v);
}

ALWAYS_INLINE vec vec_min32(vec a, vec b)
{
    return (vec)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

ALWAYS_INLINE vec vec_max32(vec a, vec b)
{
    return (vec)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

ALWAYS_INLINE vec vec_min(vec a, vec b)
{
    return (vec)FOR_UNSIGNED_WORDS(min)((__m512i)a, (__m512i)b);
}

ALWAYS_INLINE vec vec_max(vec a, vec b)
{
    return (vec)FOR_UNSIGNED_WORDS(max)((__m512i)a, (__m512i)b);
}

ALWAYS_INLINE vec vec_multiply32(vec a, vec b)
{
    return WORD_BITS == 32 ? a * b : (vec)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

/* In registers, because compressing to memory is microcoded on Zen 4. */
ALWAYS_INLINE vec vec_partition(vec v, unsigned bits)
{
    unsigned clear = LANES - (unsigned)__builtin_popcount(bits);
    __m512i first = FOR_WORDS(maskz_compress)((lane_bits)~bits, (__m512i)v);
    __m512i others = FOR_WORDS(maskz_compress)((lane_bits)bits, (__m512i)v);
    return (vec)FOR_WORDS(mask_permutexvar)(first, (lane_bits)(~0U << clear),
                                            (__m512i)(LANE_NUMBERS - clear), others);
}

ALWAYS_INLINE vec vec_swap_lanes(vec v, size_t pattern)
{
    vec sources = LANE_NUMBERS ^ (word)pattern;
    if (pattern >= PACK_LANES)
        return (vec)FOR_WORDS(permutexvar)((__m512i)sources, (__m512i)v);
    /* Within packs, a shuffle of bytes has a third of the latency. */
    const word each_byte = WORD_MAX / UINT8_MAX;
    const word byte_numbers = (word)0x0706050403020100;
    vec bytes = sources % PACK_LANES * (word)(sizeof(word) * each_byte) + byte_numbers;
    return (vec)_mm512_shuffle_epi8((__m512i)v, (__m512i)bytes);
}

ALWAYS_INLINE vec vec_blend_lanes(vec a, vec b, size_t bit)
{
    unsigned chosen = bit == 1 ? 0xAAAA : bit == 2 ? 0xCCCC : bit == 4 ? 0xF0F0 : 0xFF00;
    return (vec)FOR_WORDS(mask_blend)((lane_bits)chosen, (__m512i)a, (__m512i)b);
}

ALWAYS_INLINE void vec_zip_packs(vec *a, vec *b)
{
    __m512i x = (__m512i)*a, y = (__m512i)*b;
    *a = (vec)_mm512_permutex2var_epi64(x, _mm512_set_epi64(11, 10, 3, 2, 9, 8, 1, 0), y);
    *b = (vec)_mm512_permutex2var_epi64(x, _mm512_set_epi64(15, 14, 7, 6, 13, 12, 5, 4), y);
}

ALWAYS_INLINE void vec_zip_in_packs(vec *a, vec *b)
{
    vec low = (vec)FOR_WORDS(unpacklo)((__m512i)*a, (__m512i)*b);
    *b = (vec)FOR_WORDS(unpackhi)((__m512i)*a, (__m512i)*b);
    *a = low;
}

ALWAYS_INLINE void vec_store_pack(stored_word *to, vec v, size_t pack)
{
    __m512i x = (__m512i)v;
    _mm_storeu_si128((void *)to, pack == 0   ? _mm512_castsi512_si128(x)
                                 : pack == 1 ? _mm512_extracti32x4_epi32(x, 1)
                                 : pack == 2 ? _mm512_extracti32x4_epi32(x, 2)
                                             : _mm512_extracti32x4_epi32(x, 3));
}

/* Counts stay bytes: a comparison gives one bit for each, whatever their width. */
ALWAYS_INLINE vec vec_load_counts(const uint8_t *counts)
{
    __m128i bytes = _mm_setzero_si128();
    memcpy(&bytes, counts, LANES);
    return (vec)_mm512_broadcast_i32x4(bytes);
}

ALWAYS_INLINE vec vec_counts_above(vec counts, size_t k)
{
    uint64_t above = _mm512_cmpgt_epi8_mask((__m512i)counts, _mm512_set1_epi8((char)k));
    return (vec)FOR_WORDS(movm)((lane_bits)above);
}

#include "simd/native_network.h"

#endif
