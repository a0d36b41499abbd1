/* The host's copy of what it shares with kernels: the split, the ring and the wrapping counters. */
#include <shoal/ring.h>
#include <shoal/split.h>

#include <stdalign.h>
#include <string.h>

#include "api/call.h"

static inline uint64_t compare_and_swap(uint64_t *word, uint64_t expected, uint64_t next)
{
    __atomic_compare_exchange_n(word, &expected, next, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return expected;
}

#define SHOAL_PORTABLE /* so that the definitions are the exported ones */
#define SHOAL_RING_LOAD(p) __atomic_load_n(p, __ATOMIC_ACQUIRE)
#define SHOAL_RING_STORE(p, value) __atomic_store_n(p, value, __ATOMIC_RELEASE)
#define SHOAL_RING_CAS compare_and_swap

#include "portable/ring.h"
#include "portable/split.h"
#include "portable/wrap.h"

size_t shoal_ring_bytes(size_t capacity)
{
    if (capacity == 0 || capacity > SHOAL_MOST_BYTES / sizeof(shoal_ring_slot))
        return 0;
    return sizeof(shoal_ring) + capacity * sizeof(shoal_ring_slot);
}

shoal_status shoal_ring_init(shoal_ring *ring, size_t size, size_t capacity)
{
    size_t bytes = shoal_ring_bytes(capacity);
    if (bytes == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: no ring can have a capacity of %zu", __func__,
                          capacity);
    if (!ring || (uintptr_t)ring % alignof(shoal_ring) != 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: ring is %s", __func__,
                          ring ? "not aligned to 8 bytes" : "NULL");
    if (size < bytes)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: a capacity of %zu needs %zu bytes, not %zu",
                          __func__, capacity, bytes, size);

    /* Starting on the second lap makes a stamp of 0 one of the past. */
    memset(ring, 0, bytes);
    uint64_t lap = UINT64_C(1) << bit_width(capacity - 1);
    ring->last_index = capacity - 1;
    ring->index_mask = lap - 1;
    ring->head = ring->head_seen = ring->tail = lap;
    return SHOAL_OK;
}

size_t shoal_ring_capacity(const shoal_ring *ring)
{
    return ring->last_index + 1;
}

size_t shoal_ring_count(const shoal_ring *ring)
{
    uint64_t head = SHOAL_RING_LOAD(&ring->head);
    uint64_t tail = SHOAL_RING_LOAD(&ring->tail);
    uint64_t skipped = (head ^ tail) <= ring->index_mask ? 0 : ring->index_mask - ring->last_index;
    return min_size(tail - head - skipped, ring->last_index + 1);
}

#define DEFINE_COUNTER(name, type, step)                                                           \
    type name(type counter[], type limit)                                                          \
    {                                                                                              \
        type old = __atomic_load_n(counter, __ATOMIC_RELAXED);                                     \
        while (!__atomic_compare_exchange_n(counter, &old, (type)step(old, limit), true,           \
                                            __ATOMIC_SEQ_CST, __ATOMIC_RELAXED))                   \
            continue;                                                                              \
        return old;                                                                                \
    }

DEFINE_COUNTER(shoal_atomic_inc_u32, uint32_t, shoal_wrapped_increment)
DEFINE_COUNTER(shoal_atomic_inc_u64, uint64_t, shoal_wrapped_increment)
DEFINE_COUNTER(shoal_atomic_dec_u32, uint32_t, shoal_wrapped_decrement)
DEFINE_COUNTER(shoal_atomic_dec_u64, uint64_t, shoal_wrapped_decrement)
