/* In-place distribution into buckets, block by block, after IPS4o (Axtmann, Witt, Ferizovic and
 * Sanders). This part knows nothing of key types.
 *
 * 1. The array is cut into stripes. One thread reads each, appends every key to its bucket's
 *    buffer, and hands full buffers to shoal_blocks_write, which puts them over keys already read.
 * 2. shoal_blocks_arrange moves every block to its bucket's part of the array.
 * 3. shoal_blocks_finish completes a bucket from its first block and the part-filled buffers.
 *
 * A bucket's blocks start at the block boundary at or below its first key. The first of them would
 * reach into the bucket before, so it waits in a side buffer; step 3 then touches only the bucket's
 * own range, and buckets can be finished in parallel. */
#ifndef SHOAL_SORT_BLOCKS_H
#define SHOAL_SORT_BLOCKS_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/memory.h"
#include "portable/split.h"

enum {
    BLOCK_BYTES = 1024,
    /* The extra line takes a few keys past a full block, and spreads buffers over cache sets. */
    BUFFER_BYTES = BLOCK_BYTES + CACHE_LINE,
    NO_BUCKET = UINT16_MAX
};

/* What one stripe has of one bucket. */
typedef struct shoal_share {
    size_t blocks;
    size_t buffered_keys;
    size_t before; /* blocks in earlier stripes; keys, for a stable bucket */
} shoal_share;

typedef struct shoal_stripe {
    _Alignas(CACHE_LINE) size_t first_block;
    size_t next_block;
    shoal_share *shares;
    char *buffers;
    char *first_blocks;
} shoal_stripe;

/* Says where the block at one position belongs. */
typedef _Atomic uint64_t shoal_label;

typedef struct shoal_blocks {
    char *keys;
    size_t n;
    size_t key_bytes;
    size_t bucket_count;
    size_t stable_buckets[2]; /* these keep their input order; NO_BUCKET where unused */
    size_t *starts;           /* out: bucket_count + 1 positions */
    shoal_label *labels;      /* one for each whole block */
    shoal_stripe *stripes;
    unsigned stripe_count;
} shoal_blocks;

size_t shoal_stripe_bytes(size_t most_buckets);
void shoal_stripe_create(shoal_stripe *stripe, size_t most_buckets, shoal_arena *arena);

/* Step 1: begin returns the keys to read; before end, set each share's buffered_keys. */
shoal_range shoal_blocks_begin(const shoal_blocks *blocks, size_t stripe);
void shoal_blocks_write(const shoal_blocks *blocks, size_t stripe, size_t bucket);
void shoal_blocks_end(const shoal_blocks *blocks, size_t stripe);

/* Step 2, on one thread for each stripe. */
void shoal_blocks_arrange(shoal_blocks *blocks);

static inline bool is_stable_bucket(const shoal_blocks *blocks, size_t bucket)
{
    return bucket == blocks->stable_buckets[0] || bucket == blocks->stable_buckets[1];
}

/* Step 3 for an ordinary bucket, and for one stripe's part of the stable ones. */
void shoal_blocks_finish(const shoal_blocks *blocks, size_t bucket);
void shoal_blocks_finish_stable(const shoal_blocks *blocks, size_t stripe);

#endif
