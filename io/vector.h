/* Text, sixteen bytes at a time. */
#ifndef SHOAL_IO_VECTOR_H
#define SHOAL_IO_VECTOR_H

#include <stdint.h>
#include <string.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

enum { VECTOR_BYTES = 16 };

typedef signed char byte_vector __attribute__((vector_size(VECTOR_BYTES)));
typedef uint32_t word_vector __attribute__((vector_size(VECTOR_BYTES)));

static inline byte_vector vector_at(const char *text)
{
    byte_vector bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* GCC spreads a lone byte by storing it and loading four, which stalls; so it is given four. */
static inline byte_vector matches(const char *text, char wanted)
{
    const uint32_t four = (unsigned char)wanted * 0x01010101U;
    return vector_at(text) == (byte_vector)(word_vector){four, four, four, four};
}

/* One bit for each byte that matched. */
static inline uint32_t bits_of(byte_vector matched)
{
#ifdef __SSE2__
    return (uint32_t)_mm_movemask_epi8((__m128i)matched);
#else
    uint64_t halves[2];
    memcpy(halves, &matched, sizeof halves);
    /* Each byte keeps a bit of its own, and the product's top byte adds them up. */
    const uint64_t own_bit = 0x8040201008040201U;
    const uint64_t each_byte = 0x0101010101010101U;
    return (uint32_t)((halves[0] & own_bit) * each_byte >> 56 |
                      (halves[1] & own_bit) * each_byte >> 56 << 8);
#endif
}

static inline uint32_t bits_of_digits(const char *text)
{
    return bits_of((vector_at(text) >= '0') & (vector_at(text) <= '9'));
}

#endif
