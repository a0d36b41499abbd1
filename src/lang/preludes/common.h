/* What every kernel sees, on every target. The front end reads this before the user's source, so
 * its macros are known to #if, and its functions are rewritten like the user's, or left out when
 * no kernel needs them.
 *
 * The prelude of each target, which only that target's compiler reads, defines the rest:
 * - bool, uint, size_t, ptrdiff_t, the types of <stdint.h>, NULL, INFINITY and NAN;
 * - CUDA's qualifiers, positions, barriers, fences, atomics, warp functions and maths, and printf;
 * - SHOAL_FOR, shoal_tile_copy, shoal_tile_ticket, shoal_tile_copy_async and shoal_tile_wait;
 * - what portable/ring.h asks for. */
#define __SHOAL__ 1

#include <shoal/constants.h>
#include <shoal/split.h>

/* The rest is read only for a source that may use it: see lang/extras.c. */
#ifdef SHOAL_WANTS_RING
#include <shoal/ring.h>
#endif
#ifdef SHOAL_WANTS_TYPES
#include <shoal/runtime.h>
#include <shoal/vectors.h>
#endif
#ifdef SHOAL_WANTS_INTRINSICS
#ifndef SHOAL_TARGET_CUDA
#include <shoal/intrinsics.h>
#endif
#include <shoal/collectives.h>
#endif
#ifdef SHOAL_WANTS_SPECIAL
#include <shoal/special.h>
#endif
#ifdef SHOAL_WANTS_ROUNDING
#include <shoal/rounding.h>
#endif
#ifdef SHOAL_WANTS_PACKED
#include <shoal/packed.h>
#endif
#ifdef SHOAL_WANTS_PTX
#include <shoal/ptx.h>
#endif
#if defined(SHOAL_WANTS_STD) && defined(__cplusplus)
#include <shoal/std.h>
#endif
#if defined(SHOAL_WANTS_OVERLOADS) && defined(__cplusplus)
#include <shoal/overloads.h>
#endif

/* Programs ask these to choose between the old warp functions and those that take a mask. */
#ifdef __CUDACC__
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ 12
#define __CUDACC_VER_MINOR__ 0
#define CUDA_VERSION 12000
#define CUDART_VERSION 12000
/* Host code often stops with #error on a system or a compiler that it doesn't know. */
#define __linux__ 1
#define __unix__ 1
#define __GNUC__ 9
#define __GNUC_MINOR__ 1
#define __LP64__ 1
#define __SIZEOF_POINTER__ 8
#define __ORDER_LITTLE_ENDIAN__ 1234
#define __ORDER_BIG_ENDIAN__ 4321
#define __BYTE_ORDER__ __ORDER_LITTLE_ENDIAN__
#endif
#define __grid_constant__
#define __maxnreg__(registers)
#define __builtin_align__ __align__

#define asc_atomic_inc(...) atomicInc(__VA_ARGS__)
#define asc_atomic_dec(...) atomicDec(__VA_ARGS__)
#define asc_atomic_add(...) atomicAdd(__VA_ARGS__)
#define atomic_add(...) atomicAdd(__VA_ARGS__)
#define DataCopy(...) shoal_tile_copy(__VA_ARGS__)
#define GET_BLOCK_IDX() shoal_block_index()
#define GET_BLOCK_NUM() shoal_block_count()

/* Functions, since callers often keep the result in a variable named blockIdx. */
static inline uint32_t shoal_block_index(void)
{
    return blockIdx.x;
}

static inline uint32_t shoal_block_count(void)
{
    return gridDim.x;
}
