/* What threads do together, made of barriers and the basic warp functions. */

/* The forms from before CUDA 9, which no GPU since has. */
#define __shfl(...) __shfl_sync(__activemask(), __VA_ARGS__)
#define __shfl_up(...) __shfl_up_sync(__activemask(), __VA_ARGS__)
#define __shfl_down(...) __shfl_down_sync(__activemask(), __VA_ARGS__)
#define __shfl_xor(...) __shfl_xor_sync(__activemask(), __VA_ARGS__)
#define __ballot(predicate) __ballot_sync(__activemask(), predicate)
#define __any(predicate) __any_sync(__activemask(), predicate)
#define __all(predicate) __all_sync(__activemask(), predicate)

#ifndef SHOAL_TARGET_CUDA

static inline int shoal_count_in_block(bool vote)
{
    __shared__ int shoal_votes;
    __syncthreads(); /* all have read the last count */
    if (threadIdx.x + threadIdx.y + threadIdx.z == 0)
        shoal_votes = 0;
    __syncthreads();
    if (vote)
        atomicAdd(&shoal_votes, 1);
    __syncthreads();
    return shoal_votes;
}
#define __syncthreads_count(...) shoal_count_in_block((__VA_ARGS__) != 0)
#define __syncthreads_or(...) ((int)(shoal_count_in_block((__VA_ARGS__) != 0) != 0))
#define __syncthreads_and(...) ((int)(shoal_count_in_block(!(__VA_ARGS__)) == 0))

/* Each lane takes the value of every lane in the mask in turn, as `other`. */
#define SHOAL_OVER_LANES(result, name, type, start, next)                                          \
    static inline result name(unsigned mask, type value)                                           \
    {                                                                                              \
        result found = start;                                                                      \
        for (unsigned rest = __ballot_sync(mask, 1); rest != 0; rest &= rest - 1) {                \
            int lane = __ffs(rest) - 1;                                                            \
            type other = __shfl_sync(mask, value, lane);                                           \
            found = next;                                                                          \
        }                                                                                          \
        return found;                                                                              \
    }
SHOAL_OVER_LANES(long, shoal_add_lanes, long, 0, found + other)
SHOAL_OVER_LANES(long, shoal_min_of_lanes, long, value, min(found, other))
SHOAL_OVER_LANES(long, shoal_max_of_lanes, long, value, max(found, other))
SHOAL_OVER_LANES(unsigned, __reduce_and_sync, unsigned, value, found &other)
SHOAL_OVER_LANES(unsigned, __reduce_or_sync, unsigned, 0, found | other)
SHOAL_OVER_LANES(unsigned, __reduce_xor_sync, unsigned, 0, found ^ other)
SHOAL_OVER_LANES(unsigned, shoal_match, long, 0, found | (unsigned)(other == value) << lane)
#undef SHOAL_OVER_LANES

#define __reduce_add_sync(mask, value) ((__typeof__((value) + 0))shoal_add_lanes(mask, value))
#define __reduce_min_sync(mask, value) ((__typeof__((value) + 0))shoal_min_of_lanes(mask, value))
#define __reduce_max_sync(mask, value) ((__typeof__((value) + 0))shoal_max_of_lanes(mask, value))

static inline unsigned shoal_match_all(unsigned mask, long bits, int *are_equal)
{
    *are_equal = shoal_match(mask, bits) == __ballot_sync(mask, 1);
    return *are_equal ? mask : 0;
}

/* A float matches by its bits. */
#define SHOAL_BITS_TO_MATCH(value)                                                                 \
    ({                                                                                             \
        union {                                                                                    \
            long bits;                                                                             \
            __typeof__((value) + 0) given;                                                         \
        } shoal_both = {0};                                                                        \
        shoal_both.given = (value);                                                                \
        shoal_both.bits;                                                                           \
    })
#define __match_any_sync(mask, value) shoal_match(mask, SHOAL_BITS_TO_MATCH(value))
#define __match_all_sync(mask, value, are_equal)                                                   \
    shoal_match_all(mask, SHOAL_BITS_TO_MATCH(value), are_equal)
#define __uni_sync(mask, predicate)                                                                \
    ((int)(shoal_match(mask, !(predicate)) == __ballot_sync(mask, 1)))

#endif
