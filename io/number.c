#include "number.h"

#include <string.h>

#include "vector.h"

enum {
    LEADING_DIGITS = 16, /* in the key at depth 0 */
    DEEPER_DIGITS = 18,
    SHORT_DIGITS = 19,  /* the most that always fit a uint64_t */
    MOST_EXPONENT = 255 /* as many powers of ten as fit beside the leading digits */
};

static const uint64_t powers_of_ten[SHORT_DIGITS + 1] = {
    1U,
    10U,
    100U,
    1000U,
    10000U,
    100000U,
    1000000U,
    10000000U,
    100000000U,
    1000000000U,
    10000000000U,
    100000000000U,
    1000000000000U,
    10000000000000U,
    100000000000000U,
    1000000000000000U,
    10000000000000000U,
    100000000000000000U,
    1000000000000000000U,
    10000000000000000000U,
};

/* Ranks count magnitudes upward: zero and the tiny ones at 0, then each power of ten with every
 * choice of leading digits, then the huge ones, then infinity. */
#define RANKS_A_POWER INT64_C(9000000000000000)
#define HUGE_RANK ((2 * MOST_EXPONENT + 2) * RANKS_A_POWER)

_Static_assert(HUGE_RANK + 1 < IO_KEY_BEYOND_NUMBERS / 2, "every rank needs a key");

static int64_t rank_of(int64_t exponent, uint64_t leading_digits)
{
    return (exponent + MOST_EXPONENT) * RANKS_A_POWER + (int64_t)leading_digits;
}

static int64_t key_of(bool is_negative, int64_t rank, bool goes_deeper)
{
    const int64_t key = 2 * rank + goes_deeper;
    return is_negative ? -key : key;
}

/* `count` digits from the one at `first`, with zeros beyond the last. */
static uint64_t digits_at(const io_number *number, size_t first, size_t count)
{
    uint64_t value = 0;
    size_t i = first;
    for (; i < first + count && i < number->digit_count; i++)
        value = 10 * value + (uint64_t)(number->digits[i + (i >= number->point_at)] - '0');
    return value * powers_of_ten[first + count - i];
}

static int64_t deeper_key(const io_number *number, size_t first)
{
    return key_of(number->is_negative, (int64_t)digits_at(number, first, DEEPER_DIGITS),
                  number->digit_count > first + DEEPER_DIGITS);
}

/* Tiny numbers share one key at depth 0, and huge ones another; their exponents come next. */
static int64_t extreme_key(const io_number *number, size_t depth)
{
    if (depth == 0)
        return key_of(number->is_negative, number->exponent > 0 ? HUGE_RANK : 0, true);
    if (depth == 1)
        return key_of(number->is_negative, number->exponent, true);
    return deeper_key(number, (depth - 2) * DEEPER_DIGITS);
}

int64_t io_number_key(const io_number *number, size_t depth)
{
    if (number->is_infinite)
        return key_of(number->is_negative, HUGE_RANK + 1, false);
    if (number->digit_count == 0)
        return 0;
    if (number->exponent < -MOST_EXPONENT || number->exponent > MOST_EXPONENT)
        return extreme_key(number, depth);
    if (depth > 0)
        return deeper_key(number, LEADING_DIGITS + (depth - 1) * DEEPER_DIGITS);
    return key_of(number->is_negative,
                  rank_of(number->exponent, digits_at(number, 0, LEADING_DIGITS)),
                  number->digit_count > LEADING_DIGITS);
}

/* Each byte holds a digit's value. Neighbours are joined into twos, fours and an eight. */
static inline uint64_t join_digits(uint64_t word)
{
    word = (word * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FFU;
    word = (word * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFFU;
    return word * (UINT64_C(10000) << 32 | 1) >> 32;
}

/* Appends a run of digits to `*value`, which may wrap, and returns its length. Taking eight at a
 * time spares the mispredicted branch at the end of each run. */
static inline size_t append_digits(const char *text, uint64_t *value)
{
    const uint64_t each_byte = 0x0101010101010101U;
    for (size_t length = 0;; length += 8) {
        uint64_t word = 0;
        memcpy(&word, text + length, sizeof word);
        word ^= each_byte * '0';
        const uint64_t above_nine = (word | (word + each_byte * (0x80 - 10))) & (each_byte * 0x80);
        const unsigned count = above_nine == 0 ? 8 : (unsigned)__builtin_ctzll(above_nine) / 8;
        if (count == 0)
            return length;
        *value = *value * powers_of_ten[count] + join_digits(word << (64 - 8 * count));
        if (count < 8)
            return length + count;
    }
}

static int count_digits(uint64_t value)
{
    /* 77 / 256 is so near log10(2) that the estimate is right or one short. */
    const int estimate = (64 - __builtin_clzll(value)) * 77 / 256;
    return estimate + (value >= powers_of_ten[estimate]);
}

/* Adds an exponent of up to two digits, with which no short number becomes tiny or huge. */
static const char *add_short_exponent(const char *text, int64_t *exponent)
{
    const bool is_negative = *text == '-';
    text += is_negative || *text == '+';
    uint64_t value = 0;
    const size_t length = append_digits(text, &value);
    if (length == 0 || length > 2)
        return NULL;
    *exponent += is_negative ? -(int64_t)value : (int64_t)value;
    return text + length;
}

__attribute__((noinline)) static const char *key_by_runs(const char *text, char point, int64_t *key)
{
    const bool is_negative = *text == '-';
    text += is_negative;
    uint64_t value = 0;
    const size_t whole = append_digits(text, &value);
    size_t fraction = 0;
    text += whole;
    if (*text == point) {
        fraction = append_digits(text + 1, &value);
        text += 1 + fraction;
    }
    if (whole + fraction == 0 || text[-1] == ',' || whole + fraction > SHORT_DIGITS)
        return NULL;
    int64_t exponent = -(int64_t)fraction;
    if (*text == 'e' || *text == 'E')
        text = add_short_exponent(text + 1, &exponent);
    if (value == 0) {
        *key = 0;
        return text;
    }

    /* Scaling up to 19 digits first makes the divisor a constant. */
    const int count = count_digits(value);
    const uint64_t scaled = value * powers_of_ten[SHORT_DIGITS - count];
    const uint64_t divisor = powers_of_ten[SHORT_DIGITS - LEADING_DIGITS];
    *key = key_of(is_negative, rank_of(exponent + count, scaled / divisor), scaled % divisor != 0);
    return text;
}

/* All ones in the first `count` bytes. */
static inline byte_vector first_bytes(size_t count)
{
    static const uint64_t edge[4] = {UINT64_MAX, UINT64_MAX, 0, 0};
    return vector_at((const char *)edge + VECTOR_BYTES - count);
}

/* Most numbers fit a vector and start with a significant digit. Without the point, and with zeros
 * after them, they are the key's leading digits as they stand. */
const char *io_short_number_key(const char *text, char point, int64_t *key)
{
    const bool is_negative = *text == '-';
    const char *digits = text + is_negative;
    const uint32_t others = ~bits_of_digits(digits);
    const size_t whole = (size_t)__builtin_ctz(others);
    const bool has_point = digits[whole] == point;
    const size_t length = (size_t)__builtin_ctz(others & (others - has_point));
    if (whole == 0 || *digits == '0' || length >= VECTOR_BYTES || digits[length - 1] == ',' ||
        (digits[length] | ' ') == 'e')
        return key_by_runs(text, point, key);

    const byte_vector in_whole = first_bytes(whole);
    const byte_vector joined = (vector_at(digits) & in_whole) | (vector_at(digits + 1) & ~in_whole);
    const byte_vector values = (joined ^ '0') & first_bytes(length - has_point);
    uint64_t halves[2];
    memcpy(halves, &values, sizeof halves);
    const uint64_t leading = join_digits(halves[0]) * powers_of_ten[8] + join_digits(halves[1]);
    *key = key_of(is_negative, rank_of((int64_t)whole, leading), false);
    return digits + length;
}
