/* Counting sort, for codes whose range is smaller than their number. */
#ifndef SHOAL_SORT_WORDS_DENSE_H
#define SHOAL_SORT_WORDS_DENSE_H

#include "base/memory.h"
#include "sort/words/bounds.h"

static inline bool is_dense(size_t n, bounds range)
{
    return range.high - range.low < n / 2 && n <= UINT32_MAX;
}

/* False, with nothing changed, if there is too little scratch. */
static bool try_dense_sort(stored_word *codes, size_t n, bounds range, shoal_arena scratch)
{
    size_t values = (size_t)(range.high - range.low) + 1;
    uint32_t *counts = arena_take(&scratch, values * sizeof *counts);
    if (!counts)
        return false;
    memset(counts, 0, values * sizeof *counts);
    /* Equal neighbours would each wait for the count before, so a batch is taken from far apart. */
    enum { BATCH = 8 };
    for (size_t i = 0; i < n / BATCH; i++) {
        size_t offsets[BATCH];
        UNROLLED
        for (size_t j = 0; j < BATCH; j++) {
            offsets[j] = codes[i + n / BATCH * j] - range.low;
            SETTLE(offsets[j]);
        }
        UNROLLED
        for (size_t j = 0; j < BATCH; j++)
            counts[offsets[j]]++;
    }
    for (size_t i = n - n % BATCH; i < n; i++)
        counts[codes[i] - range.low]++;

    /* Most runs fit in one step, whose excess the next run overwrites. */
    enum { STEP_VECTORS = LANES >= 8 ? 2 : 8 / LANES, STEP = STEP_VECTORS * LANES };
    size_t next = 0;
    size_t value = 0;
    for (; next + counts[value] + STEP <= n; next += counts[value++]) {
        vec run = vec_splat(range.low + (word)value);
        size_t done = 0;
        do {
            UNROLLED
            for (size_t i = 0; i < STEP; i += LANES)
                vec_store(codes + next + done + i, run);
            done += STEP;
        } while (done < counts[value]);
    }
    for (; next < n; value++)
        for (size_t end = next + counts[value]; next < end; next++)
            codes[next] = range.low + (word)value;
    return true;
}

#endif
