/* Radix sort of 16-bit integers, a byte at a time, for too few of them to repay 65,536 counters.
 * Loops go in batches, so that no load waits behind a store whose address is unknown. */
#include "sort/keys.h"
#include "sort/narrow.h"

enum { DIGITS = 256, BATCH = 8 };

ALWAYS_INLINE void load_batch(const stored_u16 *from, size_t count, size_t *keys)
{
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        keys[i] = from[i];
        SETTLE(keys[i]);
    }
}

ALWAYS_INLINE void count_batch(const stored_u16 *from, size_t count, uint32_t *low, uint32_t *high)
{
    size_t keys[BATCH];
    load_batch(from, count, keys);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        low[keys[i] % DIGITS]++;
        high[keys[i] / DIGITS]++;
    }
}

ALWAYS_INLINE void move_batch(const stored_u16 *from, size_t count, stored_u16 *to, uint32_t *next,
                              unsigned shift)
{
    size_t places[BATCH];
    load_batch(from, count, places);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        places[i] = next[(places[i] >> shift) % DIGITS]++;
        SETTLE(places[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++)
        to[places[i]] = from[i];
}

ALWAYS_INLINE void move_keys(const stored_u16 *from, size_t n, stored_u16 *to, uint32_t *counts,
                             uint64_t flip, unsigned shift)
{
    for (uint32_t rank = 0, place = 0; rank < DIGITS; rank++) {
        uint32_t *counter = &counts[(rank ^ flip >> shift) % DIGITS];
        uint32_t count = *counter;
        *counter = place;
        place += count;
    }
    size_t i = 0;
    for (; i + BATCH <= n; i += BATCH)
        move_batch(from + i, BATCH, to, counts, shift);
    for (; i < n; i++)
        move_batch(from + i, 1, to, counts, shift);
}

void shoal_radix_sort_16(stored_u16 *keys, size_t n, uint16_t *spare, uint64_t flip)
{
    uint32_t low[DIGITS] = {0}, high[DIGITS] = {0};
    size_t i = 0;
    for (; i + BATCH <= n; i += BATCH)
        count_batch(keys + i, BATCH, low, high);
    for (; i < n; i++)
        count_batch(keys + i, 1, low, high);
    move_keys(keys, n, spare, low, flip, 0);
    move_keys(spare, n, keys, high, flip, 8);
}
