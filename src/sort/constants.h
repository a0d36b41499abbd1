/* For scalar inner loops: a key's kind or an item's size as constants, and choices without
 * branches. */
#ifndef SHOAL_SORT_CONSTANTS_H
#define SHOAL_SORT_CONSTANTS_H

#include "sort/keys.h"

/* The same order, in a form from which the compiler can drop what this kind of key doesn't use. */
ALWAYS_INLINE shoal_order order_of_kind(shoal_order order, size_t size, bool is_float)
{
    order.top_bit = (uint64_t)1 << (8 * size - 1);
    order.infinity = is_float ? order.infinity | order.top_bit >> 1 : 0;
    return order;
}

#define CALL_FOR_KIND(size, is_float, order, function, ...)                                        \
    function(__VA_ARGS__, size, order_of_kind(order, size, is_float))

#define CALL_FOR_WIDTH(size, order, ...)                                                           \
    ((order).infinity ? CALL_FOR_KIND(size, true, order, __VA_ARGS__)                              \
                      : CALL_FOR_KIND(size, false, order, __VA_ARGS__))

/* WITH_KEY_KIND(size, order, function, arguments...) is function(arguments..., size, order). */
#define WITH_KEY_KIND(size, order, ...)                                                            \
    ((size) == 8   ? CALL_FOR_WIDTH(8, order, __VA_ARGS__)                                         \
     : (size) == 4 ? CALL_FOR_WIDTH(4, order, __VA_ARGS__)                                         \
     : (size) == 2 ? CALL_FOR_WIDTH(2, order, __VA_ARGS__)                                         \
                   : CALL_FOR_KIND(1, false, order, __VA_ARGS__))

/* WITH_ITEM_SIZE(size, function, arguments...) is function(arguments..., size).
 * Copying an item takes a move or two when its size is a constant, and a call when it isn't. */
#define WITH_ITEM_SIZE(size, function, ...)                                                        \
    ((size) == 8    ? function(__VA_ARGS__, 8)                                                     \
     : (size) == 4  ? function(__VA_ARGS__, 4)                                                     \
     : (size) == 16 ? function(__VA_ARGS__, 16)                                                    \
     : (size) == 12 ? function(__VA_ARGS__, 12)                                                    \
     : (size) == 24 ? function(__VA_ARGS__, 24)                                                    \
     : (size) == 32 ? function(__VA_ARGS__, 32)                                                    \
     : (size) == 2  ? function(__VA_ARGS__, 2)                                                     \
     : (size) == 1  ? function(__VA_ARGS__, 1)                                                     \
                    : function(__VA_ARGS__, size))

ALWAYS_INLINE bool goes_before(uint64_t rank, uint64_t other, bool wins_ties)
{
    return wins_ties ? rank <= other : rank < other;
}

/* Arithmetic, because compilers turn the conditional operator into a branch when they see fit. */
ALWAYS_INLINE uint64_t choose(bool condition, uint64_t if_true, uint64_t if_false)
{
    return if_false ^ ((if_true ^ if_false) & (0 - (uint64_t)condition));
}

#endif
