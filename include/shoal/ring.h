/* The ring, a bounded first-in first-out queue of 64-bit values, and wrapping counters.
 *
 * Any number of threads may push and pop at once, and none ever waits for another. What a thread
 * wrote before a push is visible to the thread that pops that value.
 *
 * A ring is one block of the caller's memory with no pointers in it. While nobody uses it, it may
 * be copied: into a buffer for a kernel's `shoal_ring *` parameter, and back to be drained. */
#ifndef SHOAL_RING_H
#define SHOAL_RING_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct shoal_ring shoal_ring;

typedef enum shoal_ring_result {
    SHOAL_RING_OK = 0,
    SHOAL_RING_FULL = 1,  /* from a push: the ring holds `capacity` values */
    SHOAL_RING_EMPTY = 2, /* from a pop: it holds none, and no push is under way */
    SHOAL_RING_BUSY = 3   /* from a pop: the push of the oldest value is under way, so try again */
} shoal_ring_result;

/* The size of a ring that holds `capacity` values. It is 0 for a capacity of 0, or one beyond any
 * memory. */
SHOAL_API size_t shoal_ring_bytes(size_t capacity);

/* Makes an empty ring in the `size` bytes at `ring`, which is aligned to 8 bytes. Too small a size
 * is SHOAL_ERROR_ARGUMENT. Nothing here allocates, and a ring needs no tearing down:
 *
 *     shoal_ring *ring = malloc(shoal_ring_bytes(100));
 *     shoal_ring_init(ring, shoal_ring_bytes(100), 100); */
SHOAL_API shoal_status shoal_ring_init(shoal_ring *ring, size_t size, size_t capacity);

/* For speed, these four trust their pointers. A pop that fails leaves `*value` alone. */
SHOAL_API shoal_ring_result shoal_ring_push(shoal_ring *ring, uint64_t value);
SHOAL_API shoal_ring_result shoal_ring_pop(shoal_ring *ring, uint64_t *value);
SHOAL_API size_t shoal_ring_capacity(const shoal_ring *ring);

/* The values in the ring, with those being pushed. While threads use it, this is an estimate. */
SHOAL_API size_t shoal_ring_count(const shoal_ring *ring);

/* The kernels' atomicInc. It stores `old >= limit ? 0 : old + 1` and returns `old`, in one
 * sequentially consistent step. */
SHOAL_API uint32_t shoal_atomic_inc_u32(uint32_t *counter, uint32_t limit);
SHOAL_API uint64_t shoal_atomic_inc_u64(uint64_t *counter, uint64_t limit);

/* Their atomicDec, which stores `old == 0 || old > limit ? limit : old - 1`. */
SHOAL_API uint32_t shoal_atomic_dec_u32(uint32_t *counter, uint32_t limit);
SHOAL_API uint64_t shoal_atomic_dec_u64(uint64_t *counter, uint64_t limit);

#ifdef __cplusplus
}
#endif

#endif
