/* Sorting 64-bit codes at twice the lanes. Each gets a 32-bit proxy: its top bits above its index.
 * The proxies are sorted, and the codes fetched in that order. The few that their proxies could not
 * tell apart are inserted on the way. */
#ifndef SHOAL_SORT_WORDS_PROXY_SORT_H
#define SHOAL_SORT_WORDS_PROXY_SORT_H

#include "sort/engine.h"
#include "sort/words/sample.h"

enum { MOST_PROXIED_KEYS = 1 << 13, PROXY_STEPS_PER_KEY = 8 /* with fewer, too many tie */ };

static inline unsigned bits_lost_to_proxies(size_t n, bounds range)
{
    return shift_to_fit(range.high - range.low, 32 - bit_width(n - 1));
}

/* Whether the sorted sample of `n` codes promises that few will tie without their `lost` bits. */
static inline bool are_far_apart(const word *sorted, size_t count, size_t n, unsigned lost)
{
    return lost == 0 || (narrowest_quarter(sorted, count) >> lost) / PROXY_STEPS_PER_KEY >= n / 4;
}

/* Repeated codes are left for partitions to gather. */
static inline bool suits_proxies(const word *sorted, size_t count, size_t n, bounds range)
{
    return n <= MOST_PROXIED_KEYS && !has_repeats(sorted, count) &&
           are_far_apart(sorted, count, n, bits_lost_to_proxies(n, range));
}

/* False if inserting takes longer than sorting would. */
static bool try_fetch_codes(const word *copy, const uint32_t *proxies, size_t n, stored_word *codes)
{
    const uint32_t index_mask = (1U << bit_width(n - 1)) - 1;
    size_t moves = 0;
    word last = 0;
    for (size_t i = 0; i < n; i++) {
        const word code = copy[proxies[i] & index_mask];
        if (!UNLIKELY(code < last)) {
            codes[i] = last = code;
            continue;
        }
        size_t at = i;
        for (; at > 0 && codes[at - 1] > code; at--)
            codes[at] = codes[at - 1];
        codes[at] = code;
        moves += i - at;
        if (moves > n)
            return false;
    }
    return true;
}

/* False, with nothing changed, if there is too little scratch or too many proxies tie. */
NEVER_INLINE bool try_sort_by_proxy(stored_word *codes, size_t n, bounds range, shoal_arena scratch)
{
    uint32_t *restrict proxies = arena_take(&scratch, n * sizeof *proxies);
    word *restrict copy = arena_take(&scratch, n * sizeof *copy);
    if (!proxies || !copy)
        return false;
    const unsigned lost = bits_lost_to_proxies(n, range), index_bits = bit_width(n - 1);
    for (uint32_t i = 0; i < (uint32_t)n; i++) {
        copy[i] = codes[i];
        proxies[i] = (uint32_t)((codes[i] - range.low) >> lost) << index_bits | i;
    }
    const uint32_t last = (uint32_t)((((range.high - range.low) >> lost) + 1) << index_bits) - 1;
    shoal_engine_for(sizeof *proxies)->sort_proxies(proxies, n, last, scratch);
    if (try_fetch_codes(copy, proxies, n, codes))
        return true;
    memcpy(codes, copy, n * sizeof *copy);
    return false;
}

#endif
