/* The sort of 32-bit or 64-bit keys: words/engine_tmpl.h, built for each width and instruction set.
 *
 * Every other sort is put in its terms. Narrower keys are widened or counted. A payload rides in
 * the low bits of a 64-bit word, below the key, as argsort.c does with positions. */
#ifndef SHOAL_SORT_ENGINE_H
#define SHOAL_SORT_ENGINE_H

#include <stdatomic.h>

#include "base/compiler.h"
#include "base/memory.h"
#include "portable/split.h"
#include "sort/job.h"
#include "sort/packing.h"
#include "sort/selection.h"

enum { SHOAL_FEW_KEYS = 256, SIEVE_BLOCK = 32 };

/* Lists the positions of the keys that come before a bar. */
typedef struct shoal_sieve {
    uint64_t bar; /* a key */
    bool equals_pass;
    size_t *positions; /* with room for SIEVE_BLOCK more than enough */
    size_t count;
    size_t enough;
} shoal_sieve;

typedef struct shoal_engine {
    void (*prepare)(void);

    /* For less than SHOAL_FEW_KEYS. The second is the 64-bit engine's, for narrower keys. */
    void (*sort_few)(void *keys, size_t n, const shoal_order *order);
    void (*argsort_few)(const void *keys, size_t n, const shoal_sort_job *job, size_t k,
                        void *indices, size_t index_bytes);

    /* As their namesakes in sort.h. */
    bool (*try_without_scratch)(void *keys, size_t n, const shoal_sort_job *job);
    shoal_need *need;
    void (*sort)(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

    /* Writes the words of a range of keys from words[0] on, and returns the bits that vary. */
    uint64_t (*pack)(const void *keys, shoal_range range, const shoal_order *order,
                     const shoal_packing *form, stored_u64 *words);
    /* On all the job's threads. False, with nothing written, if a sort of the words suits better.
     */
    bool (*try_pack_in_buckets)(const void *keys, size_t n, const shoal_sort_job *job,
                                const shoal_packing *form, shoal_packed_buckets *result,
                                shoal_arena scratch);
    /* The 32-bit engine's quicksort, of numbers up to `last`. */
    void (*sort_proxies)(void *proxies, size_t n, uint32_t last, shoal_arena scratch);
    /* The 32-bit engine's, if it has vectors. False, with nothing changed, if a sort of the words
     * suits better. */
    bool (*try_proxies)(const shoal_packed_piece *run, shoal_arena scratch);

    /* As first_descent in keys.h. */
    size_t (*first_descent)(const void *keys, size_t first, size_t end, const shoal_order *order);

    /* Stops when the sieve has enough or less than a block is left, and returns where. */
    size_t (*sift)(const void *keys, size_t first, size_t end, const shoal_order *order,
                   shoal_sieve *sieve);

    /* Needs this much, besides a copy of the keys and a sort's scratch. False if it is better, or
     * has become necessary, to sort that copy. */
    shoal_need *select_need;
    bool (*try_select)(const void *keys, size_t n, const shoal_selection *wanted,
                       const shoal_sort_job *job, shoal_arena scratch);
} shoal_engine;

/* For 32-bit and 64-bit keys. NULL until shoal_choose_engines has prepared them. */
extern const shoal_engine *_Atomic shoal_engines[2] __attribute__((visibility("hidden")));
void shoal_choose_engines(void);

static inline const shoal_engine *shoal_engine_if_chosen(size_t key_bytes)
{
    return atomic_load_explicit(&shoal_engines[key_bytes / sizeof(uint64_t)], memory_order_acquire);
}

/* For the chosen instruction set and keys of 4 or 8 bytes. */
static inline const shoal_engine *shoal_engine_for(size_t key_bytes)
{
    if (UNLIKELY(!shoal_engine_if_chosen(key_bytes)))
        shoal_choose_engines();
    return shoal_engine_if_chosen(key_bytes);
}

#endif
