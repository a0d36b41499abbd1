/* The pass that reads a stripe and fills blocks: step 1 of blocks.h. */
#ifndef SHOAL_SORT_WORDS_SCATTER_H
#define SHOAL_SORT_WORDS_SCATTER_H

#include "sort/words/plan.h"

enum {
    BLOCK_KEYS = BLOCK_BYTES / sizeof(word),
    BUFFER_KEYS = BUFFER_BYTES / sizeof(word),
    SCATTER_BATCH = 4,
    SCATTER_PREFETCH_KEYS = 1024 / sizeof(word)
};

_Static_assert(SCATTER_BATCH <= BUFFER_KEYS - BLOCK_KEYS, "a batch may overrun a buffer");

/* A bucket's cursor has the index of its last key in the low half. The high half counts along with
 * it, and reaches the top bit just as the block fills. */
#define CURSOR_STEP (((uint64_t)1 << 32) + 1)
#define CURSOR_FULL ((uint64_t)1 << 63)

static inline uint64_t empty_cursor(size_t bucket)
{
    return CURSOR_FULL - ((uint64_t)BLOCK_KEYS << 32) + bucket * BUFFER_KEYS;
}

typedef struct scatterer {
    const shoal_blocks *blocks;
    size_t stripe;
    word *buffers;
    uint64_t cursors[MOST_BUCKETS + EXTRA_BUCKETS];
} scatterer;

/* `cursor` is a value that the bucket's cursor had during the last batch. */
static inline void write_if_filled(scatterer *state, uint64_t cursor)
{
    if (cursor >> 32 != CURSOR_FULL >> 32)
        return;
    size_t bucket = (uint32_t)cursor / BUFFER_KEYS;
    word *buffer = state->buffers + bucket * BUFFER_KEYS;
    shoal_blocks_write(state->blocks, state->stripe, bucket);
    memcpy(buffer, buffer + BLOCK_KEYS, SCATTER_BATCH * sizeof(word));
    state->cursors[bucket] -= BLOCK_KEYS * CURSOR_STEP;
}

/* Doing each step for a whole batch, with one test at the end, keeps the processor's queues full.
 */
ALWAYS_INLINE void scatter_batch(scatterer *state, word *buffers, const classifier *by,
                                 classifier_kind kind, const stored_word *keys, size_t count)
{
    size_t cells[SCATTER_BATCH];
    uint64_t cursors[SCATTER_BATCH];
    uint64_t any = 0;
    find_cells(by, kind, keys, cells, count);
    UNROLLED
    for (size_t i = 0; i < count; i++)
        cells[i] = by->buckets[cells[i]];
    UNROLLED
    for (size_t i = 0; i < count; i++)
        any |= cursors[i] = state->cursors[cells[i]] += CURSOR_STEP;
    UNROLLED
    for (size_t i = 0; i < count; i++)
        buffers[(size_t)(uint32_t)cursors[i] - 1] = keys[i];
    if (UNLIKELY(any >= CURSOR_FULL)) {
        UNROLLED
        for (size_t i = 0; i < count; i++)
            write_if_filled(state, cursors[i]);
    }
}

ALWAYS_INLINE void scatter_keys(scatterer *state, classifier by, classifier_kind kind,
                                const stored_word *keys, size_t n)
{
    word *const buffers = state->buffers;
    const stored_word *const end = keys + n;
    for (; end - keys >= SCATTER_BATCH; keys += SCATTER_BATCH)
        scatter_batch(state, buffers, &by, kind, keys, SCATTER_BATCH);
    for (; keys < end; keys++)
        scatter_batch(state, buffers, &by, kind, keys, 1);
}

static void scatter_stripe(const shoal_blocks *blocks, size_t stripe, const classifier *by)
{
    shoal_range range = shoal_blocks_begin(blocks, stripe);
    const stored_word *keys = (const stored_word *)blocks->keys + range.offset;
    shoal_stripe *own = &blocks->stripes[stripe];
    scatterer state;
    state.blocks = blocks;
    state.stripe = stripe;
    state.buffers = (word *)own->buffers;
    for (size_t bucket = 0; bucket < blocks->bucket_count; bucket++)
        state.cursors[bucket] = empty_cursor(bucket);

    switch (by->kind) {
    case BY_INTEGER_CELL: scatter_keys(&state, *by, BY_INTEGER_CELL, keys, range.length); break;
    case BY_FLOAT_CELL: scatter_keys(&state, *by, BY_FLOAT_CELL, keys, range.length); break;
    case BY_FLOAT_CELL_OR_TIE:
        scatter_keys(&state, *by, BY_FLOAT_CELL_OR_TIE, keys, range.length);
        break;
    case BY_SPLITTERS: scatter_keys(&state, *by, BY_SPLITTERS, keys, range.length); break;
    }

    for (size_t bucket = 0; bucket < blocks->bucket_count; bucket++)
        own->shares[bucket].buffered_keys =
            (uint32_t)(state.cursors[bucket] - empty_cursor(bucket));
    shoal_blocks_end(blocks, stripe);
}

#endif
