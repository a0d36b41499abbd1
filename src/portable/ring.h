/* The bounded queue of <shoal/ring.h>, for the host and for kernels.
 *
 * Whoever includes this has uint64_t and int64_t, and may define:
 *   SHOAL_PORTABLE                     what comes before a function; by default `static inline`
 *   SHOAL_RING_SPACE                   the ring's address space; by default none
 *   SHOAL_RING_LOAD(p)                 an atomic load that acquires
 *   SHOAL_RING_STORE(p, value)         an atomic store that releases
 *   SHOAL_RING_CAS(p, expected, next)  a compare-and-swap that does both, and returns what it found
 * The last three work on uint64_t, and come together. Without them, the kernel language's atomicOr,
 * atomicExch, atomicCAS and __threadfence must be declared.
 *
 * A position is a slot's index plus a multiple of a lap, the least power of two that is no smaller
 * than the capacity. So no capacity needs a division, and positions may wrap at 2^64. A producer
 * claims the position `tail`, fills its slot and then stamps it, as in Dmitry Vyukov's bounded
 * queue. A consumer reads the value before it claims `head`, so it never holds up anyone. */
#ifndef SHOAL_PORTABLE_RING_H
#define SHOAL_PORTABLE_RING_H

#ifndef SHOAL_PORTABLE
#define SHOAL_PORTABLE static inline
#endif
#ifndef SHOAL_RING_SPACE
#define SHOAL_RING_SPACE
#endif

#ifndef SHOAL_RING_H /* on the host, the public header has these */
typedef struct shoal_ring shoal_ring;
typedef int shoal_ring_result;
enum { SHOAL_RING_OK = 0, SHOAL_RING_FULL = 1, SHOAL_RING_EMPTY = 2, SHOAL_RING_BUSY = 3 };
#endif

#ifndef SHOAL_RING_LOAD
static inline uint64_t shoal_ring_fenced(uint64_t found)
{
    __threadfence();
    return found;
}
#define SHOAL_RING_LOAD(p) shoal_ring_fenced(atomicOr(p, (uint64_t)0))
#define SHOAL_RING_STORE(p, value) (__threadfence(), (void)atomicExch(p, value))
#define SHOAL_RING_CAS(p, expected, next)                                                          \
    (__threadfence(), shoal_ring_fenced(atomicCAS(p, expected, next)))
#endif

typedef struct shoal_ring_slot {
    uint64_t stamp; /* the position that `value` was pushed at */
    uint64_t value;
} shoal_ring_slot;

/* The gaps keep what different threads write 128 bytes apart, at any alignment. The slots follow.
 */
struct shoal_ring {
    uint64_t last_index; /* the capacity, less 1 */
    uint64_t index_mask; /* a lap, less 1 */
    uint64_t gap_before_tail[16];
    uint64_t tail;
    uint64_t head_seen; /* an earlier `head`, which spares producers the consumers' cache line */
    uint64_t gap_before_head[16];
    uint64_t head;
    uint64_t gap_before_slots[19];
};

static inline SHOAL_RING_SPACE shoal_ring_slot *shoal_ring_slots(SHOAL_RING_SPACE shoal_ring *ring)
{
    return (SHOAL_RING_SPACE shoal_ring_slot *)(ring + 1);
}

static inline uint64_t shoal_ring_after(uint64_t position, uint64_t index_mask, uint64_t last_index)
{
    /* Rare, and a select would lengthen the path from one compare-and-swap to the next. */
    if (__builtin_expect((position & index_mask) == last_index, 0))
        return (position | index_mask) + 1;
    return position + 1;
}

/* Signed, because a `tail` that was read a while ago may be behind `head`. */
static inline int shoal_ring_is_lap_ahead(uint64_t tail, uint64_t head, uint64_t index_mask)
{
    return (int64_t)(tail - head) > (int64_t)index_mask;
}

SHOAL_PORTABLE shoal_ring_result shoal_ring_push(SHOAL_RING_SPACE shoal_ring *ring, uint64_t value)
{
    uint64_t mask = ring->index_mask;
    uint64_t last = ring->last_index;
    uint64_t tail = SHOAL_RING_LOAD(&ring->tail);
    for (;;) {
        if (shoal_ring_is_lap_ahead(tail, SHOAL_RING_LOAD(&ring->head_seen), mask)) {
            uint64_t head = SHOAL_RING_LOAD(&ring->head);
            if (shoal_ring_is_lap_ahead(tail, head, mask))
                return SHOAL_RING_FULL;
            SHOAL_RING_STORE(&ring->head_seen, head);
        }
        uint64_t found = SHOAL_RING_CAS(&ring->tail, tail, shoal_ring_after(tail, mask, last));
        if (found == tail)
            break;
        tail = found;
    }
    SHOAL_RING_SPACE shoal_ring_slot *slot = shoal_ring_slots(ring) + (tail & mask);
    SHOAL_RING_STORE(&slot->value, value);
    SHOAL_RING_STORE(&slot->stamp, tail);
    return SHOAL_RING_OK;
}

SHOAL_PORTABLE shoal_ring_result shoal_ring_pop(SHOAL_RING_SPACE shoal_ring *ring, uint64_t *value)
{
    uint64_t mask = ring->index_mask;
    uint64_t last = ring->last_index;
    uint64_t head = SHOAL_RING_LOAD(&ring->head);
    for (;;) {
        SHOAL_RING_SPACE shoal_ring_slot *slot = shoal_ring_slots(ring) + (head & mask);
        uint64_t found;
        if (SHOAL_RING_LOAD(&slot->stamp) == head) {
            /* If the slot is refilled meanwhile, `head` has moved and the claim fails. */
            uint64_t candidate = SHOAL_RING_LOAD(&slot->value);
            found = SHOAL_RING_CAS(&ring->head, head, shoal_ring_after(head, mask, last));
            if (found == head) {
                *value = candidate;
                return SHOAL_RING_OK;
            }
        } else {
            if (SHOAL_RING_LOAD(&ring->tail) == head)
                return SHOAL_RING_EMPTY;
            found = SHOAL_RING_LOAD(&ring->head);
            if (found == head && SHOAL_RING_LOAD(&slot->stamp) != head)
                return SHOAL_RING_BUSY;
        }
        head = found;
    }
}

#endif
