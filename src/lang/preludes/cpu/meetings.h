/* Barriers, fences, tile copies and warp functions.
 *
 * Each is a macro that ends in one of the hooks below, at the user's line. A checker defines its
 * own before the prelude, and may call the default from them. */
#ifndef SHOAL_BARRIER_HOOK
#define SHOAL_BARRIER_HOOK() shoal_meet_block()
#endif
#ifndef SHOAL_WARP_HOOK
#define SHOAL_WARP_HOOK(mask, bits) shoal_meet_warp(mask, bits)
#endif
#ifndef SHOAL_FENCE_HOOK
#define SHOAL_FENCE_HOOK(is_for_device)                                                            \
    ((is_for_device) ? __atomic_thread_fence(__ATOMIC_SEQ_CST) : (void)0)
#endif
#ifndef SHOAL_TILE_HOOK /* called by all threads, straight after a barrier */
#define SHOAL_TILE_HOOK(to, from, bytes) shoal_move_tile(to, from, bytes)
#endif

#define __syncthreads() SHOAL_BARRIER_HOOK()
#define __threadfence() SHOAL_FENCE_HOOK(true)
#define __threadfence_system() SHOAL_FENCE_HOOK(true)
#define __threadfence_block() SHOAL_FENCE_HOOK(false)

/* The other threads have yet to resume, so the copy is complete for all without a second barrier.
 */
SHOAL_INLINE void shoal_move_tile(volatile void *to, const volatile void *from, size_t bytes)
{
    if (shoal_is_first_past_barrier() && bytes != 0)
        __builtin_memcpy((void *)to, (const void *)from, bytes);
}

#define shoal_tile_copy(to, from, count)                                                           \
    ({                                                                                             \
        SHOAL_AUTO shoal_tile_to = &(to)[0];                                                       \
        SHOAL_AUTO shoal_tile_from = &(from)[0];                                                   \
        size_t shoal_tile_bytes = (size_t)(count) * sizeof *shoal_tile_to;                         \
        SHOAL_ASSERT(sizeof *shoal_tile_to == sizeof *shoal_tile_from,                             \
                     "a tile copy needs the same type of element on both sides");                  \
        SHOAL_BARRIER_HOOK();                                                                      \
        SHOAL_TILE_HOOK(shoal_tile_to, shoal_tile_from, shoal_tile_bytes);                         \
    })

typedef int shoal_tile_ticket;
#define shoal_tile_copy_async(to, from, count)                                                     \
    ({                                                                                             \
        shoal_tile_copy(to, from, count);                                                          \
        (shoal_tile_ticket)0;                                                                      \
    })
#define shoal_tile_wait(ticket) ((void)(ticket), SHOAL_BARRIER_HOOK())

SHOAL_INLINE uint shoal_count_votes(uint met, bool vote)
{
    uint lanes = 0;
    for (uint lane = 0; lane < warpSize; lane++)
        lanes |= (uint)(shoal_offered_by(lane) == vote) << lane;
    return lanes & met;
}

#define SHOAL_LANES_THAT_VOTE(vote, mask, predicate)                                               \
    shoal_count_votes(SHOAL_WARP_HOOK(mask, (predicate) ? 1 : 0), vote)
#define __ballot_sync(mask, predicate) SHOAL_LANES_THAT_VOTE(true, mask, predicate)
#define __any_sync(mask, predicate) ((int)(SHOAL_LANES_THAT_VOTE(true, mask, predicate) != 0))
#define __all_sync(mask, predicate) ((int)(SHOAL_LANES_THAT_VOTE(false, mask, predicate) == 0))

#define __syncwarp(...)                                                                            \
    ({                                                                                             \
        uint shoal_mask = sizeof #__VA_ARGS__ > 1 ? (uint)(__VA_ARGS__ + 0) : ~0U;                 \
        (void)SHOAL_WARP_HOOK(shoal_mask, 0);                                                      \
    })

/* The lanes that are at this very call. Each shows a tag without waiting for any, and then takes it
 * back. */
#define __activemask() SHOAL_LANES_AT(0x5A0A1AC71FE00000 + __COUNTER__)
#define SHOAL_LANES_AT(tag)                                                                        \
    ({                                                                                             \
        uint64_t shoal_tag = tag;                                                                  \
        uint shoal_lanes = SHOAL_WARP_HOOK(1U << shoal_lane(), shoal_tag);                         \
        for (uint shoal_other = 0; shoal_other < warpSize; shoal_other++)                          \
            shoal_lanes |= (uint)(shoal_offered_by(shoal_other) == shoal_tag) << shoal_other;      \
        (void)SHOAL_WARP_HOOK(1U << shoal_lane(), 0);                                              \
        shoal_lanes;                                                                               \
    })

/* A lane that reads one that took no part gets 0. CUDA leaves that undefined, but published sums
 * over part of a warp count on it. */
#define SHOAL_SHUFFLE(source, mask, value, operand, width, ...)                                    \
    ({                                                                                             \
        SHOAL_AUTO shoal_own = +(value);                                                           \
        SHOAL_ASSERT(sizeof shoal_own <= sizeof(uint64_t), "a shuffle moves at most 8 bytes");     \
        uint shoal_source = source(shoal_lane(), operand, width) % warpSize;                       \
        uint shoal_met = SHOAL_WARP_HOOK(mask, SHOAL_BITS_AS(uint64_t, shoal_own));                \
        SHOAL_BITS_AS(__typeof__(shoal_own),                                                       \
                      shoal_met >> shoal_source & 1 ? shoal_offered_by(shoal_source) : 0);         \
    })

#define __shfl_sync(...) SHOAL_SHUFFLE(shoal_lane_at, __VA_ARGS__, warpSize, 0)
#define __shfl_up_sync(...) SHOAL_SHUFFLE(shoal_lane_up, __VA_ARGS__, warpSize, 0)
#define __shfl_down_sync(...) SHOAL_SHUFFLE(shoal_lane_down, __VA_ARGS__, warpSize, 0)
#define __shfl_xor_sync(...) SHOAL_SHUFFLE(shoal_lane_xor, __VA_ARGS__, warpSize, 0)
