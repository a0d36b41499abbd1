/* The sort of 32-bit or 64-bit keys: words/engine_tmpl.h, built for each width and instruction set.
 *
 * Every other sort is put in its terms. Narrower keys are widened or counted. A payload rides in
 * the low bits of a 64-bit word, below the key, as argsort.c does with positions. */
#ifndef SHOAL_SORT_ENGINE_H
#define SHOAL_SORT_ENGINE_H

#include "base/memory.h"
#include "sort/job.h"

typedef struct shoal_engine {
    void (*prepare)(void);

    /* As their namesakes in sort.h. */
    bool (*try_without_scratch)(void *keys, size_t n, const shoal_sort_job *job);
    shoal_need *need;
    void (*sort)(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);

    /* As first_descent in keys.h. */
    size_t (*first_descent)(const void *keys, size_t first, size_t end, const shoal_order *order);
} shoal_engine;

/* For the chosen instruction set and keys of 4 or 8 bytes. */
const shoal_engine *shoal_engine_for(size_t key_bytes);

#endif
