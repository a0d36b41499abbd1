/* Judging keys by a sorted sample. */
#ifndef SHOAL_SORT_WORDS_SAMPLE_H
#define SHOAL_SORT_WORDS_SAMPLE_H

#include "sort/draw.h"
#include "sort/words/bounds.h"

enum { SMALL_SAMPLE = 32, LARGE_SAMPLE = 64 };

ALWAYS_INLINE void draw_sample(const stored_word *keys, size_t n, word *sample, size_t count,
                               size_t run)
{
    draw_keys(keys, n, sizeof(word), sample, count, run);
}

static inline word median_of_three(word a, word b, word c)
{
    word low = a < b ? a : b;
    word high = a < b ? b : a;
    word middle = high < c ? high : c;
    return low < middle ? middle : low;
}

/* Tukey's ninther: a cheap pivot for pieces too small to repay a sorted sample. */
static inline word median_of_medians(const stored_word *codes, size_t n)
{
    size_t step = n / 9;
    const stored_word *at = codes + step / 2;
    return median_of_three(median_of_three(at[0], at[3 * step], at[6 * step]),
                           median_of_three(at[step], at[4 * step], at[7 * step]),
                           median_of_three(at[2 * step], at[5 * step], at[8 * step]));
}

static inline size_t count_distinct(const word *sorted, size_t count)
{
    size_t distinct = 1;
    for (size_t i = 1; i < count; i++)
        distinct += sorted[i] != sorted[i - 1];
    return distinct;
}

static inline bool has_repeats(const word *sorted, size_t count)
{
    return count_distinct(sorted, count) < count - count / 8;
}

static inline bool has_few_values(const word *sorted, size_t count)
{
    return 2 * count_distinct(sorted, count) <= count;
}

/* Whether the `n` sampled keys seem to have more copies of each value than fit a slot well. Were
 * there c of each, the sample would have about c * count * count / (2 * n) repeats. */
static inline bool has_many_copies(const word *sorted, size_t count, size_t n)
{
    enum { MANY_COPIES = 32, FEWEST_REPEATS = 2 };
    const size_t repeats = count - count_distinct(sorted, count);
    return repeats >= FEWEST_REPEATS && 2 * repeats * n >= MANY_COPIES * count * count;
}

/* Whether some value makes up more than a quarter of the sample; if so, sets `*heavy` to it. */
static inline bool find_heavy_value(const word *sorted, size_t count, word *heavy)
{
    const size_t step = count / 16;
    bool found = false;
    for (size_t i = 0; i + count / 4 < count; i += step) {
        bool is_heavy = sorted[i] == sorted[i + count / 4];
        *heavy = is_heavy ? sorted[i] : *heavy;
        found |= is_heavy;
    }
    return found;
}

static inline word narrowest_quarter(const word *sorted, size_t count)
{
    word least = WORD_MAX;
    for (size_t i = 0; i + count / 4 <= count; i += count / 4) {
        word span = sorted[min_size(i + count / 4, count - 1)] - sorted[i];
        least = span < least ? span : least;
    }
    return least;
}

/* No quarter of the sample is more than about twice as crowded as an even spread would be. */
static inline bool is_evenly_spread(const word *sorted, size_t count, bounds range)
{
    return narrowest_quarter(sorted, count) >= (range.high - range.low) / 8;
}

#endif
