/* Types, positions, barriers and tiles in OpenCL C 1.2. What needs one of OpenCL's own functions is
 * a function here too, since a variable of the user's may have that name. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef SHOAL_CONTRACT
#pragma OPENCL FP_CONTRACT ON
#else
#pragma OPENCL FP_CONTRACT OFF
#endif

/* Compilers keep these quiet inside macros, which the front end has expanded by now. */
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wunused-value"
/* As in C++, these are errors. */
#pragma clang diagnostic error "-Wint-conversion"
#pragma clang diagnostic error "-Wreturn-type"

/* A driver may have typedefs of these names already, and OpenCL C allows no second one. */
#define int8_t shoal_int8_t
#define int16_t shoal_int16_t
#define int32_t shoal_int32_t
#define int64_t shoal_int64_t
#define uint8_t shoal_uint8_t
#define uint16_t shoal_uint16_t
#define uint32_t shoal_uint32_t
#define uint64_t shoal_uint64_t
typedef char int8_t;
typedef short int16_t;
typedef int int32_t;
typedef long int64_t;
typedef uchar uint8_t;
typedef ushort uint16_t;
typedef uint uint32_t;
typedef ulong uint64_t;

/* The usual NULL points into one space, and converts to no other. */
#undef NULL
#define NULL 0

#define SHOAL_INLINE static inline __attribute__((always_inline))
#define SHOAL_OVERLOAD SHOAL_INLINE __attribute__((overloadable))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define alignas(bytes) __align__(bytes)
#define alignof _Alignof
#define SHOAL_DECAYED(array_type) __typeof__(&(*(array_type *)0)[0])

enum { warpSize = 32 };

#define SHOAL_POSITION(name, query)                                                                \
    SHOAL_INLINE uint3 name(void)                                                                  \
    {                                                                                              \
        return (uint3)((uint)query(0), (uint)query(1), (uint)query(2));                            \
    }
SHOAL_POSITION(shoal_blockIdx, get_group_id)
SHOAL_POSITION(shoal_gridDim, get_num_groups)

/* A position as the kernel language's own uint3. */
#define SHOAL_WHOLE(position) ((uint3_shoal_){(position).x, (position).y, (position).z})

#ifndef SHOAL_FLAT_BLOCKS
SHOAL_POSITION(shoal_threadIdx, get_local_id)
SHOAL_POSITION(shoal_blockDim, get_local_size)
#else
/* A warp runs on from one row of a block into the next, and a subgroup need not. So in a program
 * with warps each block is launched as one row, and its shape comes as the unused global offset. */
SHOAL_POSITION(shoal_blockDim, get_global_offset)

SHOAL_INLINE uint3 shoal_threadIdx(void)
{
    uint rank = (uint)get_local_id(0);
    uint3 size = shoal_blockDim();
    if (size.y * size.z == 1)
        return (uint3)(rank, 0, 0);
    return (uint3)(rank % size.x, rank / size.x % size.y, rank / (size.x * size.y));
}
#endif

SHOAL_INLINE size_t shoal_thread_rank(void)
{
    return get_local_id(0) +
           get_local_size(0) * (get_local_id(1) + get_local_size(1) * get_local_id(2));
}

SHOAL_INLINE size_t shoal_thread_count(void)
{
    return get_local_size(0) * get_local_size(1) * get_local_size(2);
}

#define SHOAL_FOR(i, n)                                                                            \
    for (size_t shoal_end_of_##i = (n), i = shoal_thread_rank(); i < shoal_end_of_##i;             \
         i += shoal_thread_count())

SHOAL_INLINE void __syncthreads(void)
{
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

SHOAL_INLINE void __threadfence_block(void)
{
    mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* OpenCL 1.2 has no wider fence, and on NVIDIA's GPUs its own reaches only the block. */
SHOAL_INLINE void __threadfence(void)
{
#ifdef __NV_CL_C_VERSION
    __asm__ volatile("membar.gl;" ::: "memory");
#else
    __threadfence_block();
#endif
}
#define __threadfence_system __threadfence

/* Each thread has done its share of a copy by the time it goes on, so a wait is a barrier. */
typedef uint shoal_tile_ticket;

#define shoal_tile_copy_async(destination, source, count)                                          \
    ({                                                                                             \
        __syncthreads();                                                                           \
        __auto_type shoal_to = (destination) + 0;                                                  \
        __auto_type shoal_from = (source) + 0;                                                     \
        SHOAL_FOR(shoal_element, count)                                                            \
        shoal_to[shoal_element] = shoal_from[shoal_element];                                       \
        (shoal_tile_ticket)0;                                                                      \
    })
#define shoal_tile_wait(ticket) ((void)(ticket), __syncthreads())
#define shoal_tile_copy(destination, source, count)                                                \
    shoal_tile_wait(shoal_tile_copy_async(destination, source, count))

#define SHOAL_EACH_SPACE(each, other)                                                              \
    each(__global, other) each(__local, other) each(__private, other)

#define SHOAL_MEMSET(space, unused)                                                                \
    SHOAL_OVERLOAD void shoal_memset(space void *bytes, int value, size_t size)                    \
    {                                                                                              \
        for (size_t i = 0; i < size; i++)                                                          \
            ((space uchar *)bytes)[i] = (uchar)value;                                              \
    }
#define SHOAL_MEMCPY(to_space, from_space)                                                         \
    SHOAL_OVERLOAD void shoal_memcpy(to_space void *to, const from_space void *from, size_t size)  \
    {                                                                                              \
        for (size_t i = 0; i < size; i++)                                                          \
            ((to_space uchar *)to)[i] = ((const from_space uchar *)from)[i];                       \
    }
SHOAL_EACH_SPACE(SHOAL_MEMSET, 0)
SHOAL_EACH_SPACE(SHOAL_MEMCPY, __global)
SHOAL_EACH_SPACE(SHOAL_MEMCPY, __local)
SHOAL_EACH_SPACE(SHOAL_MEMCPY, __private)
SHOAL_EACH_SPACE(SHOAL_MEMCPY, __constant)
#define memset(bytes, value, size) shoal_memset(bytes, value, size)
#define memcpy(to, from, size) shoal_memcpy(to, from, size)
