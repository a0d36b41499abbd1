/* Sets of a buffer's bytes, a bit for each. */
#ifndef SHOAL_CHECK_BITS_H
#define SHOAL_CHECK_BITS_H

#include <stdbool.h>

#include "base/arithmetic.h"

static inline size_t bytes_for_bits(size_t bits)
{
    return (bits / 64 + 1) * sizeof(uint64_t);
}

static inline void set_bits(uint64_t *bits, size_t first, size_t end, bool value)
{
    while (first < end) {
        size_t count = min_size(64 - first % 64, end - first);
        uint64_t mask = UINT64_MAX >> (64 - count) << first % 64;
        bits[first / 64] = value ? bits[first / 64] | mask : bits[first / 64] & ~mask;
        first += count;
    }
}

/* The first index from `first` on that has the value, or `end`. */
static inline size_t find_bit(const uint64_t *bits, size_t first, size_t end, bool value)
{
    for (; first < end; first = (first | 63) + 1) {
        uint64_t word = (value ? bits[first / 64] : ~bits[first / 64]) >> first % 64;
        if (word)
            return min_size(first + (size_t)__builtin_ctzll(word), end);
    }
    return end;
}

/* Finds the next run of set bits at or after `*last`, which is where the one before ended. */
static inline bool next_run(const uint64_t *bits, size_t end, size_t *first, size_t *last)
{
    *first = find_bit(bits, *last, end, true);
    *last = find_bit(bits, *first, end, false);
    return *first < end;
}

#endif
