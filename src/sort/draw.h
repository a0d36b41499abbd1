/* Drawing samples. Draws are seeded by the size alone: runs repeat, and an input built against them
 * meets a bound on depth or a fallback. */
#ifndef SHOAL_SORT_DRAW_H
#define SHOAL_SORT_DRAW_H

#include <string.h>

#include "base/arithmetic.h"
#include "base/compiler.h"

static inline uint64_t next_random(uint64_t state)
{
    return state * 6364136223846793005U + 1442695040888963407U; /* Knuth's MMIX generator */
}

/* One run of `run` neighbours from a random place in each of count / run equal parts. */
ALWAYS_INLINE void draw_keys(const void *keys, size_t n, size_t size, void *sample, size_t count,
                             size_t run)
{
    const char *from = keys;
    size_t part = n / (count / run);
    uint64_t random = next_random(n);
    const uint64_t step = next_random(random) | 1;
    for (size_t i = 0; i < count; i += run, from += part * size, random += step)
        memcpy((char *)sample + i * size,
               from + multiply_high(random * random, part - run + 1) * size, run * size);
}

/* Where key `position` of `n` is expected among `count` sampled ones, once both are sorted. */
static inline size_t sample_position(size_t position, size_t n, size_t count)
{
    return multiply_high(position * (UINT64_MAX / n), count);
}

/* It lies further than this from there about once in a thousand times. */
static inline size_t sample_margin(size_t expected, size_t count)
{
    enum { SQUARED_DEVIATIONS = 11, FOR_SMALL_COUNTS = 2 };
    size_t square = SQUARED_DEVIATIONS * (expected + 1) * (count - expected) / count;
    size_t root = 0;
    while (root * root < square)
        root++;
    return root + FOR_SMALL_COUNTS;
}

#endif
