/* Types, qualifiers and positions. The prelude is C or C++, and reads no system header, so that it
 * compiles quickly. The library defines these before it:
 *   SHOAL_BLOCK_X, SHOAL_BLOCK_Y, SHOAL_BLOCK_Z  the block's size; 0 where the launch gives it
 *   SHOAL_SHIPPED  1 for an image, else 0
 *   SHOAL_FIBERS   1 if the threads of a block must take turns, else 0
 *   SHOAL_WARPS    1 if they also meet in warps, else 0
 * The compiler's flags may define SHOAL_DEBUG. */
typedef __INT8_TYPE__ int8_t;
typedef __INT16_TYPE__ int16_t;
typedef __INT32_TYPE__ int32_t;
typedef __INT64_TYPE__ int64_t;
typedef __UINT8_TYPE__ uint8_t;
typedef __UINT16_TYPE__ uint16_t;
typedef __UINT32_TYPE__ uint32_t;
typedef __UINT64_TYPE__ uint64_t;
typedef __INTPTR_TYPE__ intptr_t;
typedef __UINTPTR_TYPE__ uintptr_t;
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
typedef unsigned int uint;

#ifdef __cplusplus
#define NULL __null
#define SHOAL_EXTERN extern "C"
#define SHOAL_AUTO auto
#define SHOAL_ZERO                                                                                 \
    {                                                                                              \
    }
#define SHOAL_ASSERT static_assert
inline void *operator new(size_t, void *place) noexcept
{
    return place;
}
/* The compiler looks for this in `for (int i : {1, 2})`, and knows its members. */
namespace std
{
template <class T> class initializer_list
{
    const T *items;
    size_t count;
    constexpr initializer_list(const T *first, size_t length) : items(first), count(length)
    {
    }

  public:
    constexpr initializer_list() : items(), count()
    {
    }
    constexpr const T *begin() const
    {
        return items;
    }
    constexpr const T *end() const
    {
        return items + count;
    }
    constexpr size_t size() const
    {
        return count;
    }
};
} // namespace std
/* Becomes whichever pointer, number or enum a kernel's parameter is. */
template <class Bits> struct shoal_any {
    Bits bits;
    template <class T> operator T() const
    {
        return (T)bits;
    }
};
#define SHOAL_POINTER(word) (shoal_any<uint64_t>{word})
#define SHOAL_SCALAR(type, word) (shoal_any<type>{SHOAL_BITS_AS(type, word)})
#else
#define NULL ((void *)0)
#define bool _Bool
#define true 1
#define false 0
#define static_assert _Static_assert
#define alignas __align__
#define alignof _Alignof
#define SHOAL_EXTERN extern
#define SHOAL_AUTO __auto_type
#define SHOAL_ZERO                                                                                 \
    {                                                                                              \
        0                                                                                          \
    }
#define SHOAL_ASSERT _Static_assert
#define SHOAL_POINTER(word) ((void *)(word))
#define SHOAL_SCALAR SHOAL_BITS_AS
#pragma GCC diagnostic error "-Wimplicit-function-declaration"
#pragma GCC diagnostic error "-Wint-conversion"
#endif

/* A program is first compiled for blocks of one thread, which its kernels may never be given. */
#pragma GCC diagnostic ignored "-Wdiv-by-zero"
#pragma GCC diagnostic warning "-Wreturn-type"

#ifdef __cplusplus /* nvcc lets these pass */
#pragma GCC diagnostic ignored "-Wnarrowing"
#pragma GCC diagnostic ignored "-Wwrite-strings"
#endif

#ifdef __clang__ /* it would excuse these in a macro, but the user's macros come expanded */
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wself-assign"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wunused-value"
#endif

#ifdef SHOAL_DEBUG /* a debugger steps over a call, barriers too, and stops in the same thread */
#define SHOAL_INLINE static inline
#define SHOAL_FLATTEN
#else
#define SHOAL_INLINE static inline __attribute__((always_inline))
#define SHOAL_FLATTEN __attribute__((flatten))
#endif
#define SHOAL_NO_MACRO /* between a name and its `(` */
#define SHOAL_EXPORT SHOAL_EXTERN __attribute__((visibility("default")))

/* The start of `value`'s bytes as another type, which is zero where `value` is shorter. */
#define SHOAL_BITS_AS(type, value)                                                                 \
    ({                                                                                             \
        SHOAL_AUTO shoal_from = (value);                                                           \
        type shoal_to = SHOAL_ZERO;                                                                \
        __builtin_memcpy(&shoal_to, &shoal_from,                                                   \
                         sizeof shoal_to < sizeof shoal_from ? sizeof shoal_to                     \
                                                             : sizeof shoal_from);                 \
        shoal_to;                                                                                  \
    })

/* A block stays on one thread of the host, so that thread's own storage is block memory. */
#ifdef __cplusplus
#define __shared__ static thread_local /* which allows an empty constructor */
#else
#define __shared__ static __thread
#endif
#define __global__ static inline
#define __device__
#define __constant__
#define __forceinline__
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

typedef struct uint3 {
    uint x, y, z;
} uint3;

enum { warpSize = 32 };

/* Nothing takes the addresses of these, so the compiler keeps them in registers. */
static __thread uint3 threadIdx, blockIdx, gridDim;
static __thread uintptr_t shoal_storage_start, shoal_storage_bytes;

#if SHOAL_BLOCK_X
enum { SHOAL_THREADS = SHOAL_BLOCK_X * SHOAL_BLOCK_Y * SHOAL_BLOCK_Z };
enum { SHOAL_MOST_THREADS = SHOAL_THREADS };
static const uint3 blockDim = {SHOAL_BLOCK_X, SHOAL_BLOCK_Y, SHOAL_BLOCK_Z};
#define SHOAL_SIZE(AXIS, axis) SHOAL_BLOCK_##AXIS
#else
enum { SHOAL_MOST_THREADS = SHOAL_CPU_BLOCK_THREADS };
static __thread uint3 blockDim;
#define SHOAL_SIZE(AXIS, axis) (SHOAL_BLOCK_##AXIS ? SHOAL_BLOCK_##AXIS : blockDim.axis)
#define SHOAL_THREADS (SHOAL_SIZE(X, x) * SHOAL_SIZE(Y, y) * SHOAL_SIZE(Z, z))
#endif

__attribute__((visibility("protected"))) __thread char shoal_anchor __align__(64);
#if SHOAL_SHIPPED /* every thread of a program pays for the thread-local storage that is linked in \
                   */
static __thread char *shoal_dynamic_bytes;
#else
static __thread char shoal_dynamic_bytes[SHOAL_CPU_BLOCK_MEMORY] __align__(64);
#endif

SHOAL_EXPORT void *shoal_prepare_thread(void)
{
    return &shoal_anchor;
}

SHOAL_INLINE void *shoal_dynamic_block_memory(void)
{
    return shoal_dynamic_bytes;
}

/* A variable of the program lies in a buffer, so that all compilations of the program share it. */
#define SHOAL_DECLARE_VARIABLE(index) static __thread void *shoal_home_##index;
#define SHOAL_PLACE_VARIABLE(index, home) (shoal_home_##index = (home))
#define SHOAL_VARIABLE(name, index) (*(__typeof__(name) *)shoal_home_##index)

SHOAL_INLINE bool shoal_is_block_memory(const volatile void *address)
{
#if SHOAL_SHIPPED
    if ((uintptr_t)address - (uintptr_t)shoal_dynamic_bytes < SHOAL_CPU_BLOCK_MEMORY &&
        shoal_dynamic_bytes)
        return true;
#endif
    return (uintptr_t)address - shoal_storage_start < shoal_storage_bytes;
}

SHOAL_INLINE uint shoal_thread_rank(void)
{
    return (SHOAL_BLOCK_X != 1 ? threadIdx.x : 0) +
           (SHOAL_BLOCK_Y != 1 ? threadIdx.y * SHOAL_SIZE(X, x) : 0) +
           (SHOAL_BLOCK_Z != 1 ? threadIdx.z * (SHOAL_SIZE(X, x) * SHOAL_SIZE(Y, y)) : 0);
}

#define SHOAL_FOR(i, n)                                                                            \
    for (size_t shoal_end_##i = (n), i = shoal_thread_rank(); i < shoal_end_##i; i += SHOAL_THREADS)

SHOAL_INLINE void shoal_begin_blocks(const shoal_cpu_launch *launch, uint64_t first)
{
    shoal_storage_start = (uintptr_t)&shoal_anchor - launch->anchor_offset;
    shoal_storage_bytes = launch->storage_bytes;
#if !SHOAL_BLOCK_X
    blockDim.x = launch->block[0];
    blockDim.y = launch->block[1];
    blockDim.z = launch->block[2];
#endif
    gridDim.x = launch->grid[0];
    gridDim.y = launch->grid[1];
    gridDim.z = launch->grid[2];
    blockIdx.x = (uint)(first % gridDim.x);
    blockIdx.y = (uint)(first / gridDim.x % gridDim.y);
    blockIdx.z = (uint)(first / gridDim.x / gridDim.y);
}

SHOAL_INLINE void shoal_take_block_memory(const shoal_cpu_stacks *stacks)
{
#if SHOAL_SHIPPED
    shoal_dynamic_bytes = stacks ? (char *)stacks->scheduler + SHOAL_CPU_SCHEDULER_BYTES : NULL;
#endif
}

SHOAL_INLINE void shoal_next_block(void)
{
    if (++blockIdx.x < gridDim.x)
        return;
    blockIdx.x = 0;
    if (++blockIdx.y < gridDim.y)
        return;
    blockIdx.y = 0;
    blockIdx.z++;
}

SHOAL_EXTERN int printf(const char *, ...);
SHOAL_EXTERN long shoal_clock(void) __asm__("clock");
SHOAL_EXTERN int dprintf(int, const char *, ...);
SHOAL_EXTERN void *memcpy(void *, const void *, size_t);
SHOAL_EXTERN void *memmove(void *, const void *, size_t);
SHOAL_EXTERN void *memset(void *, int, size_t);

#define SHOAL_FOR_EACH_THREAD(call)                                                                \
    for (uint shoal_z = 0; shoal_z < SHOAL_SIZE(Z, z); shoal_z++)                                  \
        for (uint shoal_y = 0; shoal_y < SHOAL_SIZE(Y, y); shoal_y++)                              \
            for (uint shoal_x = 0; shoal_x < SHOAL_SIZE(X, x); shoal_x++) {                        \
                threadIdx.x = shoal_x;                                                             \
                threadIdx.y = shoal_y;                                                             \
                threadIdx.z = shoal_z;                                                             \
                call;                                                                              \
            }
