/* Numbers in text, turned into integer keys that order them by their exact decimal value.
 *
 * Nothing is rounded to binary, so the locale and the floating-point state play no part. A number
 * has a key at each depth from 0. An even key says all there is; an odd key says that more digits
 * follow, so numbers that share it are ordered by their keys at the next depth. The key at depth 0
 * holds the sign, the power of ten and 16 digits, which settles nearly every real case. */
#ifndef SHOAL_IO_NUMBER_H
#define SHOAL_IO_NUMBER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* An even key that lies, like its negative, beyond the key of every number. */
#define IO_KEY_BEYOND_NUMBERS (INT64_MAX - 1)

/* Its magnitude is 0.DIGITS times ten to the power of `exponent`. */
typedef struct io_number {
    bool is_negative;
    bool is_infinite;
    const char *digits; /* in the cell, from the first that is not zero to the last such */
    size_t digit_count; /* 0 for zero */
    size_t point_at;    /* a decimal point stands before this digit; SIZE_MAX if before none */
    int64_t exponent;
} io_number;

/* A depth above 0 has a key only if the one before it was odd. */
int64_t io_number_key(const io_number *number, size_t depth);

static inline bool io_key_goes_deeper(int64_t key)
{
    return key % 2 != 0;
}

/* As the `point` below, this allows whole numbers only: no run of digits ends before it. */
#define IO_NO_POINT '0'

/* The fast way to the key at depth 0, for up to 19 digits with at most a minus sign, a point and a
 * two-digit exponent. Returns the first byte after them, or NULL for any other start. It may look
 * 17 bytes further. */
const char *io_short_number_key(const char *text, char point, int64_t *key);

#endif
