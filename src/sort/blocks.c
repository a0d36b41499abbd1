#include "sort/blocks.h"

#include <sched.h>
#include <string.h>

#include "pool/pool.h"

/* A label packs the block's stripe, its bucket, and its number among that share's blocks. */
enum { STRIPE_BITS = 10, BUCKET_BITS = 12, BUCKETS_PER_TASK = 16, STRIPES_FOR_PARALLEL_SUMS = 8 };
#define LABEL_VACANT UINT64_MAX
#define LABEL_TAKEN (UINT64_MAX - 1) /* being read, or holding its final block */

static size_t block_keys(const shoal_blocks *blocks)
{
    return BLOCK_BYTES >> __builtin_ctzll(blocks->key_bytes);
}

static char *block_at(const shoal_blocks *blocks, size_t position)
{
    return blocks->keys + position * BLOCK_BYTES;
}

/* Through the C library, which knows the widest moves; the compiler's own is `rep movs`. */
static void copy_block(void *to, const void *from)
{
    volatile size_t bytes = BLOCK_BYTES;
    memcpy(to, from, bytes);
}

size_t shoal_stripe_bytes(size_t most_buckets)
{
    return arena_bytes(most_buckets * sizeof(shoal_share)) +
           arena_bytes(most_buckets * BUFFER_BYTES) + arena_bytes(most_buckets * BLOCK_BYTES);
}

void shoal_stripe_create(shoal_stripe *stripe, size_t most_buckets, shoal_arena *arena)
{
    stripe->shares = arena_take(arena, most_buckets * sizeof(shoal_share));
    stripe->buffers = arena_take(arena, most_buckets * BUFFER_BYTES);
    stripe->first_blocks = arena_take(arena, most_buckets * BLOCK_BYTES);
}

static shoal_range stripe_keys(const shoal_blocks *blocks, size_t stripe)
{
    return shoal_split(blocks->n, blocks->stripe_count, stripe, block_keys(blocks));
}

shoal_range shoal_blocks_begin(const shoal_blocks *blocks, size_t stripe)
{
    shoal_stripe *own = &blocks->stripes[stripe];
    shoal_range range = stripe_keys(blocks, stripe);
    own->first_block = own->next_block = range.offset / block_keys(blocks);
    memset(own->shares, 0, blocks->bucket_count * sizeof(shoal_share));
    return range;
}

void shoal_blocks_write(const shoal_blocks *blocks, size_t stripe, size_t bucket)
{
    shoal_stripe *own = &blocks->stripes[stripe];
    uint64_t label = (own->shares[bucket].blocks++ << BUCKET_BITS | bucket) << STRIPE_BITS | stripe;
    atomic_store_explicit(&blocks->labels[own->next_block], label, memory_order_relaxed);
    copy_block(block_at(blocks, own->next_block++), own->buffers + bucket * BUFFER_BYTES);
}

void shoal_blocks_end(const shoal_blocks *blocks, size_t stripe)
{
    shoal_range range = stripe_keys(blocks, stripe);
    size_t end = (range.offset + range.length) / block_keys(blocks);
    for (size_t position = blocks->stripes[stripe].next_block; position < end; position++)
        atomic_store_explicit(&blocks->labels[position], LABEL_VACANT, memory_order_relaxed);
}

/* Leaves each bucket's size in the entry of `starts` after its own. */
static void sum_shares(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const shoal_blocks *blocks = context;
    size_t end = min_size((task + 1) * BUCKETS_PER_TASK, blocks->bucket_count);
    for (size_t bucket = task * BUCKETS_PER_TASK; bucket < end; bucket++) {
        size_t whole_blocks = 0;
        size_t keys = 0;
        for (size_t stripe = 0; stripe < blocks->stripe_count; stripe++) {
            shoal_share *share = &blocks->stripes[stripe].shares[bucket];
            share->before = is_stable_bucket(blocks, bucket) ? keys : whole_blocks;
            whole_blocks += share->blocks;
            keys += share->blocks * block_keys(blocks) + share->buffered_keys;
        }
        blocks->starts[bucket + 1] = keys;
    }
}

typedef struct destination {
    char *block;
    shoal_label *label; /* NULL for a side buffer */
} destination;

/* Each stripe's part of a stable bucket is laid out like a bucket of its own. */
static destination destination_of(const shoal_blocks *blocks, uint64_t label)
{
    size_t stripe = label % (1U << STRIPE_BITS);
    size_t bucket = (label >> STRIPE_BITS) % (1U << BUCKET_BITS);
    size_t number = label >> (STRIPE_BITS + BUCKET_BITS);
    size_t before = blocks->stripes[stripe].shares[bucket].before;
    size_t start = blocks->starts[bucket];
    if (is_stable_bucket(blocks, bucket)) {
        start += before;
    } else {
        number += before;
        stripe = 0;
    }
    if (number == 0)
        return (destination){blocks->stripes[stripe].first_blocks + bucket * BLOCK_BYTES, NULL};
    size_t position = start * blocks->key_bytes / BLOCK_BYTES + number;
    return (destination){block_at(blocks, position), &blocks->labels[position]};
}

/* Returns the label of the block that the caller now has to move, or else VACANT or TAKEN. */
static uint64_t try_to_take(const shoal_blocks *blocks, shoal_label *label)
{
    uint64_t seen = atomic_load_explicit(label, memory_order_acquire);
    if (seen >= LABEL_TAKEN)
        return seen;
    if (blocks->stripe_count == 1)
        atomic_store_explicit(label, LABEL_TAKEN, memory_order_relaxed);
    else
        (void)atomic_compare_exchange_strong(label, &seen, LABEL_TAKEN);
    return seen;
}

/* Only one block is bound for any position, so TAKEN here means that a running thread is copying
 * the old block out, and the wait is short. */
static uint64_t take_destination(const shoal_blocks *blocks, destination to)
{
    if (!to.label)
        return LABEL_VACANT;
    uint64_t label;
    while ((label = try_to_take(blocks, to.label)) == LABEL_TAKEN)
        sched_yield();
    return label;
}

static void prefetch_block(const char *block)
{
    for (size_t offset = 0; offset < BLOCK_BYTES; offset += CACHE_LINE)
        __builtin_prefetch(block + offset, 1);
}

/* Picks up each block of the stripe that is still there, and carries it to its place, then the one
 * that was there to its own, until a place is vacant. */
static void move_blocks(void *context, size_t stripe, unsigned worker)
{
    (void)worker;
    const shoal_blocks *blocks = context;
    const shoal_stripe *own = &blocks->stripes[stripe];
    _Alignas(CACHE_LINE) char hands[2][BLOCK_BYTES];
    for (size_t position = own->first_block; position < own->next_block; position++) {
        uint64_t label = try_to_take(blocks, &blocks->labels[position]);
        if (label >= LABEL_TAKEN)
            continue;
        destination to = destination_of(blocks, label);
        if (to.label == &blocks->labels[position])
            continue;
        prefetch_block(to.block);
        size_t full = 0;
        copy_block(hands[full], block_at(blocks, position));
        atomic_store_explicit(&blocks->labels[position], LABEL_VACANT, memory_order_release);
        while ((label = take_destination(blocks, to)) != LABEL_VACANT) {
            destination next = destination_of(blocks, label);
            prefetch_block(next.block);
            copy_block(hands[!full], to.block);
            copy_block(to.block, hands[full]);
            full = !full;
            to = next;
        }
        copy_block(to.block, hands[full]);
    }
}

void shoal_blocks_arrange(shoal_blocks *blocks)
{
    unsigned threads = blocks->stripe_count;
    shoal_parallel_for(threads >= STRIPES_FOR_PARALLEL_SUMS ? threads : 1,
                       divide_up(blocks->bucket_count, BUCKETS_PER_TASK), sum_shares, blocks);
    blocks->starts[0] = 0;
    for (size_t bucket = 0; bucket < blocks->bucket_count; bucket++)
        blocks->starts[bucket + 1] += blocks->starts[bucket];
    shoal_parallel_for(threads, threads, move_blocks, blocks);
}

/* Copies a share's part-filled buffer to just before `end`, and returns where it starts. */
static char *prepend_buffer(const shoal_blocks *blocks, size_t stripe, size_t bucket, char *end)
{
    const shoal_stripe *own = &blocks->stripes[stripe];
    size_t bytes = own->shares[bucket].buffered_keys * blocks->key_bytes;
    return memcpy(end - bytes, own->buffers + bucket * BUFFER_BYTES, bytes);
}

void shoal_blocks_finish(const shoal_blocks *blocks, size_t bucket)
{
    size_t offset = blocks->starts[bucket] * blocks->key_bytes;
    char *start = blocks->keys + offset;
    char *end = blocks->keys + blocks->starts[bucket + 1] * blocks->key_bytes;
    for (size_t stripe = 0; stripe < blocks->stripe_count; stripe++)
        end = prepend_buffer(blocks, stripe, bucket, end);
    if (end == start)
        return;
    const char *first_block = blocks->stripes[0].first_blocks + bucket * BLOCK_BYTES;
    size_t overhang = offset % BLOCK_BYTES;
    memcpy(start, first_block + overhang, BLOCK_BYTES - overhang);
    memcpy(end - overhang, first_block, overhang);
}

static void finish_stable_share(const shoal_blocks *blocks, size_t stripe, size_t bucket)
{
    const shoal_stripe *own = &blocks->stripes[stripe];
    const shoal_share *share = &own->shares[bucket];
    size_t offset = (blocks->starts[bucket] + share->before) * blocks->key_bytes;
    char *start = blocks->keys + offset;
    if (share->blocks) {
        char *second = start + BLOCK_BYTES;
        memmove(second, second - offset % BLOCK_BYTES, (share->blocks - 1) * BLOCK_BYTES);
        copy_block(start, own->first_blocks + bucket * BLOCK_BYTES);
    }
    size_t bytes = share->blocks * BLOCK_BYTES + share->buffered_keys * blocks->key_bytes;
    prepend_buffer(blocks, stripe, bucket, start + bytes);
}

void shoal_blocks_finish_stable(const shoal_blocks *blocks, size_t stripe)
{
    for (size_t i = 0; i < 2; i++)
        if (blocks->stable_buckets[i] != NO_BUCKET)
            finish_stable_share(blocks, stripe, blocks->stable_buckets[i]);
}
