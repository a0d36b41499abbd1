/* What the checker changes once the CPU prelude is complete. */

/* The gaps between arrays are what shows an index outside one. */
#undef __shared__
#ifdef __cplusplus
#define __shared__ static thread_local __attribute__((aligned(SHOAL_ARRAY_SPACING)))
#else
#define __shared__ static _Thread_local __attribute__((aligned(SHOAL_ARRAY_SPACING)))
#endif

#undef __global__
#define __global__ static __attribute__((flatten, noinline))

#undef shoal_in_block_memory
#define shoal_in_block_memory(address) (address)

/* The CPU makes these copies at once, but other devices don't. */
#undef shoal_tile_copy_async
#undef shoal_tile_wait
#define shoal_tile_copy_async(to, from, count)                                                     \
    ({                                                                                             \
        enum { shoal_is_async = 1 };                                                               \
        shoal_tile_copy(to, from, count);                                                          \
    })
#define shoal_tile_wait(ticket) (SHOAL_BARRIER_HOOK(), shoal_checked_tile_wait(ticket))

/* The maths library's own stores are not observed. */
#define SHOAL_STORE_HERE(name, type, part_type)                                                    \
    static inline type shoal_checked_##name(type x, part_type *part)                               \
    {                                                                                              \
        part_type own;                                                                             \
        type result = __builtin_##name(x, &own);                                                   \
        *part = own;                                                                               \
        return result;                                                                             \
    }
SHOAL_STORE_HERE(frexpf, float, int)
SHOAL_STORE_HERE(modff, float, float)
SHOAL_STORE_HERE(frexp, double, int)
SHOAL_STORE_HERE(modf, double, double)
#undef frexp
#undef modf
#define frexpf shoal_checked_frexpf
#define modff shoal_checked_modff
#ifdef __cplusplus
static inline float shoal_checked_frexp(float x, int *part)
{
    return shoal_checked_frexpf(x, part);
}
static inline float shoal_checked_modf(float x, float *part)
{
    return shoal_checked_modff(x, part);
}
#define frexp shoal_checked_frexp
#define modf shoal_checked_modf
#else
#define frexp(x, part)                                                                             \
    _Generic((x), float : shoal_checked_frexpf, default : shoal_checked_frexp)(x, part)
#define modf(x, part)                                                                              \
    _Generic((x), float : shoal_checked_modff, default : shoal_checked_modf)(x, part)
#endif
