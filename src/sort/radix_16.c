/* Radix sort of 16-bit keys, a byte at a time, for too few of them to repay 65,536 counters. */
#include "sort/constants.h"
#include "sort/narrow.h"

enum { DIGITS = 256, BATCH = 8 };

/* In batches, so that no counter's load follows a store whose address is unknown. */
ALWAYS_INLINE void move_batch(const stored_u16 *from, size_t count, stored_u16 *to, uint32_t *next,
                              shoal_order order, unsigned shift)
{
    uint16_t keys[BATCH];
    size_t places[BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        keys[i] = from[i];
        places[i] = next[shoal_rank(order, keys[i]) >> shift & (DIGITS - 1)]++;
    }
    UNROLLED
    for (size_t i = 0; i < count; i++)
        to[places[i]] = keys[i];
}

ALWAYS_INLINE void move_keys(const stored_u16 *from, size_t n, stored_u16 *to, uint32_t *counts,
                             shoal_order order, unsigned shift)
{
    for (uint32_t digit = 0, place = 0; digit < DIGITS; digit++) {
        uint32_t count = counts[digit];
        counts[digit] = place;
        place += count;
    }
    size_t i = 0;
    for (; i + BATCH <= n; i += BATCH)
        move_batch(from + i, BATCH, to, counts, order, shift);
    for (; i < n; i++)
        move_batch(from + i, 1, to, counts, order, shift);
}

ALWAYS_INLINE void sort_by_bytes(stored_u16 *keys, size_t n, uint16_t *spare, shoal_order order)
{
    uint32_t low[DIGITS] = {0}, high[DIGITS] = {0};
    for (size_t i = 0; i < n; i++) {
        uint64_t rank = shoal_rank(order, keys[i]);
        low[rank % DIGITS]++;
        high[rank / DIGITS]++;
    }
    move_keys(keys, n, spare, low, order, 0);
    move_keys(spare, n, keys, high, order, 8);
}

void shoal_radix_sort_16(void *keys, size_t n, uint16_t *spare, shoal_order order)
{
    if (order.infinity)
        sort_by_bytes(keys, n, spare, order_of_kind(order, sizeof *spare, true));
    else
        sort_by_bytes(keys, n, spare, order_of_kind(order, sizeof *spare, false));
}
