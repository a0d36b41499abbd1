/* A gather, then a copy back. Fresh pages cost more than either, so an item's head is gathered over
 * the index that fetched it, and only a tail that doesn't fit there takes scratch. A long tail goes
 * through the same scratch in several stripes. */
#include "sort/records/permute.h"

#include <string.h>

#include "sort/constants.h"
#include "sort/records/ranges.h"

enum { SLOT = sizeof(uint64_t), LEAST_STRIPE = 2 * CACHE_LINE, MOST_STRIPES = 8 };

/* The same bytes of every item. */
typedef struct stripe {
    char *start;
    size_t stride;
    size_t bytes;
} stripe;

typedef struct pass {
    stored_u64 *order;
    stripe head; /* of 1, 2, 4 or 8 bytes, or of none while the order is still needed */
    stripe tail;
    char *held_tails;
    size_t held_stride;
} pass;

ALWAYS_INLINE void gather(pass own, size_t first, size_t end, size_t head_bytes, size_t tail_bytes)
{
    for (size_t i = first; i < end; i++) {
        size_t later = own.order[min_size(i + GATHER_AHEAD, end - 1)];
        size_t source = own.order[i];
        if (head_bytes) {
            prefetch_past(own.head.start, later * own.head.stride);
            own.order[i] = load_key(own.head.start + source * own.head.stride, 0, head_bytes);
        }
        if (tail_bytes) {
            prefetch_past(own.tail.start, later * own.tail.stride);
            prefetch_past(own.tail.start, later * own.tail.stride + tail_bytes - 1);
            memcpy(own.held_tails + i * own.held_stride, own.tail.start + source * own.tail.stride,
                   tail_bytes);
        }
    }
}

ALWAYS_INLINE void put_back(pass own, size_t first, size_t end, size_t head_bytes,
                            size_t tail_bytes)
{
    for (size_t i = first; i < end; i++) {
        if (head_bytes)
            store_key(own.head.start + i * own.head.stride, 0, head_bytes, own.order[i]);
        if (tail_bytes)
            memcpy(own.tail.start + i * own.tail.stride, own.held_tails + i * own.held_stride,
                   tail_bytes);
    }
}

ALWAYS_INLINE void move(const pass *task, size_t first, size_t end, bool back, size_t head_bytes,
                        size_t tail_bytes)
{
    if (back)
        put_back(*task, first, end, head_bytes, tail_bytes);
    else
        gather(*task, first, end, head_bytes, tail_bytes);
}

ALWAYS_INLINE void move_with_head(const pass *task, size_t first, size_t end, bool back,
                                  size_t head_bytes)
{
    if (task->tail.bytes == 0)
        move(task, first, end, back, head_bytes, 0);
    else
        WITH_ITEM_SIZE(task->tail.bytes, move, task, first, end, back, head_bytes);
}

ALWAYS_INLINE void move_any(const pass *task, size_t first, size_t end, bool back)
{
    switch (task->head.bytes) {
    case 4: move_with_head(task, first, end, back, 4); break;
    case 8: move_with_head(task, first, end, back, 8); break;
    default: move_with_head(task, first, end, back, task->head.bytes);
    }
}

static void gather_range(void *context, size_t first, size_t end)
{
    move_any(context, first, end, false);
}

static void put_range_back(void *context, size_t first, size_t end)
{
    move_any(context, first, end, true);
}

/* Scratch for each item. */
static size_t stripe_bytes(size_t head_bytes, size_t tail_bytes)
{
    if (head_bytes + tail_bytes <= SLOT)
        return 0;
    size_t share = round_up(divide_up(tail_bytes, MOST_STRIPES), CACHE_LINE);
    return min_size(tail_bytes, max_size(share, LEAST_STRIPE));
}

static void permute(stored_u64 *order, size_t n, stripe head, stripe tail, unsigned threads,
                    shoal_arena scratch)
{
    size_t width = stripe_bytes(head.bytes, tail.bytes);
    pass task = {.order = order};
    if (width) {
        task.held_tails = arena_take(&scratch, n * width);
        task.held_stride = width;
    } else {
        /* The head is a little-endian number, which leaves the end of its slot free. */
        task.held_tails = (char *)order + head.bytes;
        task.held_stride = SLOT;
        width = tail.bytes;
    }
    do {
        task.tail = (stripe){tail.start, tail.stride, min_size(width, tail.bytes)};
        tail.start += task.tail.bytes;
        tail.bytes -= task.tail.bytes;
        if (tail.bytes == 0)
            task.head = head;
        for_ranges(threads, n, gather_range, &task);
        for_ranges(threads, n, put_range_back, &task);
    } while (tail.bytes > 0);
}

size_t shoal_permute_pairs_bytes(size_t n, size_t key_bytes, size_t value_bytes)
{
    size_t width = stripe_bytes(key_bytes, value_bytes);
    return width ? arena_bytes(n * width) : 0;
}

void shoal_permute_pairs(stored_u64 *order, size_t n, void *keys, size_t key_bytes, void *values,
                         size_t value_bytes, unsigned threads, shoal_arena scratch)
{
    permute(order, n, (stripe){keys, key_bytes, key_bytes},
            (stripe){values, value_bytes, value_bytes}, threads, scratch);
}

size_t shoal_permute_bytes(size_t n, size_t item_bytes)
{
    return item_bytes > SLOT ? shoal_permute_pairs_bytes(n, SLOT, item_bytes - SLOT) : 0;
}

void shoal_permute(stored_u64 *order, size_t n, void *items, size_t item_bytes, unsigned threads,
                   shoal_arena scratch)
{
    size_t head_bytes = SLOT;
    while (head_bytes > item_bytes)
        head_bytes /= 2;
    permute(order, n, (stripe){items, item_bytes, head_bytes},
            (stripe){(char *)items + head_bytes, item_bytes, item_bytes - head_bytes}, threads,
            scratch);
}

static void count_up(void *context, size_t first, size_t end)
{
    stored_u64 *order = context;
    for (size_t i = first; i < end; i++)
        order[i] = i;
}

void shoal_identity_order(stored_u64 *order, size_t n, unsigned threads)
{
    for_ranges(threads, n, count_up, order);
}
