/* Names for the GCC and Clang extensions that fast code needs. */
#ifndef SHOAL_BASE_COMPILER_H
#define SHOAL_BASE_COMPILER_H

/* For functions whose constant arguments choose the code, and those that hold vectors by value. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* Makes the compiler work out `value` here, between the memory accesses before and after. */
#define SETTLE(value) __asm__ volatile("" : "+r"(value)::"memory")

/* Before a loop with a constant count, so that the arrays it indexes can live in registers. With a
 * sanitizer's checks in every copy, compiling would take minutes. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || defined(KEEP_LOOPS_ROLLED)
#define UNROLLED
#elif defined(__clang__)
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif

#endif
