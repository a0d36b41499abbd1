/* Reversing an array in place. */
#ifndef SHOAL_SORT_WORDS_REVERSE_H
#define SHOAL_SORT_WORDS_REVERSE_H

#include "base/memory.h"
#include "pool/pool.h"
#include "portable/split.h"
#include "simd/simd.h"

/* Swaps `count` words from `front` on with those before `back`, each with its mirror image. */
static inline void swap_mirrored(stored_word *front, stored_word *back, size_t count)
{
    for (; count >= LANES; count -= LANES, front += LANES) {
        vec early = vec_load(front);
        back -= LANES;
        vec_store(front, vec_swap_lanes(vec_load(back), LANES - 1));
        vec_store(back, vec_swap_lanes(early, LANES - 1));
    }
    for (; count > 0; count--, front++) {
        word early = *front;
        *front = *--back;
        *back = early;
    }
}

typedef struct reversal {
    stored_word *words;
    size_t n;
    unsigned threads;
} reversal;

static void reverse_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const reversal *task = context;
    shoal_range range = shoal_split(task->n / 2, task->threads, part, CACHE_LINE);
    swap_mirrored(task->words + range.offset, task->words + task->n - range.offset, range.length);
}

static void reverse_words(stored_word *words, size_t n, unsigned threads)
{
    if (threads == 1)
        swap_mirrored(words, words + n, n / 2);
    else
        shoal_parallel_for(threads, threads, reverse_part, &(reversal){words, n, threads});
}

#endif
