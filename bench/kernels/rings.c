/* Producers pass numbered values to one consumer, which checks the order of each one's. */
#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdlib.h>

#include <ck_ring.h>

#include "contenders.h"
#include "devices.h"

enum {
    CK_SLOTS = 1024,
    CAPACITY = CK_SLOTS - 1, /* what such a ck_ring holds */
    MOST_PRODUCERS = 2,
    SPINS_BEFORE_YIELD = 64,
    APART = 128
};

static shoal_ring *ring;
static alignas(APART) ck_ring_t ck;
static alignas(APART) ck_ring_buffer_t ck_slots[CK_SLOTS];
static size_t misplaced;

typedef struct producer {
    pthread_t thread;
    bool is_ck;
    uint64_t first, end, step;
} producer;

/* There may be more threads than cores. */
static inline void back_off(unsigned failures)
{
    if (failures % SPINS_BEFORE_YIELD == 0)
        (void)sched_yield();
    else
        ck_pr_stall();
}

static inline bool push(bool is_ck, uint64_t value)
{
    return is_ck ? ck_ring_enqueue_mpmc(&ck, ck_slots, (void *)value)
                 : shoal_ring_push(ring, value) == SHOAL_RING_OK;
}

static inline bool pop(bool is_ck, uint64_t *value)
{
    if (!is_ck)
        return shoal_ring_pop(ring, value) == SHOAL_RING_OK;
    void *entry = NULL;
    bool is_popped = ck_ring_dequeue_mpmc(&ck, ck_slots, &entry);
    *value = (uint64_t)entry;
    return is_popped;
}

static void *produce(void *argument)
{
    const producer self = *(producer *)argument;
    for (uint64_t value = self.first; value < self.end; value += self.step)
        for (unsigned failures = 1; !push(self.is_ck, value); failures++)
            back_off(failures);
    return NULL;
}

static void pass_values(const task *job, bool is_ck)
{
    uint64_t count = (uint64_t)job->work;
    producer producers[MOST_PRODUCERS];
    for (uint64_t i = 0; i < count; i++) {
        producers[i] = (producer){.is_ck = is_ck, .first = i, .end = job->items, .step = count};
        if (pthread_create(&producers[i].thread, NULL, produce, &producers[i]) != 0)
            give_up("can't start a producer");
    }
    uint64_t expected[MOST_PRODUCERS] = {0, 1};
    size_t wrong = 0;
    for (size_t i = 0; i < job->items; i++) {
        uint64_t value = 0;
        for (unsigned failures = 1; !pop(is_ck, &value); failures++)
            back_off(failures);
        uint64_t *next = &expected[value & (count - 1)];
        wrong += value != *next;
        *next += count;
    }
    for (uint64_t i = 0; i < count; i++)
        (void)pthread_join(producers[i].thread, NULL);
    uint64_t extra = 0;
    misplaced += wrong + pop(is_ck, &extra);
}

static void begin(const task *job)
{
    (void)job;
    size_t bytes = shoal_ring_bytes(CAPACITY);
    if (!ring)
        ring = malloc(bytes);
    need_shoal(shoal_ring_init(ring, bytes, CAPACITY));
    ck_ring_init(&ck, CK_SLOTS);
    misplaced = 0;
}

static void run_shoal(const task *job)
{
    pass_values(job, false);
}

static void run_ck(const task *job)
{
    pass_values(job, true);
}

static bool is_right(const task *job, size_t runs)
{
    (void)job;
    (void)runs;
    return misplaced == 0;
}

const contender shoal_passing = {"shoal", begin, run_shoal, is_right, NULL};
const contender ck_passing = {"ck_ring", begin, run_ck, is_right, NULL};
