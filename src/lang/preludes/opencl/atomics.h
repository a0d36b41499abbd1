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
            word found =                                                                           \
                atomicCAS((volatile space word *)address, expected, as_##word((type)(next)));      \
            if (found == expected)                                                                 \
                return old;                                                                        \
            expected = found;                                                                      \
        }                                                                                          \
    }

#define SHOAL_BASE_ATOMICS(prefix, space, type)                                                    \
    SHOAL_OVERLOAD type atomicCAS(volatile space type *address, type expected, type next)          \
    {                                                                                              \
        return prefix##cmpxchg(address, expected, next);                                           \
    }                                                                                              \
    SHOAL_NATIVE_ATOMIC(atomicAdd, prefix##add, space, type)                                       \
    SHOAL_NATIVE_ATOMIC(atomicSub, prefix##sub, space, type)                                       \
    SHOAL_NATIVE_ATOMIC(atomicExch, prefix##xchg, space, type)

#define SHOAL_EXTENDED_ATOMICS(prefix, space, type)                                                \
    SHOAL_NATIVE_ATOMIC(atomicMin, prefix##min, space, type)                                       \
    SHOAL_NATIVE_ATOMIC(atomicMax, prefix##max, space, type)                                       \
    SHOAL_NATIVE_ATOMIC(atomicAnd, prefix##and, space, type)                                       \
    SHOAL_NATIVE_ATOMIC(atomicOr, prefix## or, space, type)                                        \
    SHOAL_NATIVE_ATOMIC(atomicXor, prefix## xor, space, type)

#define SHOAL_INTEGER_ATOMICS(prefix, space, type, word)                                           \
    SHOAL_BASE_ATOMICS(prefix, space, type)                                                        \
    SHOAL_BASE_ATOMICS(prefix, space, word)                                                        \
    SHOAL_EXTENDED_ATOMICS(prefix, space, type)                                                    \
    SHOAL_EXTENDED_ATOMICS(prefix, space, word)                                                    \
    SHOAL_RETRIED_ATOMIC(atomicInc, shoal_wrapped_increment(old, operand), space, word, word)      \
    SHOAL_RETRIED_ATOMIC(atomicDec, shoal_wrapped_decrement(old, operand), space, word, word)

#define SHOAL_REAL_ATOMICS(space, type, word)                                                      \
    SHOAL_RETRIED_ATOMIC(atomicAdd, old + operand, space, type, word)                              \
    SHOAL_RETRIED_ATOMIC(atomicSub, old - operand, space, type, word)                              \
    SHOAL_RETRIED_ATOMIC(atomicExch, operand, space, type, word)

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
#define atomicAdd(p, v) atomicAdd(p, SHOAL_AS_TARGET(p, v))
#define atomicSub(p, v) atomicSub(p, SHOAL_AS_TARGET(p, v))
#define atomicExch(p, v) atomicExch(p, SHOAL_AS_TARGET(p, v))
#define atomicMin(p, v) atomicMin(p, SHOAL_AS_TARGET(p, v))
#define atomicMax(p, v) atomicMax(p, SHOAL_AS_TARGET(p, v))
#define atomicAnd(p, v) atomicAnd(p, SHOAL_AS_TARGET(p, v))
#define atomicOr(p, v) atomicOr(p, SHOAL_AS_TARGET(p, v))
#define atomicXor(p, v) atomicXor(p, SHOAL_AS_TARGET(p, v))
#define atomicInc(p, limit) atomicInc(p, SHOAL_AS_TARGET(p, limit))
#define atomicDec(p, limit) atomicDec(p, SHOAL_AS_TARGET(p, limit))
#define atomicCAS(p, old, v) atomicCAS(p, SHOAL_AS_TARGET(p, old), SHOAL_AS_TARGET(p, v))
