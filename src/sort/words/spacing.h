/* The measure by which codes lie evenly, if any does. Floats that are even in value crowd the codes
 * of their highest binades. Nothing here needs the codes to be floats: each measure rises with
 * them, and the sample says which one suits. */
#ifndef SHOAL_SORT_WORDS_SPACING_H
#define SHOAL_SORT_WORDS_SPACING_H

#include "sort/words/sample.h"

typedef enum spacing { UNEVEN, EVEN_CODES, EVEN_POSITIVE_VALUES, EVEN_NEGATIVE_VALUES } spacing;

enum {
    STEP_BITS = 18,
    MANTISSA_BITS = WORD_BITS == 32 ? 23 : 52,
    LAST_STEP = (1 << STEP_BITS) - 1,
    FEWEST_SPACED_BY_VALUE = 64 * LANES /* fewer are quicker to partition */
};

/* The magnitudes of negative floats rise with the complements of their codes. */
static inline word mirror_of(spacing kind)
{
    return kind == EVEN_NEGATIVE_VALUES ? WORD_MAX : 0;
}

static inline word top_binade(bounds range, word mirror)
{
    return (mirror ? ~range.low : range.high) >> MANTISSA_BITS;
}

/* Each code's value in fixed point, up to LAST_STEP. No code's binade is above `top`. */
ALWAYS_INLINE vec value_steps(vec codes, word top, word mirror)
{
    const word leading_bit = 1 << (STEP_BITS - 1);
    const vec bits = codes ^ mirror;
    const vec below_top =
        vec_min32(top - (bits >> MANTISSA_BITS), vec_splat(STEP_BITS)) & UINT8_MAX;
    const vec mantissa =
        (bits >> (MANTISSA_BITS + 1 - STEP_BITS) & (leading_bit - 1)) | leading_bit;
    return (mantissa >> below_top) ^ (mirror & LAST_STEP);
}

static inline bounds value_bounds(bounds range, word mirror)
{
    word low[LANES], high[LANES];
    vec_store(low, value_steps(vec_splat(range.low), top_binade(range, mirror), mirror));
    vec_store(high, value_steps(vec_splat(range.high), top_binade(range, mirror), mirror));
    return (bounds){low[0], high[0]};
}

/* Of a sorted sample of `n` codes, which is a whole number of vectors. */
static spacing find_spacing(const word *sorted, size_t count, size_t n, bounds range)
{
    if (is_evenly_spread(sorted, count, range))
        return EVEN_CODES;
    /* Half of such values lie within a binade or two of the greatest. */
    const word span = range.high - range.low, below = sorted[count / 2] - range.low;
    const word to_nearer_end = below > span / 2 ? span - below : below;
    if (n < FEWEST_SPACED_BY_VALUE || to_nearer_end >> MANTISSA_BITS > 1 ||
        span >> MANTISSA_BITS == 0 || span > NARROW_RANGE)
        return UNEVEN;
    const spacing kind = below > span / 2 ? EVEN_POSITIVE_VALUES : EVEN_NEGATIVE_VALUES;
    const word mirror = mirror_of(kind);
    word steps[LARGE_SAMPLE];
    for (size_t i = 0; i < count; i += LANES)
        vec_store(steps + i, value_steps(vec_load(sorted + i), top_binade(range, mirror), mirror));
    return is_evenly_spread(steps, count, value_bounds(range, mirror)) ? kind : UNEVEN;
}

#endif
