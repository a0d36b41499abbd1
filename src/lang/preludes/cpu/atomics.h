/* Atomics, on any number of 32 or 64 bits. As in CUDA they order nothing else.
 *
 * No other thread of the host touches a block's memory, so there they are plain operations. A
 * checker defines its own hook before the prelude, and evaluates `operation` in it. */
#ifndef SHOAL_ATOMIC_HOOK
#define SHOAL_ATOMIC_HOOK(address, operation) (operation)
#endif

/* These expressions can name shoal_at, shoal_operand and shoal_old. `next` is what to store, and
 * `in_global_memory` does so and sets shoal_old. */
#define SHOAL_ATOMIC(address, operand, next, in_global_memory)                                     \
    ({                                                                                             \
        SHOAL_AUTO shoal_at = &(address)[0];                                                       \
        __typeof__(+*shoal_at) shoal_operand = (operand), shoal_old;                               \
        SHOAL_ASSERT(sizeof *shoal_at == 4 || sizeof *shoal_at == 8,                               \
                     "an atomic needs a number of 32 or 64 bits");                                 \
        SHOAL_ATOMIC_HOOK(shoal_at, ({                                                             \
                              if (__builtin_expect(shoal_is_block_memory(shoal_at), 1)) {          \
                                  shoal_old = *shoal_at;                                           \
                                  *shoal_at = (next);                                              \
                              } else {                                                             \
                                  in_global_memory;                                                \
                              }                                                                    \
                          }));                                                                     \
        +shoal_old;                                                                                \
    })

/* It stores nothing where nothing would change, so a maximum that is seldom raised stays shared. */
#define SHOAL_BY_RETRYING(next)                                                                    \
    __typeof__(shoal_old) shoal_next;                                                              \
    __atomic_load(shoal_at, &shoal_old, __ATOMIC_RELAXED);                                         \
    do                                                                                             \
        shoal_next = (next);                                                                       \
    while (SHOAL_BITS_AS(uint64_t, shoal_next) != SHOAL_BITS_AS(uint64_t, shoal_old) &&            \
           !__atomic_compare_exchange(shoal_at, &shoal_old, &shoal_next, true, __ATOMIC_RELAXED,   \
                                      __ATOMIC_RELAXED))

/* The casts let it compile for floating-point numbers, which never get here. */
#define SHOAL_BY_FETCHING(fetch)                                                                   \
    shoal_old = (__typeof__(shoal_old))(sizeof shoal_old == 4                                      \
                                            ? fetch((volatile uint32_t *)shoal_at,                 \
                                                    (uint32_t)shoal_operand, __ATOMIC_RELAXED)     \
                                            : fetch((volatile uint64_t *)shoal_at,                 \
                                                    (uint64_t)shoal_operand, __ATOMIC_RELAXED))

#define SHOAL_UPDATE(address, operand, next)                                                       \
    SHOAL_ATOMIC(address, operand, next, SHOAL_BY_RETRYING(next))

#define SHOAL_ARITHMETIC(address, operand, next, fetch)                                            \
    SHOAL_ATOMIC(                                                                                  \
        address, operand, next, if ((__typeof__(shoal_old))0.5 != 0) {                             \
            SHOAL_BY_RETRYING(next);                                                               \
        } else SHOAL_BY_FETCHING(fetch))

#define atomicAdd(p, v) SHOAL_ARITHMETIC(p, v, shoal_old + shoal_operand, __atomic_fetch_add)
#define atomicSub(p, v) SHOAL_ARITHMETIC(p, v, shoal_old - shoal_operand, __atomic_fetch_sub)
#define atomicAnd(p, v) SHOAL_ARITHMETIC(p, v, shoal_operand &shoal_old, __atomic_fetch_and)
#define atomicOr(p, v) SHOAL_ARITHMETIC(p, v, shoal_operand | shoal_old, __atomic_fetch_or)
#define atomicXor(p, v) SHOAL_ARITHMETIC(p, v, shoal_operand ^ shoal_old, __atomic_fetch_xor)
#define atomicMin(p, v) SHOAL_UPDATE(p, v, shoal_operand < shoal_old ? shoal_operand : shoal_old)
#define atomicMax(p, v) SHOAL_UPDATE(p, v, shoal_operand > shoal_old ? shoal_operand : shoal_old)
#define atomicInc(p, v) SHOAL_UPDATE(p, v, shoal_wrapped_increment(shoal_old, shoal_operand))
#define atomicDec(p, v) SHOAL_UPDATE(p, v, shoal_wrapped_decrement(shoal_old, shoal_operand))

#define atomicExch(p, v)                                                                           \
    SHOAL_ATOMIC(p, v, shoal_operand,                                                              \
                 __atomic_exchange(shoal_at, &shoal_operand, &shoal_old, __ATOMIC_RELAXED))

#define atomicCAS(p, expected, v)                                                                  \
    ({                                                                                             \
        __typeof__(+*(p)) shoal_expected = (expected);                                             \
        SHOAL_UPDATE(p, v, shoal_old == shoal_expected ? shoal_operand : shoal_old);               \
    })

/* In C++ they are functions, so that a program may add overloads of its own. */
#ifdef __cplusplus
#define SHOAL_AS_FUNCTION(name)                                                                    \
    template <class T> SHOAL_INLINE auto(name)(T * p, decltype(+*p) v)                             \
    {                                                                                              \
        return name(p, v);                                                                         \
    }
template <class T, char (*)[sizeof(T) != 2 ? 1 : -1] = nullptr>
SHOAL_INLINE auto(atomicCAS)(T *p, decltype(+*p) expected, decltype(+*p) v)
{
    return atomicCAS(p, expected, v);
}
template <class T = void>
SHOAL_INLINE uint16_t(atomicCAS)(uint16_t *p, uint16_t expected, uint16_t v)
{
    return SHOAL_ATOMIC_HOOK(p, __sync_val_compare_and_swap(p, expected, v));
}
template <class T> T shoal_plain_copy(T);
/* The front end puts this around a read whose value an atomicCAS goes on to test: see guesses.c. */
template <class T> SHOAL_INLINE auto shoal_guess(T *p)
{
    if constexpr (sizeof *p < 2 || sizeof *p > 8 || __is_class(T) || __is_union(T) ||
                  __is_enum(T)) {
        return *p;
    } else {
        decltype(shoal_plain_copy(*p)) seen;
        SHOAL_ATOMIC_HOOK(p, __atomic_load(p, &seen, __ATOMIC_RELAXED));
        return seen;
    }
}
/* clang-format off */
SHOAL_AS_FUNCTION(atomicAdd) SHOAL_AS_FUNCTION(atomicSub) SHOAL_AS_FUNCTION(atomicAnd)
SHOAL_AS_FUNCTION(atomicOr) SHOAL_AS_FUNCTION(atomicXor) SHOAL_AS_FUNCTION(atomicMin)
SHOAL_AS_FUNCTION(atomicMax) SHOAL_AS_FUNCTION(atomicInc) SHOAL_AS_FUNCTION(atomicDec)
SHOAL_AS_FUNCTION(atomicExch)
/* clang-format on */
#undef atomicAdd
#undef atomicSub
#undef atomicAnd
#undef atomicOr
#undef atomicXor
#undef atomicMin
#undef atomicMax
#undef atomicInc
#undef atomicDec
#undef atomicExch
#undef atomicCAS
#endif

/* The front end puts this around an address that is plainly in block memory, to save the test. */
#define shoal_in_block_memory(address)                                                             \
    ({                                                                                             \
        SHOAL_AUTO shoal_known = (address);                                                        \
        if (!shoal_is_block_memory(shoal_known))                                                   \
            __builtin_unreachable();                                                               \
        shoal_known;                                                                               \
    })

/* For portable/ring.h, which would otherwise put a full fence around each access. */
#define shoal_load_acquire(p) SHOAL_ATOMIC_HOOK(p, __atomic_load_n(p, __ATOMIC_ACQUIRE))
#define shoal_store_release(p, v) SHOAL_ATOMIC_HOOK(p, __atomic_store_n(p, v, __ATOMIC_RELEASE))
#define shoal_ordered_cas(p, old, v) SHOAL_ATOMIC_HOOK(p, __sync_val_compare_and_swap(p, old, v))
