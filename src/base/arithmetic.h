/* Small integer helpers. */
#ifndef SHOAL_BASE_ARITHMETIC_H
#define SHOAL_BASE_ARITHMETIC_H

#include <stddef.h>
#include <stdint.h>

/* 2^64 over the golden ratio: a product with it scatters neighbouring numbers over its high bits.
 */
#define GOLDEN_RATIO UINT64_C(0x9E3779B97F4A7C15)

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t clamp_size(size_t value, size_t low, size_t high)
{
    return min_size(max_size(value, low), high);
}

static inline size_t divide_up(size_t value, size_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

static inline size_t round_up(size_t value, size_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

/* Bits needed to write `value`; 0 for 0. */
static inline unsigned bit_width(uint64_t value)
{
    return value ? 64U - (unsigned)__builtin_clzll(value) : 0;
}

/* The least right shift after which `value` fits in `bits` bits. */
static inline unsigned shift_to_fit(uint64_t value, unsigned bits)
{
    return bit_width(value) > bits ? bit_width(value) - bits : 0;
}

static inline uint64_t multiply_high(uint64_t a, uint64_t b)
{
    __extension__ typedef unsigned __int128 product;
    return (uint64_t)(((product)a * b) >> 64);
}

#endif
