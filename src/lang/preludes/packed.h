/* Arithmetic on the bytes or the 16-bit halves of a word, for the targets other than CUDA. */
static inline int shoal_part_u(unsigned word, int at, int bits)
{
    return (int)(word >> at & ((1U << bits) - 1));
}

static inline int shoal_part_s(unsigned word, int at, int bits)
{
    return (int)(word << (32 - bits - at)) >> (32 - bits);
}

static inline int shoal_saturate_u(int value, int bits)
{
    return max(min(value, (1 << bits) - 1), 0);
}

static inline int shoal_saturate_s(int value, int bits)
{
    return max(min(value, (1 << (bits - 1)) - 1), -(1 << (bits - 1)));
}

/* clang-format off */
/* `value` can name the parts x and y, of the sign s or u, and their `bits`. */
#define SHOAL_OVER_PARTS(name, parameters, second, width, sign, value) \
    static inline unsigned name parameters \
    { \
        const int bits = width; \
        unsigned all = 0; \
        for (int at = 0; at < 32; at += bits) { \
            int x = shoal_part_##sign(first, at, bits), y = shoal_part_##sign(second, at, bits); \
            all += value; \
        } \
        return all; \
    }
#define SHOAL_IN_PLACE(value) ((unsigned)(value) & ((1U << bits) - 1)) << at
#define SHOAL_TWO_WORDS(name, sign, value) \
    SHOAL_OVER_PARTS(__v##name##2, (unsigned first, unsigned other), other, 16, sign, value) \
    SHOAL_OVER_PARTS(__v##name##4, (unsigned first, unsigned other), other, 8, sign, value)
#define SHOAL_BINARY(name, sign, value) SHOAL_TWO_WORDS(name, sign, SHOAL_IN_PLACE(value))
#define SHOAL_UNARY(name, binary) \
    static inline unsigned __v##name##2(unsigned word) { return __v##binary##2(0, word); } \
    static inline unsigned __v##name##4(unsigned word) { return __v##binary##4(0, word); }
#define SHOAL_COMPARISON(name, sign, holds) \
    SHOAL_BINARY(cmp##name, sign, -(holds)) \
    SHOAL_BINARY(set##name, sign, holds)
#define SHOAL_OF_SIGN(sign) \
    SHOAL_BINARY(add##sign##s, sign, shoal_saturate_##sign(x + y, bits)) \
    SHOAL_BINARY(sub##sign##s, sign, shoal_saturate_##sign(x - y, bits)) \
    SHOAL_BINARY(absdiff##sign, sign, abs(x - y)) \
    SHOAL_BINARY(avg##sign, sign, (x + y + (x + y >= 0)) >> 1) \
    SHOAL_BINARY(min##sign, sign, min(x, y)) \
    SHOAL_BINARY(max##sign, sign, max(x, y)) \
    SHOAL_TWO_WORDS(sad##sign, sign, abs(x - y)) \
    SHOAL_COMPARISON(lt##sign, sign, x < y) \
    SHOAL_COMPARISON(le##sign, sign, x <= y) \
    SHOAL_COMPARISON(gt##sign, sign, x > y) \
    SHOAL_COMPARISON(ge##sign, sign, x >= y)
SHOAL_OF_SIGN(s)
SHOAL_OF_SIGN(u)
SHOAL_COMPARISON(eq, u, x == y)
SHOAL_COMPARISON(ne, u, x != y)
SHOAL_BINARY(add, u, x + y)
SHOAL_BINARY(sub, u, x - y)
SHOAL_BINARY(haddu, u, (x + y) >> 1)
SHOAL_UNARY(neg, sub)
SHOAL_UNARY(negss, subss)
SHOAL_UNARY(abs, absdiffs)
static inline unsigned __vabsss2(unsigned word) { return __vmaxs2(word, __vnegss2(word)); }
static inline unsigned __vabsss4(unsigned word) { return __vmaxs4(word, __vnegss4(word)); }

/* Each part of `wide` times a byte of `bytes`, from the bit `from` on. */
static inline unsigned shoal_dot(unsigned wide, unsigned bytes, unsigned sum, int bits, int from, bool is_signed)
{
    for (int at = 0; at < 32; at += bits, from += 8)
        sum += is_signed ? shoal_part_s(wide, at, bits) * shoal_part_s(bytes, from, 8)
                         : shoal_part_u(wide, at, bits) * shoal_part_u(bytes, from, 8);
    return sum;
}

#ifdef __cplusplus
template <class Vector> unsigned shoal_word_of(Vector vector)
{
    unsigned word;
    memcpy(&word, &vector, sizeof word);
    return word;
}
#define SHOAL_DOT_OF(name, T, Wide, Bytes, bits, from) \
    static inline T name(Wide wide, Bytes bytes, T sum) \
    { \
        return shoal_dot(shoal_word_of(wide), shoal_word_of(bytes), sum, bits, from, (T)-1 < 1); \
    }
#define SHOAL_DOT(name, Wide, bits, from) \
    SHOAL_DOT_OF(name, int, int, int, bits, from) \
    SHOAL_DOT_OF(name, unsigned, unsigned, unsigned, bits, from) \
    SHOAL_DOT_OF(name, int, Wide, char4, bits, from) \
    SHOAL_DOT_OF(name, unsigned, u##Wide, uchar4, bits, from)
SHOAL_DOT(__dp4a, char4, 8, 0)
SHOAL_DOT(__dp2a_lo, short2, 16, 0)
SHOAL_DOT(__dp2a_hi, short2, 16, 16)
#undef SHOAL_DOT
#undef SHOAL_DOT_OF
#else
#define SHOAL_DOT(wide, bytes, sum, bits, from) \
    ((__typeof__((wide) + 0))shoal_dot(wide, bytes, sum, bits, from, (__typeof__((wide) + 0))-1 < 1))
#define __dp4a(wide, bytes, sum) SHOAL_DOT(wide, bytes, sum, 8, 0)
#define __dp2a_lo(wide, bytes, sum) SHOAL_DOT(wide, bytes, sum, 16, 0)
#define __dp2a_hi(wide, bytes, sum) SHOAL_DOT(wide, bytes, sum, 16, 16)
#endif

/* The steps of dynamic programming. */
#define SHOAL_EXTREME_OF(extreme, kind, T, better, add) \
    static inline T __vi##extreme##3_##kind(T x, T y, T z) { return better(better(x, y), z); } \
    static inline T __viadd##extreme##_##kind(T x, T y, T z) { return better((T)add(x, y), z); }
#define SHOAL_AT_LEAST_0(extreme, kind, T, better, greater) \
    static inline T __vi##extreme##_##kind##_relu(T x, T y) { return greater(better(x, y), 0); } \
    static inline T __vi##extreme##3_##kind##_relu(T x, T y, T z) { return greater(__vi##extreme##3_##kind(x, y, z), 0); } \
    static inline T __viadd##extreme##_##kind##_relu(T x, T y, T z) { return greater(__viadd##extreme##_##kind(x, y, z), 0); }
#define SHOAL_WRAPPED_SUM(x, y) ((unsigned)x + (unsigned)y)
#define SHOAL_STEPS(extreme) \
    SHOAL_EXTREME_OF(extreme, s32, int, extreme, SHOAL_WRAPPED_SUM) \
    SHOAL_EXTREME_OF(extreme, u32, unsigned, extreme, SHOAL_WRAPPED_SUM) \
    SHOAL_EXTREME_OF(extreme, s16x2, unsigned, __v##extreme##s2, __vadd2) \
    SHOAL_EXTREME_OF(extreme, u16x2, unsigned, __v##extreme##u2, __vadd2) \
    SHOAL_AT_LEAST_0(extreme, s32, int, extreme, max) \
    SHOAL_AT_LEAST_0(extreme, s16x2, unsigned, __v##extreme##s2, __vmaxs2)
SHOAL_STEPS(min)
SHOAL_STEPS(max)
/* clang-format on */
