/* The arguments of a kernel's launch. <shoal/kernel.h> includes this. */
#ifndef SHOAL_ARGUMENTS_H
#define SHOAL_ARGUMENTS_H

#include <shoal/device.h>

typedef enum shoal_argument_kind {
    SHOAL_ARGUMENT_BUFFER = 1,
    SHOAL_ARGUMENT_SIGNED = 2,
    SHOAL_ARGUMENT_UNSIGNED = 3,
    SHOAL_ARGUMENT_REAL = 4,
    SHOAL_ARGUMENT_BYTES = 5,
    SHOAL_ARGUMENT_MEMBERS = 6
} shoal_argument_kind;

/* A pointer parameter takes a buffer of the same device, or a NULL one. An integer parameter takes
 * any integer that it can hold, and a floating-point one any number. A struct takes its bytes, or
 * an argument for each member. The launch copies both. This struct never grows. */
typedef struct shoal_argument {
    uint64_t kind; /* a shoal_argument_kind */
    union {
        shoal_buffer *buffer;
        int64_t signed_value;
        uint64_t unsigned_value;
        double real_value;
        const void *bytes;
        const struct shoal_argument *members;
    } as;
    /* Into a buffer, in bytes: a multiple of the element's size. Or how many bytes or members. */
    uint64_t offset;
} shoal_argument;

static inline shoal_argument shoal_buffer_argument_at(shoal_buffer *buffer, uint64_t offset)
{
    shoal_argument argument = {SHOAL_ARGUMENT_BUFFER, {buffer}, offset};
    return argument;
}

static inline shoal_argument shoal_buffer_argument(shoal_buffer *buffer)
{
    return shoal_buffer_argument_at(buffer, 0);
}

static inline shoal_argument shoal_signed_argument(int64_t value)
{
    shoal_argument argument = {SHOAL_ARGUMENT_SIGNED, {NULL}, 0};
    argument.as.signed_value = value;
    return argument;
}

static inline shoal_argument shoal_unsigned_argument(uint64_t value)
{
    shoal_argument argument = {SHOAL_ARGUMENT_UNSIGNED, {NULL}, 0};
    argument.as.unsigned_value = value;
    return argument;
}

static inline shoal_argument shoal_real_argument(double value)
{
    shoal_argument argument = {SHOAL_ARGUMENT_REAL, {NULL}, 0};
    argument.as.real_value = value;
    return argument;
}

/* For a struct that holds no pointer, or an array in one: shoal_bytes_argument(&box, sizeof box) */
static inline shoal_argument shoal_bytes_argument(const void *bytes, size_t size)
{
    shoal_argument argument = {SHOAL_ARGUMENT_BYTES, {NULL}, size};
    argument.as.bytes = bytes;
    return argument;
}

/* For any struct, or an array in one: shoal_members_argument(SHOAL_ARGUMENTS(width, buffer)) */
static inline shoal_argument shoal_members_argument(const shoal_argument *members, size_t count)
{
    shoal_argument argument = {SHOAL_ARGUMENT_MEMBERS, {NULL}, count};
    argument.as.members = members;
    return argument;
}

static inline shoal_argument shoal_private_same(shoal_argument argument)
{
    return argument;
}

/* clang-format off */
#define SHOAL_PRIVATE_MAKERS(each) \
    each(shoal_buffer *, shoal_buffer_argument) \
    each(shoal_argument, shoal_private_same) \
    each(float, shoal_real_argument) \
    each(double, shoal_real_argument) \
    each(char, shoal_signed_argument) \
    each(signed char, shoal_signed_argument) \
    each(short, shoal_signed_argument) \
    each(int, shoal_signed_argument) \
    each(long, shoal_signed_argument) \
    each(long long, shoal_signed_argument) \
    each(bool, shoal_unsigned_argument) \
    each(unsigned char, shoal_unsigned_argument) \
    each(unsigned short, shoal_unsigned_argument) \
    each(unsigned, shoal_unsigned_argument) \
    each(unsigned long, shoal_unsigned_argument) \
    each(unsigned long long, shoal_unsigned_argument)
/* clang-format on */

/* SHOAL_ARGUMENTS(x, y, n) stands for the last two arguments of shoal_launch, in C11 and C++11. It
 * takes 1 to 16 values, evaluated once each: buffers, numbers or shoal_arguments. Anything else,
 * such as a pointer to host memory, fails to compile. SHOAL_ARGUMENT(x) makes a single one. */
#ifdef __cplusplus
extern "C++" {
#define SHOAL_PRIVATE_OVERLOAD(type, make)                                                         \
    static inline shoal_argument shoal_private_argument(type value)                                \
    {                                                                                              \
        return make(value);                                                                        \
    }
SHOAL_PRIVATE_MAKERS(SHOAL_PRIVATE_OVERLOAD)
static inline shoal_argument shoal_private_argument(const void *host_memory) = delete;

template <size_t count> struct shoal_private_arguments {
    shoal_argument items[count];
    const shoal_argument *data() const
    {
        return items;
    }
};

template <typename... types>
static inline shoal_private_arguments<sizeof...(types)> shoal_private_list(types... values)
{
    static_assert(sizeof...(types) <= 16, "SHOAL_ARGUMENTS takes at most 16 values");
    return {{shoal_private_argument(values)...}};
}
}
#define SHOAL_ARGUMENT(value) shoal_private_argument(value)
#define SHOAL_ARGUMENTS(...)                                                                       \
    shoal_private_list(__VA_ARGS__).data(), SHOAL_PRIVATE_COUNT(__VA_ARGS__)
#else
#define SHOAL_PRIVATE_CASE(type, make) , type : (make) /* NOLINT(bugprone-macro-parentheses) */
#define SHOAL_ARGUMENT(value) _Generic((value)SHOAL_PRIVATE_MAKERS(SHOAL_PRIVATE_CASE))(value)
#define SHOAL_ARGUMENTS(...)                                                                       \
    (const shoal_argument[]){SHOAL_PRIVATE_LIST(SHOAL_PRIVATE_COUNT(__VA_ARGS__), __VA_ARGS__)},   \
        SHOAL_PRIVATE_COUNT(__VA_ARGS__)

#define SHOAL_PRIVATE_LIST(count, ...) SHOAL_PRIVATE_LIST_OF(count, __VA_ARGS__)
#define SHOAL_PRIVATE_LIST_OF(count, ...) SHOAL_PRIVATE_LIST_##count(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_1(a) SHOAL_ARGUMENT(a)
#define SHOAL_PRIVATE_LIST_2(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_1(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_3(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_2(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_4(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_3(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_5(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_4(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_6(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_5(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_7(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_6(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_8(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_7(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_9(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_8(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_10(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_9(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_11(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_10(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_12(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_11(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_13(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_12(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_14(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_13(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_15(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_14(__VA_ARGS__)
#define SHOAL_PRIVATE_LIST_16(a, ...) SHOAL_ARGUMENT(a), SHOAL_PRIVATE_LIST_15(__VA_ARGS__)
#endif

#define SHOAL_PRIVATE_COUNT(...)                                                                   \
    SHOAL_PRIVATE_17TH(__VA_ARGS__, 16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0)
#define SHOAL_PRIVATE_17TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, ...) q

#endif
