/* Keys of any width, one at a time. With a constant `size` these compile to single moves. */
#ifndef SHOAL_SORT_KEYS_H
#define SHOAL_SORT_KEYS_H

#include <stddef.h>
#include <stdint.h>

#include "base/compiler.h"
#include "portable/order.h"

typedef uint16_t stored_u16 __attribute__((aligned(1), may_alias));
typedef uint32_t stored_u32 __attribute__((aligned(1), may_alias));
typedef uint64_t stored_u64 __attribute__((aligned(1), may_alias));

ALWAYS_INLINE uint64_t load_key(const void *keys, size_t index, size_t size)
{
    switch (size) {
    case 1: return ((const uint8_t *)keys)[index];
    case 2: return ((const stored_u16 *)keys)[index];
    case 4: return ((const stored_u32 *)keys)[index];
    default: return ((const stored_u64 *)keys)[index];
    }
}

ALWAYS_INLINE void store_key(void *keys, size_t index, size_t size, uint64_t key)
{
    switch (size) {
    case 1: ((uint8_t *)keys)[index] = (uint8_t)key; break;
    case 2: ((stored_u16 *)keys)[index] = (uint16_t)key; break;
    case 4: ((stored_u32 *)keys)[index] = (uint32_t)key; break;
    default: ((stored_u64 *)keys)[index] = key;
    }
}

ALWAYS_INLINE void swap_keys(void *keys, size_t a, size_t b, size_t size)
{
    uint64_t key = load_key(keys, a, size);
    store_key(keys, a, size, load_key(keys, b, size));
    store_key(keys, b, size, key);
}

ALWAYS_INLINE void reverse_keys(void *keys, size_t first, size_t end, size_t size)
{
    for (; first + 1 < end; first++, end--)
        swap_keys(keys, first, end - 1, size);
}

ALWAYS_INLINE uint64_t load_rank(const void *keys, size_t index, size_t size, shoal_order order)
{
    return shoal_rank(order, load_key(keys, index, size));
}

/* The first position in [first, end) whose key belongs before its predecessor, or `end`. */
ALWAYS_INLINE size_t first_descent(const void *keys, size_t first, size_t end, size_t size,
                                   shoal_order order)
{
    uint64_t previous = load_rank(keys, first - 1, size, order);
    for (; first < end; first++) {
        uint64_t rank = load_rank(keys, first, size, order);
        if (rank < previous)
            break;
        previous = rank;
    }
    return first;
}

/* How many of the sorted keys rank below `rank`, or with `inclusive` not above it. */
static inline size_t keys_before(const void *keys, size_t n, size_t size, shoal_order order,
                                 uint64_t rank, bool inclusive)
{
    size_t first = 0;
    while (n > 0) {
        size_t half = n / 2;
        uint64_t middle = load_rank(keys, first + half, size, order);
        bool before = inclusive ? middle <= rank : middle < rank;
        first += before ? n - half : 0;
        n = half;
    }
    return first;
}

#endif
