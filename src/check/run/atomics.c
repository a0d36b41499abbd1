/* The compiler's atomic operations, which only these hooks carry out. */
#include <string.h>

#include "check/run/run.h"

typedef enum operation { LOAD, STORE, EXCHANGE, ADD, SUB, AND, OR, XOR, NAND, SWAP_IF } operation;

enum { ORDER_BITS = 0xFF };

typedef struct request {
    operation what;
    uint64_t operand, expected;
    int order;
} request;

static uint64_t next_value(uint64_t old, const request *asked)
{
    switch (asked->what) {
    case LOAD: return old;
    case ADD: return old + asked->operand;
    case SUB: return old - asked->operand;
    case AND: return old & asked->operand;
    case OR: return old | asked->operand;
    case XOR: return old ^ asked->operand;
    case NAND: return ~(old & asked->operand);
    case SWAP_IF: return old == asked->expected ? asked->operand : old;
    default: return asked->operand;
    }
}

/* The prelude starts an update with a relaxed load, and stops there if it would change nothing. */
ALWAYS_INLINE uint64_t perform(void *address, size_t size, request asked, shoal_caller caller)
{
    const int order = asked.order & ORDER_BITS;
    if (asked.what != LOAD && order >= __ATOMIC_RELEASE)
        shoal_order_fence(true);
    const unsigned flags = asked.what == STORE      ? ACCESS_BLIND | ACCESS_STORE_ONLY
                           : asked.what == EXCHANGE ? ACCESS_BLIND
                                                    : 0;
    shoal_observe_atomic((uintptr_t)address, size, asked.what != LOAD || order == __ATOMIC_RELAXED,
                         flags, caller);
    uint64_t old = 0;
    memcpy(&old, address, size);
    const uint64_t next = next_value(old, &asked);
    if (next != old)
        memcpy(address, &next, size);
    return old;
}

#define DEFINE_UPDATE(bits, name, what)                                                            \
    static uint##bits##_t name##_##bits(void *address, uint##bits##_t operand, int order)          \
    {                                                                                              \
        return (uint##bits##_t)perform(address, (bits) / 8, (request){what, operand, 0, order},    \
                                       CALLER());                                                  \
    }

#define DEFINE_HOOKS(bits)                                                                         \
    static uint##bits##_t load_##bits(void *address, int order)                                    \
    {                                                                                              \
        return (uint##bits##_t)perform(address, (bits) / 8, (request){LOAD, 0, 0, order},          \
                                       CALLER());                                                  \
    }                                                                                              \
    static uint##bits##_t swap_##bits(void *address, uint##bits##_t expected, uint##bits##_t next, \
                                      int order)                                                   \
    {                                                                                              \
        return (uint##bits##_t)perform(address, (bits) / 8,                                        \
                                       (request){SWAP_IF, next, expected, order}, CALLER());       \
    }                                                                                              \
    static int try_swap_##bits(void *address, uint##bits##_t *expected, uint##bits##_t next,       \
                               int order)                                                          \
    {                                                                                              \
        const uint##bits##_t wanted = *expected;                                                   \
        *expected = (uint##bits##_t)perform(address, (bits) / 8,                                   \
                                            (request){SWAP_IF, next, wanted, order}, CALLER());    \
        return *expected == wanted;                                                                \
    }                                                                                              \
    DEFINE_UPDATE(bits, store, STORE)                                                              \
    DEFINE_UPDATE(bits, exchange, EXCHANGE)                                                        \
    DEFINE_UPDATE(bits, fetch_add, ADD)                                                            \
    DEFINE_UPDATE(bits, fetch_sub, SUB)                                                            \
    DEFINE_UPDATE(bits, fetch_and, AND)                                                            \
    DEFINE_UPDATE(bits, fetch_or, OR)                                                              \
    DEFINE_UPDATE(bits, fetch_xor, XOR)                                                            \
    DEFINE_UPDATE(bits, fetch_nand, NAND)

#define NAMED(bits, name) HOOK("__tsan_atomic" #bits "_" #name, name##_##bits)
#define LIST_HOOKS(bits)                                                                           \
    NAMED(bits, load), NAMED(bits, store), NAMED(bits, exchange), NAMED(bits, fetch_add),          \
        NAMED(bits, fetch_sub), NAMED(bits, fetch_and), NAMED(bits, fetch_or),                     \
        NAMED(bits, fetch_xor), NAMED(bits, fetch_nand),                                           \
        HOOK("__tsan_atomic" #bits "_compare_exchange_val", swap_##bits),                          \
        HOOK("__tsan_atomic" #bits "_compare_exchange_weak", try_swap_##bits),                     \
        HOOK("__tsan_atomic" #bits "_compare_exchange_strong", try_swap_##bits)

DEFINE_HOOKS(8)
DEFINE_HOOKS(16)
DEFINE_HOOKS(32)
DEFINE_HOOKS(64)

const shoal_hook shoal_atomic_hooks[] = {
    LIST_HOOKS(8), LIST_HOOKS(16), LIST_HOOKS(32), LIST_HOOKS(64), {NULL, NULL},
};
