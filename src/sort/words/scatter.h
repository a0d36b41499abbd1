/* The pass that reads a stripe and fills blocks: step 1 of blocks.h. */
#ifndef SHOAL_SORT_WORDS_SCATTER_H
#define SHOAL_SORT_WORDS_SCATTER_H

#include "sort/words/plan.h"

enum {
    BLOCK_KEYS = BLOCK_BYTES / sizeof(word),
    BUFFER_KEYS = BUFFER_BYTES / sizeof(word),
    SCATTER_BATCH = 8,
    CURSOR_INDEX_BITS = 21
};

_Static_assert(SCATTER_BATCH <= BUFFER_KEYS - BLOCK_KEYS, "a batch may overrun a buffer");
_Static_assert((MOST_BUCKETS + EXTRA_BUCKETS) * BUFFER_KEYS < 1 << CURSOR_INDEX_BITS, "too many");

/* A bucket's cursor has the index after its last key in its low bits. The high bits count along
 * with them, and reach the top bit just as the block fills. */
#define CURSOR_STEP ((1U << CURSOR_INDEX_BITS) + 1)
#define CURSOR_FULL (1U << 31)

static inline uint32_t empty_cursor(size_t bucket)
{
    return CURSOR_FULL - ((uint32_t)BLOCK_KEYS << CURSOR_INDEX_BITS) +
           (uint32_t)bucket * BUFFER_KEYS;
}

typedef struct scatterer {
    const shoal_blocks *blocks;
    size_t stripe;
    word *buffers;
    uint32_t cursors[MOST_BUCKETS + EXTRA_BUCKETS];
} scatterer;

/* `indices` are where a batch's keys went, each plus one. */
NEVER_INLINE void write_full_blocks(scatterer *state, const uint32_t *indices, size_t count)
{
    unsigned filled = 0;
    for (size_t i = 0; i < count; i++)
        filled |= (unsigned)(indices[i] % BUFFER_KEYS == BLOCK_KEYS) << i;
    for (; filled; filled &= filled - 1) {
        size_t bucket = indices[__builtin_ctz(filled)] / BUFFER_KEYS;
        word *buffer = state->buffers + bucket * BUFFER_KEYS;
        shoal_blocks_write(state->blocks, state->stripe, bucket);
        memcpy(buffer, buffer + BLOCK_KEYS, SCATTER_BATCH * sizeof(word));
        state->cursors[bucket] -= BLOCK_KEYS * CURSOR_STEP;
    }
}

/* In batches for the same reason as scatter_batch_to_slots. */
ALWAYS_INLINE void scatter_batch(scatterer *state, word *buffers, const uint16_t *buckets,
                                 const word *cells, const stored_word *keys, size_t count)
{
    size_t places[SCATTER_BATCH];
    uint32_t any = 0;
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = buckets[cells[i]];
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = state->cursors[places[i]] += CURSOR_STEP;
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        any |= (uint32_t)places[i];
        SETTLE(any);
        places[i] %= 1U << CURSOR_INDEX_BITS;
        buffers[places[i] - 1] = keys[i];
    }
    if (UNLIKELY(any >= CURSOR_FULL)) {
        uint32_t indices[SCATTER_BATCH];
        UNROLLED
        for (size_t i = 0; i < count; i++) {
            SETTLE(places[i]);
            indices[i] = (uint32_t)places[i];
        }
        write_full_blocks(state, indices, count);
    }
}

ALWAYS_INLINE void scatter_chunk(scatterer *state, const classifier *by, const stored_word *keys,
                                 size_t n)
{
    word *const buffers = state->buffers;
    const uint16_t *const buckets = by->buckets;
    word cells[CLASSIFY_CHUNK];
    find_cells(by, keys, n, cells);
    size_t i = 0;
    for (; i + SCATTER_BATCH <= n; i += SCATTER_BATCH) {
        prefetch_past(keys + i, 2 * (size_t)BLOCK_BYTES); /* further would crowd the buffers */
        scatter_batch(state, buffers, buckets, cells + i, keys + i, SCATTER_BATCH);
    }
    for (; i < n; i++)
        scatter_batch(state, buffers, buckets, cells + i, keys + i, 1);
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

    size_t done = 0;
    for (; done + CLASSIFY_CHUNK <= range.length; done += CLASSIFY_CHUNK)
        scatter_chunk(&state, by, keys + done, CLASSIFY_CHUNK);
    scatter_chunk(&state, by, keys + done, range.length - done);

    for (size_t bucket = 0; bucket < blocks->bucket_count; bucket++)
        own->shares[bucket].buffered_keys =
            (state.cursors[bucket] - empty_cursor(bucket)) / CURSOR_STEP;
    shoal_blocks_end(blocks, stripe);
}

#endif
