/* Finding the range that codes lie in. */
#ifndef SHOAL_SORT_WORDS_BOUNDS_H
#define SHOAL_SORT_WORDS_BOUNDS_H

#include "base/arithmetic.h"
#include "sort/words/codec.h"

/* No code lies outside [low, high]; the ends need not occur. */
typedef struct bounds {
    word low, high;
} bounds;

#define ANY_CODE ((bounds){0, WORD_MAX})

/* Only 32-bit minima are quick everywhere. So a pass measures 32 bits of each code, those just
 * below the width of the bounds known so far, and 64-bit codes may need another pass. */
typedef struct gauge {
    vec least, greatest;
    bounds known;
    unsigned shift;
} gauge;

ALWAYS_INLINE gauge gauge_start(bounds known)
{
    unsigned shift = WORD_BITS == 32 ? 0 : shift_to_fit(known.high - known.low, 32);
    return (gauge){vec_splat(UINT32_MAX), vec_splat(0), known, shift};
}

ALWAYS_INLINE void gauge_add(gauge *meter, vec codes)
{
    vec measured = (codes - meter->known.low) >> meter->shift;
    meter->least = vec_min32(meter->least, measured);
    meter->greatest = vec_max32(meter->greatest, measured);
}

ALWAYS_INLINE bounds gauge_read(gauge meter)
{
    UNROLLED
    for (size_t step = 1; step < LANES; step *= 2) {
        meter.least = vec_min32(meter.least, vec_swap_lanes(meter.least, step));
        meter.greatest = vec_max32(meter.greatest, vec_swap_lanes(meter.greatest, step));
    }
    word least[LANES], greatest[LANES];
    vec_store(least, meter.least);
    vec_store(greatest, meter.greatest);
    word range = meter.known.high - meter.known.low;
    word low = (word)(uint32_t)least[0] << meter.shift;
    word high = (((word)(uint32_t)greatest[0] + 1) << meter.shift) - 1;
    return (bounds){meter.known.low + low, meter.known.low + (high < range ? high : range)};
}

/* Whether the bits that a pass skipped are a noticeable part of the range it found. */
static inline bool is_coarse(bounds found, unsigned shift)
{
    enum { ENOUGH_STEPS = 64 };
    return shift > 0 && (found.high - found.low) >> shift < ENOUGH_STEPS;
}

/* Exact for 32-bit codes and for equal ones; else within a few percent. `n` is at least LANES. */
static bounds tighten_bounds(const stored_word *codes, size_t n, bounds known)
{
    for (;;) {
        gauge meter = gauge_start(known);
        for (size_t i = 0; i + LANES < n; i += LANES)
            gauge_add(&meter, vec_load(codes + i));
        gauge_add(&meter, vec_load(codes + n - LANES));
        known = gauge_read(meter);
        if (!is_coarse(known, meter.shift))
            return known;
    }
}

typedef struct survey {
    bounds range;
    bool has_nan, has_minus_zero;
} survey;

ALWAYS_INLINE survey encode_vectors(stored_word *keys, size_t n, codec map, bool is_float,
                                    bool rewrite)
{
    gauge meter = gauge_start(ANY_CODE);
    vec last = vec_load(keys + n - LANES);
    vec nans = vec_is_nan(map, last), minus_zeros = vec_is_minus_zero(last);
    for (size_t i = 0; i + LANES < n; i += LANES) {
        vec key = vec_load(keys + i);
        vec code = vec_encode(map, key, is_float);
        nans |= vec_is_nan(map, key);
        minus_zeros |= vec_is_minus_zero(key);
        gauge_add(&meter, code);
        if (rewrite)
            vec_store(keys + i, code);
    }
    last = vec_encode(map, last, is_float);
    gauge_add(&meter, last);
    vec_store(keys + n - LANES, last);

    survey found = {gauge_read(meter), is_float && vec_top_bits(nans),
                    is_float && vec_top_bits(minus_zeros)};
    if (is_coarse(found.range, meter.shift))
        found.range = tighten_bounds(keys, n, found.range);
    return found;
}

/* Turns at least LANES keys into codes, and looks them over in the same pass. */
static survey encode_all(stored_word *keys, size_t n, codec map)
{
    if (map.infinity)
        return encode_vectors(keys, n, map, true, true);
    if (map.flip)
        return encode_vectors(keys, n, map, false, true);
    return encode_vectors(keys, n, PLAIN_CODEC, false, false);
}

#endif
