#include <shoal/ring.h>

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "support/testing.h"

/* For the layout only: the tests call the library's functions. */
#define SHOAL_RING_LOAD(p) (*(p))
#define SHOAL_RING_STORE(p, value) (*(p) = (value))
#define SHOAL_RING_CAS(p, expected, next) ((void)(next), (expected))
#define SHOAL_PORTABLE static inline __attribute__((unused))
#define shoal_ring_push unused_push
#define shoal_ring_pop unused_pop
#include "portable/ring.h"
#undef shoal_ring_push
#undef shoal_ring_pop

enum { SIDE = 3, EACH = 4000, THREADS = 2 * SIDE };

static shoal_ring *new_ring(size_t capacity)
{
    size_t bytes = shoal_ring_bytes(capacity);
    shoal_ring *ring = malloc(bytes);
    assert_int_equal(shoal_ring_init(ring, bytes, capacity), SHOAL_OK);
    return ring;
}

static uint64_t lap_of(const shoal_ring *ring)
{
    return ring->index_mask + 1;
}

/* As if the empty ring had been in use until its counters reached `position`. */
static void age(shoal_ring *ring, uint64_t position)
{
    ring->head = ring->head_seen = ring->tail = position;
    for (size_t i = 0; i <= ring->last_index; i++) {
        shoal_ring_slots(ring)[position & ring->index_mask].stamp = position - lap_of(ring);
        position = shoal_ring_after(position, ring->index_mask, ring->last_index);
    }
}

static void assert_pops(shoal_ring *ring, uint64_t expected)
{
    uint64_t value = ~expected;
    assert_int_equal(shoal_ring_pop(ring, &value), SHOAL_RING_OK);
    assert_int_equal(value, expected);
}

static void fill_and_drain(shoal_ring *ring, size_t capacity)
{
    for (size_t i = 0; i < capacity; i++) {
        assert_int_equal(shoal_ring_count(ring), i);
        assert_int_equal(shoal_ring_push(ring, ~i), SHOAL_RING_OK);
    }
    assert_int_equal(shoal_ring_push(ring, 0), SHOAL_RING_FULL);
    for (size_t i = 0; i < capacity; i++) {
        assert_int_equal(shoal_ring_count(ring), capacity - i);
        assert_pops(ring, ~i);
    }
    uint64_t untouched = 7;
    assert_int_equal(shoal_ring_pop(ring, &untouched), SHOAL_RING_EMPTY);
    assert_int_equal(untouched, 7);
}

static void holds_exactly_its_capacity_from_every_slot(void **state)
{
    (void)state;
    for (size_t capacity = 1; capacity <= 33; capacity++) {
        shoal_ring *ring = new_ring(capacity);
        assert_int_equal(shoal_ring_capacity(ring), capacity);
        for (size_t start = 0; start <= capacity; start++) {
            fill_and_drain(ring, capacity);
            assert_int_equal(shoal_ring_push(ring, start), SHOAL_RING_OK);
            assert_pops(ring, start);
        }
        free(ring);
    }
}

static void survives_the_wrap_of_its_counters(void **state)
{
    (void)state;
    const uint64_t ends[] = {0, UINT64_C(1) << 63, UINT64_C(1) << 32};
    for (size_t end = 0; end < COUNT_OF(ends); end++)
        for (size_t capacity = 1; capacity <= 9; capacity++) {
            shoal_ring *ring = new_ring(capacity);
            uint64_t last_lap = ends[end] - lap_of(ring);
            for (size_t slot = 0; slot < capacity; slot++) {
                age(ring, last_lap + slot);
                for (int round = 0; round < 8; round++)
                    fill_and_drain(ring, capacity);
            }
            free(ring);
        }
}

static void is_busy_while_a_producer_holds_the_oldest_slot(void **state)
{
    (void)state;
    shoal_ring *ring = new_ring(3);
    uint64_t claimed = ring->tail++;
    assert_int_equal(shoal_ring_push(ring, 11), SHOAL_RING_OK);
    uint64_t value = 0;
    assert_int_equal(shoal_ring_pop(ring, &value), SHOAL_RING_BUSY);
    shoal_ring_slots(ring)[0] = (shoal_ring_slot){.stamp = claimed, .value = 10};
    assert_pops(ring, 10);
    assert_pops(ring, 11);
    assert_int_equal(shoal_ring_pop(ring, &value), SHOAL_RING_EMPTY);
    free(ring);
}

static void a_copy_carries_on(void **state)
{
    (void)state;
    shoal_ring *ring = new_ring(5);
    shoal_ring *copy = new_ring(5);
    assert_int_equal(shoal_ring_push(ring, 42), SHOAL_RING_OK);
    memcpy(copy, ring, shoal_ring_bytes(5));
    free(ring);
    assert_pops(copy, 42);
    fill_and_drain(copy, 5);
    free(copy);
}

static void refuses_what_cannot_hold_a_ring(void **state)
{
    (void)state;
    assert_int_equal(shoal_ring_bytes(0), 0);
    assert_int_equal(shoal_ring_bytes(SIZE_MAX / 16), 0);
    size_t bytes = shoal_ring_bytes(4);
    shoal_ring *ring = new_ring(5);
    assert_int_equal(shoal_ring_init(NULL, bytes, 4), SHOAL_ERROR_ARGUMENT);
    assert_int_equal(shoal_ring_init(ring, bytes, 0), SHOAL_ERROR_ARGUMENT);
    assert_int_equal(shoal_ring_init((void *)((char *)ring + 4), bytes, 4), SHOAL_ERROR_ARGUMENT);
    assert_int_equal(shoal_ring_init(ring, bytes - 1, 4), SHOAL_ERROR_ARGUMENT);
    assert_non_null(strstr(shoal_last_error(), "a capacity of 4 needs"));
    fill_and_drain(ring, 5);
    free(ring);
}

typedef struct traffic {
    shoal_ring *ring;
    atomic_uint next_role;
    atomic_uint out_of_order;
    unsigned char parcels[SIDE * EACH]; /* plain, so that TSan checks the hand-over */
} traffic;

static void produce(traffic *shared, size_t producer)
{
    for (size_t value = producer * EACH; value < (producer + 1) * EACH; value++) {
        shared->parcels[value] = 1;
        while (shoal_ring_push(shared->ring, value) != SHOAL_RING_OK)
            sched_yield();
    }
}

static void consume(traffic *shared)
{
    uint64_t least[SIDE] = {0};
    for (size_t i = 0; i < EACH; i++) {
        uint64_t value = 0;
        while (shoal_ring_pop(shared->ring, &value) != SHOAL_RING_OK)
            sched_yield();
        if (value < least[value / EACH])
            shared->out_of_order++;
        least[value / EACH] = value;
        shared->parcels[value] += 2;
    }
}

static void *produce_or_consume(void *argument)
{
    traffic *shared = argument;
    unsigned role = shared->next_role++;
    if (role < SIDE)
        produce(shared, role);
    else
        consume(shared);
    return NULL;
}

static void run_on_threads(void *(*routine)(void *), void *argument)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, routine, argument), 0);
    for (size_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
}

static void threads_get_each_value_once_and_in_order(void **state)
{
    (void)state;
    const size_t capacities[] = {37, 64, 1000};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        traffic shared = {.ring = new_ring(capacities[i])};
        age(shared.ring, 0 - 4 * lap_of(shared.ring));
        run_on_threads(produce_or_consume, &shared);
        assert_int_equal(shared.out_of_order, 0);
        for (size_t value = 0; value < COUNT_OF(shared.parcels); value++)
            assert_int_equal(shared.parcels[value], 3);
        assert_int_equal(shoal_ring_count(shared.ring), 0);
        free(shared.ring);
    }
}

static void counters_wrap_at_their_limit(void **state)
{
    (void)state;
    uint32_t narrow = 0;
    uint64_t wide = 0;
    for (uint32_t i = 0; i < 6; i++) {
        assert_int_equal(shoal_atomic_inc_u32(&narrow, 3), i % 4);
        assert_int_equal(shoal_atomic_dec_u64(&wide, 3), (8 - i) % 4);
    }
    assert_int_equal(narrow, 2);
    assert_int_equal(wide, 2);

    narrow = UINT32_MAX;
    assert_int_equal(shoal_atomic_inc_u32(&narrow, UINT32_MAX), UINT32_MAX);
    assert_int_equal(shoal_atomic_dec_u32(&narrow, UINT32_MAX), 0);
    assert_int_equal(shoal_atomic_dec_u32(&narrow, 5), UINT32_MAX); /* from above the limit */
    assert_int_equal(shoal_atomic_inc_u32(&narrow, 0), 5);
    assert_int_equal(narrow, 0);

    wide = UINT32_MAX;
    assert_int_equal(shoal_atomic_inc_u64(&wide, UINT64_C(1) << 32), UINT32_MAX);
    assert_int_equal(shoal_atomic_inc_u64(&wide, UINT64_C(1) << 32), UINT64_C(1) << 32);
    assert_int_equal(wide, 0);
}

typedef struct tickets {
    uint32_t up;
    uint64_t down;
    atomic_uint drawn[5];
} tickets;

static void *draw_tickets(void *argument)
{
    tickets *shared = argument;
    for (size_t i = 0; i < EACH; i++) {
        shared->drawn[shoal_atomic_inc_u32(&shared->up, 4)]++;
        shared->drawn[shoal_atomic_dec_u64(&shared->down, 4)]++;
    }
    return NULL;
}

static void threads_draw_each_ticket_equally_often(void **state)
{
    (void)state;
    tickets shared = {0};
    run_on_threads(draw_tickets, &shared);
    for (size_t ticket = 0; ticket < 5; ticket++)
        assert_int_equal(shared.drawn[ticket], 2 * THREADS * EACH / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holds_exactly_its_capacity_from_every_slot),
        cmocka_unit_test(survives_the_wrap_of_its_counters),
        cmocka_unit_test(is_busy_while_a_producer_holds_the_oldest_slot),
        cmocka_unit_test(a_copy_carries_on),
        cmocka_unit_test(refuses_what_cannot_hold_a_ring),
        cmocka_unit_test(threads_get_each_value_once_and_in_order),
        cmocka_unit_test(counters_wrap_at_their_limit),
        cmocka_unit_test(threads_draw_each_ticket_equally_often),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
