/* The scan behind top-k: finding the few keys that pass a bar, as fast as memory brings them. */
#ifndef SHOAL_SORT_WORDS_SIFT_H
#define SHOAL_SORT_WORDS_SIFT_H

#include "sort/engine.h"
#include "sort/words/codec.h"

ALWAYS_INLINE size_t sift_blocks(const stored_word *keys, size_t first, size_t end, codec map,
                                 word last_code, shoal_sieve *sieve, bool is_float)
{
    size_t count = sieve->count;
    for (; first + SIEVE_BLOCK <= end && count < sieve->enough; first += SIEVE_BLOCK) {
        UNROLLED
        for (size_t i = 0; i < SIEVE_BLOCK; i += CACHE_LINE / sizeof(word))
            prefetch_past(keys + first + i, SCAN_AHEAD_BYTES);
        vec fails[SIEVE_BLOCK / LANES];
        vec all_fail = vec_splat(WORD_MAX);
        UNROLLED
        for (size_t i = 0; i < SIEVE_BLOCK / LANES; i++) {
            vec code = vec_encode(map, vec_load(keys + first + i * LANES), is_float);
            all_fail &= fails[i] = vec_greater(code, vec_splat(last_code));
        }
        if (!UNLIKELY(vec_top_bits(all_fail) != ALL_LANES))
            continue;
        uint32_t failed = 0;
        UNROLLED
        for (size_t i = 0; i < SIEVE_BLOCK / LANES; i++)
            failed |= vec_top_bits(fails[i]) << i * LANES;
        for (uint32_t passed = ~failed; passed; passed &= passed - 1)
            sieve->positions[count++] = first + (size_t)__builtin_ctz(passed);
    }
    sieve->count = count;
    return first;
}

static size_t sift(const void *keys, size_t first, size_t end, const shoal_order *order,
                   shoal_sieve *sieve)
{
    const codec map = make_codec(order);
    word first_equal = first_equal_code(map, (word)sieve->bar);
    if (!sieve->equals_pass && first_equal == 0)
        return end;
    word last_code = sieve->equals_pass ? last_equal_code(map, (word)sieve->bar) : first_equal - 1;
    return map.infinity ? sift_blocks(keys, first, end, map, last_code, sieve, true)
                        : sift_blocks(keys, first, end, map, last_code, sieve, false);
}

#endif
