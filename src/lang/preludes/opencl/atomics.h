/* CUDA's atomics, in global and block memory. What OpenCL lacks retries a compare-and-swap. */
#define SHOAL_NATIVE_ATOMIC(name, native, space, type)                                             \
    SHOAL_OVERLOAD type name(volatile space type *address, type operand)                           \
    {                                                                                              \
        return native(address, operand);                                                           \
    }

/* `next` is an expression of `old` and `operand`. Bits are compared, so a NaN ends the loop too.
 * The first guess is 0 and not a load, which a race detector would report. */
#define SHOAL_RETRIED_ATOMIC(name, next, space, type, word)                                        \
    SHOAL_OVERLOAD type name(volatile space type *address, type operand)                           \
    {                                                                                              \
        for (word expected = 0;;) {                                                                \
            type old = as_##type(expected);                                                        \
            word found = shoal_atomic_cas((volatile space word *)address, expected,                \
                                          as_##word((type)(next)));                                \
            if (found == expected)                                                                 \
                return old;                                                                        \
            expected = found;                                                                      \
        }                                                                                          \
    }

#define SHOAL_BASE_ATOMICS(prefix, space, type)                                                    \
    SHOAL_OVERLOAD type shoal_atomic_cas(volatile space type *address, type expected, type next)   \
    {                                                                                              \
        return prefix##cmpxchg(address, expected, next);                                           \
    }                                                                                              \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_add, prefix##add, space, type)                                \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_sub, prefix##sub, space, type)                                \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_exchange, prefix##xchg, space, type)

#define SHOAL_EXTENDED_ATOMICS(prefix, space, type)                                                \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_min, prefix##min, space, type)                                \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_max, prefix##max, space, type)                                \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_and, prefix##and, space, type)                                \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_or, prefix## or, space, type)                                 \
    SHOAL_NATIVE_ATOMIC(shoal_atomic_xor, prefix## xor, space, type)

#define SHOAL_INTEGER_ATOMICS(prefix, space, type, word)                                           \
    SHOAL_BASE_ATOMICS(prefix, space, type)                                                        \
    SHOAL_BASE_ATOMICS(prefix, space, word)                                                        \
    SHOAL_EXTENDED_ATOMICS(prefix, space, type)                                                    \
    SHOAL_EXTENDED_ATOMICS(prefix, space, word)                                                    \
    SHOAL_RETRIED_ATOMIC(shoal_atomic_increment, shoal_wrapped_increment(old, operand), space,     \
                         word, word)                                                               \
    SHOAL_RETRIED_ATOMIC(shoal_atomic_decrement, shoal_wrapped_decrement(old, operand), space,     \
                         word, word)

#define SHOAL_REAL_ATOMICS(space, type, word)                                                      \
    SHOAL_RETRIED_ATOMIC(shoal_atomic_add, old + operand, space, type, word)                       \
    SHOAL_RETRIED_ATOMIC(shoal_atomic_sub, old - operand, space, type, word)                       \
    SHOAL_RETRIED_ATOMIC(shoal_atomic_exchange, operand, space, type, word)

SHOAL_INTEGER_ATOMICS(atomic_, __global, int, uint)
SHOAL_INTEGER_ATOMICS(atomic_, __local, int, uint)
SHOAL_REAL_ATOMICS(__global, float, uint)
SHOAL_REAL_ATOMICS(__local, float, uint)

#if defined(cl_khr_int64_base_atomics) && defined(cl_khr_int64_extended_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
SHOAL_INTEGER_ATOMICS(atom_, __global, long, ulong)
SHOAL_INTEGER_ATOMICS(atom_, __local, long, ulong)
#ifdef cl_khr_fp64
SHOAL_REAL_ATOMICS(__global, double, ulong)
SHOAL_REAL_ATOMICS(__local, double, ulong)
#endif
#endif

/* The pointer alone chooses the overload. C would also take one for a pointer to another type. */
#pragma clang diagnostic error "-Wincompatible-pointer-types"
#pragma clang diagnostic error "-Wpointer-sign"
#define SHOAL_AS_TARGET(address, value) ((__typeof__(*(address) + 0))(value))
#define atomicAdd(p, v) shoal_atomic_add(p, SHOAL_AS_TARGET(p, v))
#define atomicSub(p, v) shoal_atomic_sub(p, SHOAL_AS_TARGET(p, v))
#define atomicExch(p, v) shoal_atomic_exchange(p, SHOAL_AS_TARGET(p, v))
#define atomicMin(p, v) shoal_atomic_min(p, SHOAL_AS_TARGET(p, v))
#define atomicMax(p, v) shoal_atomic_max(p, SHOAL_AS_TARGET(p, v))
#define atomicAnd(p, v) shoal_atomic_and(p, SHOAL_AS_TARGET(p, v))
#define atomicOr(p, v) shoal_atomic_or(p, SHOAL_AS_TARGET(p, v))
#define atomicXor(p, v) shoal_atomic_xor(p, SHOAL_AS_TARGET(p, v))
#define atomicInc(p, limit) shoal_atomic_increment(p, SHOAL_AS_TARGET(p, limit))
#define atomicDec(p, limit) shoal_atomic_decrement(p, SHOAL_AS_TARGET(p, limit))
#define atomicCAS(p, old, v) shoal_atomic_cas(p, SHOAL_AS_TARGET(p, old), SHOAL_AS_TARGET(p, v))
