/* The vocabulary of simd.h on AArch64's NEON. */
#ifndef SHOAL_SIMD_NEON_H
#define SHOAL_SIMD_NEON_H

#include <arm_neon.h>

#define VECTOR_BYTES 16
#include "simd/vector_types.h"

static vec partition_shuffles[1 << LANES];

static inline void simd_prepare(void)
{
    fill_partition_shuffles(partition_shuffles, sizeof(uint8_t));
}

ALWAYS_INLINE vec vec_greater(vec a, vec b)
{
    return (vec)(a > b);
}

ALWAYS_INLINE vec vec_min32(vec a, vec b)
{
    return (vec)vminq_u32((uint32x4_t)a, (uint32x4_t)b);
}

ALWAYS_INLINE vec vec_max32(vec a, vec b)
{
    return (vec)vmaxq_u32((uint32x4_t)a, (uint32x4_t)b);
}

ALWAYS_INLINE vec vec_multiply32(vec a, vec b)
{
    return (vec)((uint32x4_t)a * (uint32x4_t)b);
}

ALWAYS_INLINE vec vec_partition(vec v, unsigned bits)
{
    return (vec)vqtbl1q_u8((uint8x16_t)v, (uint8x16_t)partition_shuffles[bits]);
}

ALWAYS_INLINE vec vec_swap_lanes(vec v, size_t pattern)
{
    size_t byte_pattern = pattern * sizeof(word);
    uint32x4_t x = (uint32x4_t)v;
    if (byte_pattern & 4)
        x = vrev64q_u32(x);
    if (byte_pattern & 8)
        x = vextq_u32(x, x, 2);
    return (vec)x;
}

ALWAYS_INLINE vec select_lanes(vec mask, vec if_set, vec if_clear)
{
    return (vec)vbslq_u8((uint8x16_t)mask, (uint8x16_t)if_set, (uint8x16_t)if_clear);
}

ALWAYS_INLINE vec vec_blend_lanes(vec a, vec b, size_t bit)
{
    const uint32x4_t odd = {0, UINT32_MAX, 0, UINT32_MAX};
    const uint32x4_t upper = {0, 0, UINT32_MAX, UINT32_MAX};
    return select_lanes((vec)(bit * sizeof(word) == 4 ? odd : upper), b, a);
}

ALWAYS_INLINE void vec_zip_packs(const vec *a, const vec *b)
{
    (void)a, (void)b;
}

ALWAYS_INLINE void vec_store_pack(stored_word *to, vec v, size_t pack)
{
    (void)pack;
    memcpy(to, &v, sizeof v);
}

ALWAYS_INLINE vec vec_counts_above(vec counts, size_t k)
{
    return vec_greater(counts, vec_splat((word)k));
}

#if WORD_BITS == 32

#define vec_min vec_min32
#define vec_max vec_max32

ALWAYS_INLINE unsigned vec_top_bits(vec v)
{
    return vaddvq_u32((uint32x4_t)(vec_sign(v) & (vec){1, 2, 4, 8}));
}

ALWAYS_INLINE vec vec_load_counts(const uint8_t *counts)
{
    uint32_t bytes;
    memcpy(&bytes, counts, sizeof bytes);
    return (vec)vmovl_u16(vget_low_u16(vmovl_u8(vcreate_u8(bytes))));
}

ALWAYS_INLINE void vec_zip_in_packs(vec *a, vec *b)
{
    uint32x4x2_t zipped = vzipq_u32((uint32x4_t)*a, (uint32x4_t)*b);
    *a = (vec)zipped.val[0];
    *b = (vec)zipped.val[1];
}

#else

ALWAYS_INLINE vec vec_min(vec a, vec b)
{
    return select_lanes(vec_greater(a, b), b, a);
}

ALWAYS_INLINE vec vec_max(vec a, vec b)
{
    return select_lanes(vec_greater(a, b), a, b);
}

ALWAYS_INLINE unsigned vec_top_bits(vec v)
{
    return (unsigned)vaddvq_u64((uint64x2_t)(vec_sign(v) & (vec){1, 2}));
}

ALWAYS_INLINE vec vec_load_counts(const uint8_t *counts)
{
    return (vec){counts[0], counts[1]};
}

ALWAYS_INLINE void vec_zip_in_packs(vec *a, vec *b)
{
    vec low = (vec)vzip1q_u64((uint64x2_t)*a, (uint64x2_t)*b);
    *b = (vec)vzip2q_u64((uint64x2_t)*a, (uint64x2_t)*b);
    *a = low;
}

#endif

#include "simd/native_network.h"

#endif
