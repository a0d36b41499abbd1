/* What the kernel language has and NVRTC lacks. This is C++, in which a function with no qualifier
 * is a device function. */

/* The other targets don't warn of what is unused, and the front end adds such things of its own. */
#ifdef __NVCC_DIAG_PRAGMA_SUPPORT__
#pragma nv_diag_suppress declared_but_not_referenced, set_but_not_used
#else
#pragma diag_suppress declared_but_not_referenced, set_but_not_used
#endif

/* The host's choices, so that a struct or an overload means the same on both sides. */
typedef signed char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef long intptr_t;
typedef long intmax_t;
typedef unsigned char uint8_t;
typedef unsigned short uint16_t;
typedef unsigned uint32_t;
typedef unsigned long uint64_t;
typedef unsigned long uintptr_t;
typedef unsigned long uintmax_t;
typedef unsigned uint;

#define _Static_assert static_assert
#define _Alignas alignas
#define _Alignof alignof
#ifndef offsetof
#define offsetof(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#endif

/* Constant expressions, where this NVRTC has a way to write them. */
#if __CUDACC_VER_MAJOR__ >= 13
#define INFINITY __builtin_bit_cast(float, 0x7f800000)
#define NAN __builtin_bit_cast(float, 0x7fc00000)
#else
#define INFINITY __int_as_float(0x7f800000)
#define NAN __int_as_float(0x7fc00000)
#endif

namespace shoal_prelude
{
#include "portable/wrap.h"

typedef unsigned long long word;

/* Functions, because a local variable may shadow the positions. */
inline unsigned thread_rank()
{
    return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

inline unsigned thread_count()
{
    return blockDim.x * blockDim.y * blockDim.z;
}

/* Stores next(old, limit), and returns old. */
template <uint64_t (*next)(uint64_t, uint64_t)> word update(word *counter, word limit)
{
    word found = *(volatile word *)counter;
    word expected;
    do {
        expected = found;
        found = atomicCAS(counter, expected, (word)next(expected, limit));
    } while (found != expected);
    return found;
}
} // namespace shoal_prelude

#define SHOAL_FOR(i, n)                                                                            \
    for (size_t shoal_end_of_##i = (n), i = shoal_prelude::thread_rank(); i < shoal_end_of_##i;    \
         i += shoal_prelude::thread_count())

/* CUDA's own min and max are ambiguous for most mixed types, such as size_t and int. */
template <typename A, typename B> auto min(A a, B b) -> decltype(a * b)
{
    return min((decltype(a * b))a, (decltype(a * b))b);
}

template <typename A, typename B> auto max(A a, B b) -> decltype(a * b)
{
    return max((decltype(a * b))a, (decltype(a * b))b);
}

/* So are its maths functions, for integers and mixed types. Those go by double, as in C. */
/* clang-format off */
#define SHOAL_MATHS_OF_ONE(each) \
    each(acos) each(acosh) each(asin) each(asinh) each(atan) each(atanh) each(cbrt) \
    each(ceil) each(cos) each(cosh) each(erf) each(erfc) each(exp) each(exp10) \
    each(exp2) each(expm1) each(fabs) each(floor) each(lgamma) each(llrint) each(llround) \
    each(log) each(log10) each(log1p) each(log2) each(logb) each(lrint) each(lround) \
    each(nearbyint) each(rint) each(round) each(rsqrt) each(sin) each(sinh) each(sqrt) \
    each(tan) each(tanh) each(tgamma) each(trunc)
#define SHOAL_MATHS_OF_TWO(each) \
    each(atan2) each(copysign) each(fdim) each(fmax) each(fmin) \
    each(fmod) each(hypot) each(nextafter) each(remainder)
/* clang-format on */

#define SHOAL_ONE_BY_DOUBLE(name)                                                                  \
    template <typename A> auto name(A a)->decltype(name(0.0))                                      \
    {                                                                                              \
        return name((double)a);                                                                    \
    }
#define SHOAL_TWO_BY_DOUBLE(name)                                                                  \
    template <typename A, typename B> auto name(A a, B b)->decltype((double)a * (double)b)         \
    {                                                                                              \
        return name((double)a, (double)b);                                                         \
    }

SHOAL_MATHS_OF_ONE(SHOAL_ONE_BY_DOUBLE)
SHOAL_MATHS_OF_TWO(SHOAL_TWO_BY_DOUBLE)

#define SHOAL_CLASSIFIER(name)                                                                     \
    template <typename A> auto name(A a)->decltype((bool)(a % 2))                                  \
    {                                                                                              \
        return name((double)a);                                                                    \
    }
SHOAL_CLASSIFIER(isnan)
SHOAL_CLASSIFIER(isinf)
SHOAL_CLASSIFIER(isfinite)
SHOAL_CLASSIFIER(signbit)

template <typename A, typename B, typename C>
auto fma(A a, B b, C c) -> decltype((double)a * (double)b + (double)c)
{
    return fma((double)a, (double)b, (double)c);
}

/* NVRTC 11 and 12 have a pow(float, int) that fails to link, and only a macro can hide it. */
inline float shoal_pow(float base, float exponent)
{
    return powf(base, exponent);
}

template <typename A, typename B>
auto shoal_pow(A base, B exponent) -> decltype((double)base * (double)exponent)
{
    return pow((double)base, (double)exponent);
}

#define pow shoal_pow

/* CUDA has most 64-bit atomics for unsigned long long alone, and the next three not at all. */
inline unsigned long long atomicSub(unsigned long long *address, unsigned long long value)
{
    return atomicAdd(address, 0 - value);
}

inline unsigned long long atomicInc(unsigned long long *counter, unsigned long long limit)
{
    return shoal_prelude::update<shoal_prelude::shoal_wrapped_increment>(counter, limit);
}

inline unsigned long long atomicDec(unsigned long long *counter, unsigned long long limit)
{
    return shoal_prelude::update<shoal_prelude::shoal_wrapped_decrement>(counter, limit);
}

#define SHOAL_ATOMIC_AS(name, type, native)                                                        \
    inline type name(type *address, type value)                                                    \
    {                                                                                              \
        return (type)name((native *)address, (native)value);                                       \
    }

#define SHOAL_ARITHMETIC_ATOMICS(type)                                                             \
    SHOAL_ATOMIC_AS(atomicAdd, type, unsigned long long)                                           \
    SHOAL_ATOMIC_AS(atomicSub, type, unsigned long long)                                           \
    SHOAL_ATOMIC_AS(atomicExch, type, unsigned long long)                                          \
    inline type atomicCAS(type *address, type expected, type value)                                \
    {                                                                                              \
        using shoal_prelude::word;                                                                 \
        return (type)atomicCAS((word *)address, (word)expected, (word)value);                      \
    }

#define SHOAL_ORDER_AND_BIT_ATOMICS(type, native)                                                  \
    SHOAL_ATOMIC_AS(atomicMin, type, native)                                                       \
    SHOAL_ATOMIC_AS(atomicMax, type, native)                                                       \
    SHOAL_ATOMIC_AS(atomicAnd, type, unsigned long long)                                           \
    SHOAL_ATOMIC_AS(atomicOr, type, unsigned long long)                                            \
    SHOAL_ATOMIC_AS(atomicXor, type, unsigned long long)

SHOAL_ARITHMETIC_ATOMICS(long long)
SHOAL_ARITHMETIC_ATOMICS(long)
SHOAL_ARITHMETIC_ATOMICS(unsigned long)
SHOAL_ORDER_AND_BIT_ATOMICS(long, long long)
SHOAL_ORDER_AND_BIT_ATOMICS(unsigned long, unsigned long long)
SHOAL_ATOMIC_AS(atomicInc, unsigned long, unsigned long long)
SHOAL_ATOMIC_AS(atomicDec, unsigned long, unsigned long long)

inline float atomicSub(float *address, float value)
{
    return atomicAdd(address, -value);
}

inline double atomicExch(double *address, double value)
{
    return __longlong_as_double(atomicExch((long long *)address, __double_as_longlong(value)));
}

#if __CUDA_ARCH__ < 600
inline double atomicAdd(double *address, double value)
{
    long long found = *(volatile long long *)address;
    long long expected;
    do {
        expected = found;
        found = atomicCAS((long long *)address, expected,
                          __double_as_longlong(__longlong_as_double(expected) + value));
    } while (found != expected);
    return __longlong_as_double(found);
}
#endif

inline double atomicSub(double *address, double value)
{
    return atomicAdd(address, -value);
}

/* Tiles. From sm_80 on, a load into block memory can be left to the hardware while threads compute.
 * Every other copy is done by the time its thread goes on. */
typedef unsigned shoal_tile_ticket;

namespace shoal_prelude
{
template <bool in_background, typename Unit> void copy_unit(Unit *destination, const Unit *source)
{
#if __CUDA_ARCH__ >= 800
    if constexpr (in_background) {
        if (__isShared(destination) && __isGlobal(source)) {
            asm volatile("cp.async.ca.shared.global [%0], [%1], %2;" ::"r"(
                             (unsigned)__cvta_generic_to_shared(destination)),
                         "l"(__cvta_generic_to_global(source)), "n"(sizeof(Unit))
                         : "memory");
            return;
        }
    }
#endif
    *destination = *source;
}

/* This thread's share of the whole units among the bytes from `done` on. Returns where they end. */
template <bool in_background, typename Unit>
size_t copy_units(char *destination, const char *source, size_t done, size_t bytes)
{
    if (((uintptr_t)destination | (uintptr_t)source) % sizeof(Unit) != 0)
        return done;
    size_t count = (bytes - done) / sizeof(Unit);
    SHOAL_FOR(i, count)
    {
        copy_unit<in_background>((Unit *)(destination + done) + i,
                                 (const Unit *)(source + done) + i);
    }
    return done + count * sizeof(Unit);
}

template <bool in_background, typename T, typename U>
void copy_share(T *destination, const U *source, size_t count)
{
    static_assert(sizeof(T) == sizeof(U),
                  "a tile copy needs the same type of element on both sides");
    char *to = (char *)destination;
    const char *from = (const char *)source;
    size_t bytes = count * sizeof(T);
    size_t done = copy_units<in_background, uint4>(to, from, 0, bytes);
    done = copy_units<in_background, uint32_t>(to, from, done, bytes);
    if (alignof(T) < sizeof(uint32_t) || alignof(U) < sizeof(uint32_t))
        copy_units<false, char>(to, from, done, bytes);
}

#if __CUDA_ARCH__ >= 800
/* The hardware waits for all but the latest N copies, so the block counts them. Only differences of
 * this count are used, and so it needs no first value. */
inline volatile unsigned &copies_started()
{
    __shared__ volatile unsigned count;
    return count;
}
#endif
} // namespace shoal_prelude

template <typename T, typename U>
void shoal_tile_copy(T *destination, const U *source, size_t count)
{
    __syncthreads();
    shoal_prelude::copy_share<false>(destination, source, count);
    __syncthreads();
}

template <typename T, typename U>
shoal_tile_ticket shoal_tile_copy_async(T *destination, const U *source, size_t count)
{
    shoal_tile_ticket ticket = 0;
    __syncthreads();
    shoal_prelude::copy_share<true>(destination, source, count);
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.commit_group;" ::: "memory");
    ticket = shoal_prelude::copies_started() + 1;
    __syncthreads();
    if (shoal_prelude::thread_rank() == 0)
        shoal_prelude::copies_started() = ticket;
#endif
    return ticket;
}

inline void shoal_tile_wait(shoal_tile_ticket ticket)
{
#if __CUDA_ARCH__ >= 800
    __syncthreads();
    unsigned later_copies = shoal_prelude::copies_started() - ticket;
    if (later_copies == 0)
        asm volatile("cp.async.wait_group 0;" ::: "memory");
    else if (later_copies == 1)
        asm volatile("cp.async.wait_group 1;" ::: "memory");
    else
        asm volatile("cp.async.wait_group 2;" ::: "memory");
#endif
    __syncthreads();
}
