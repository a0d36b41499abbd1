/* The vector vocabulary that templates are written in.
 *
 * Parameters, defined by the build:
 *   WORD_BITS     32 or 64
 *   SIMD_HEADER   the instruction set's header, such as "simd/avx2.h"
 *
 * `vec` holds LANES unsigned words, and C's arithmetic, bitwise and shift operators work on it lane
 * by lane. A mask is a `vec` whose lanes are all ones or all zeros. A pack is the PACK_LANES lanes
 * among which shuffles are cheap: 128 bits. Each instruction set supplies:
 *
 *   simd_prepare()                  fills its tables; call it once before anything else
 *   vec_splat(w)                    w in every lane
 *   vec_equal(a, b)                 a mask
 *   vec_greater(a, b)               a mask; unsigned
 *   vec_sign(v)                     a mask of the lanes whose top bit is set
 *   vec_top_bits(v)                 each lane's top bit, lane 0 lowest
 *   vec_min32(a, b), vec_max32      of each lane's low 32 bits; the bits above are unspecified
 *   vec_multiply32(a, b)            for lanes and products below 2^32
 *   vec_partition(v, bits)          the lanes whose bit is clear, in order, then the others
 *   vec_swap_lanes(v, constant)     lane i from lane i ^ constant; a power of two, or one less
 *   vec_blend_lanes(a, b, constant) lane i from b where i & constant, else from a
 *   vec_zip_in_packs(&a, &b)        interleaves lanes within each pack: low halves to a, high to b
 *   vec_zip_packs(&a, &b)           the same with whole packs, where there are several
 *   vec_store_pack(to, v, constant) stores one pack
 *   vec_load_counts(bytes)          LANES small counts, in the form that vec_counts_above takes
 *   vec_counts_above(counts, k)     a mask of the lanes whose count exceeds k
 *
 * Sorting networks work on a form of their own, so that an instruction set with no quick 64-bit
 * minimum can borrow another. `narrow` is a constant, and promises that no word lies below `base`
 * or more than NARROW_RANGE above it. NARROW_IS_QUICKER says whether that helps; if it does, the
 * narrow vec_order compares doubles.
 *
 *   vec_to_network(v, base, narrow), vec_from_network(v, base, narrow)
 *   vec_pad(v, keep, narrow)        lanes outside the mask become padding, which sorts last
 *   vec_order(&a, &b, narrow)       minima to a, maxima to b
 */
#ifndef SHOAL_SIMD_SIMD_H
#define SHOAL_SIMD_SIMD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "base/compiler.h"

#if WORD_BITS == 32
typedef uint32_t word;
typedef int32_t signed_word;
#else
typedef uint64_t word;
typedef int64_t signed_word;
#endif

/* A word in the caller's memory: at any address, and of any declared type. */
typedef word stored_word __attribute__((aligned(1), may_alias));

#define WORD_MAX (~(word)0)
#define WORD_TOP_BIT ((word)1 << (WORD_BITS - 1))

#include SIMD_HEADER

enum { PACKS = LANES / PACK_LANES, ALL_LANES = (1 << LANES) - 1 };

typedef vec stored_vec __attribute__((aligned(1), may_alias));

ALWAYS_INLINE vec vec_load(const stored_word *from)
{
    return *(const stored_vec *)from;
}

ALWAYS_INLINE void vec_store(stored_word *to, vec v)
{
    *(stored_vec *)to = v;
}

/* A mask of the lanes from `first` on; `first` is at most LANES. */
ALWAYS_INLINE vec vec_lanes_from(size_t first)
{
    enum { MOST_LANES = 16 };
    _Static_assert((int)LANES <= (int)MOST_LANES, "the ramp is too short");
    static const signed_word ramp[2 * MOST_LANES] = {
        [MOST_LANES] = -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    return vec_load((const stored_word *)ramp + MOST_LANES - first);
}

ALWAYS_INLINE vec vec_select(vec mask, vec if_set, vec if_clear)
{
    return (mask & if_set) | (~mask & if_clear);
}

ALWAYS_INLINE size_t count_lanes(unsigned bits)
{
    return LANES == 1 ? bits : (size_t)__builtin_popcount(bits);
}

/* Appends the chosen lanes, writing a whole vector, and returns the new length. */
ALWAYS_INLINE size_t append_lanes(stored_word *list, size_t length, vec v, unsigned chosen)
{
    vec_store(list + length, vec_partition(v, chosen ^ ALL_LANES));
    return length + count_lanes(chosen);
}

#endif
