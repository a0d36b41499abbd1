/* Argsort of a few keys of up to 32 bits, for which setting up argsort.c would take as long as the
 * sort. Only engines of 64-bit words have it. */
#ifndef SHOAL_SORT_WORDS_FEW_POSITIONS_H
#define SHOAL_SORT_WORDS_FEW_POSITIONS_H

#include "sort/constants.h"
#include "sort/engine.h"
#include "sort/words/quicksort.h"

enum { POSITION_BITS = 8 };
_Static_assert(SHOAL_FEW_KEYS <= 1 << POSITION_BITS, "positions must fit");

ALWAYS_INLINE void pack_few(const void *keys, size_t n, word *restrict words, size_t size,
                            shoal_order order)
{
    for (size_t i = 0; i < n; i++)
        words[i] = (word)(load_rank(keys, i, size, order) << POSITION_BITS | i);
}

ALWAYS_INLINE void unpack_few(const word *restrict words, size_t k, void *indices, size_t size)
{
    for (size_t i = 0; i < k; i++)
        store_key(indices, i, size, words[i] % (1U << POSITION_BITS));
}

static inline void argsort_few(const void *keys, size_t n, const shoal_sort_job *job, size_t k,
                               void *indices, size_t index_bytes)
{
    word words[SHOAL_FEW_KEYS];
    WITH_KEY_KIND(min_size(job->key_bytes, sizeof(uint32_t)), job->order, pack_few, keys, n, words);
    sort_codes(words, n, (bounds){0, WORD_MAX >> (32 - POSITION_BITS)});
    if (index_bytes == sizeof(uint64_t))
        unpack_few(words, k, indices, sizeof(uint64_t));
    else
        unpack_few(words, k, indices, sizeof(uint32_t));
}

#endif
