#include <inttypes.h>

#include "topics.h"

#define FIRST_VALUE (UINT64_C(1) << 40)

enum { GRID = 4, ROUNDS = 5, STEPS = GRID * THREADS * ROUNDS };

/* Step i pushes FIRST_VALUE + i. A thread takes ROUNDS steps in a row. */
typedef struct traffic {
    shoal_ring *ring;
    int32_t *push_results;
    int32_t *pop_results;
    uint64_t *popped;
} traffic;

static traffic new_traffic(trial *t, size_t capacity)
{
    traffic log;
    log.ring = new_array(t, shoal_ring_bytes(capacity), 1);
    log.push_results = new_array(t, STEPS, sizeof *log.push_results);
    log.pop_results = new_array(t, STEPS, sizeof *log.pop_results);
    log.popped = new_array(t, STEPS, sizeof *log.popped);
    require_ok(t, shoal_ring_init(log.ring, shoal_ring_bytes(capacity), capacity));
    return log;
}

static void use_ring(trial *t, traffic log, bool pushes, bool pops)
{
    launch(t, "use_ring", BLOCKS(GRID),
           SHOAL_ARGUMENTS(at(t, log.ring), pushes, pops, ROUNDS, at(t, log.push_results),
                           at(t, log.pop_results), at(t, log.popped)));
}

/* Strikes a value off those that were pushed, so that it can't arrive twice. */
static void receive(trial *t, traffic log, uint64_t value)
{
    const uint64_t step = value - FIRST_VALUE;
    REQUIRE(t, step < STEPS && log.push_results[step] == SHOAL_RING_OK,
            "%#" PRIx64 " was popped, but not pushed or already popped", value);
    log.push_results[step] = SHOAL_RING_FULL;
}

static size_t drain(trial *t, traffic log)
{
    size_t count = 0;
    uint64_t value = 0;
    shoal_ring_result result = SHOAL_RING_OK;
    for (; (result = shoal_ring_pop(log.ring, &value)) == SHOAL_RING_OK; count++) {
        receive(t, log, value);
        const uint64_t step = value - FIRST_VALUE;
        REQUIRE(t, step % ROUNDS == 0 || log.push_results[step - 1] != SHOAL_RING_OK,
                "%#" PRIx64 " overtook the value that its thread pushed before", value);
    }
    REQUIRE(t, result == SHOAL_RING_EMPTY, "the drained ring says %d, not that it is empty",
            result);
    for (size_t i = 0; i < STEPS; i++)
        REQUIRE_ELEMENT(t, log.push_results, i, SHOAL_RING_FULL);
    return count;
}

/* Each launch after the first starts on a later lap. */
static void producers(trial *t)
{
    static const size_t capacities[] = {1, 100, STEPS + 1};
    for (size_t i = 0; i < sizeof capacities / sizeof capacities[0]; i++) {
        const traffic log = new_traffic(t, capacities[i]);
        for (int lap = 0; lap < 2; lap++) {
            use_ring(t, log, true, false);
            const size_t count = drain(t, log);
            REQUIRE(t, count == (capacities[i] < STEPS ? capacities[i] : STEPS),
                    "a ring of %zu took %zu of %d values", capacities[i], count, STEPS);
        }
    }
}

static void consumers(trial *t)
{
    enum { CAPACITY = 1000 };
    const traffic log = new_traffic(t, CAPACITY);
    for (size_t i = 0; i < STEPS; i++)
        log.push_results[i] = (int32_t)shoal_ring_push(log.ring, FIRST_VALUE + i);
    use_ring(t, log, false, true);
    for (size_t i = 0; i < STEPS; i++) {
        if (log.pop_results[i] == SHOAL_RING_EMPTY)
            continue;
        REQUIRE_ELEMENT(t, log.pop_results, i, SHOAL_RING_OK);
        REQUIRE(t, i % ROUNDS == 0 || log.popped[i - 1] < log.popped[i],
                "a thread popped values out of order");
        receive(t, log, log.popped[i]);
    }
    REQUIRE(t, drain(t, log) == 0, "a pop said that the ring was empty, but it was not");
}

static void both_at_once(trial *t)
{
    const traffic log = new_traffic(t, 7);
    use_ring(t, log, true, true);
    size_t count = 0;
    for (size_t i = 0; i < STEPS; i++) {
        if (log.pop_results[i] == SHOAL_RING_OK) {
            receive(t, log, log.popped[i]);
            count++;
        }
    }
    REQUIRE(t, count + drain(t, log) >= 7, "fewer values passed than the ring holds");
}

static const int64_t *stage(trial *t, bool is_stalled)
{
    const traffic log = new_traffic(t, 2);
    int64_t *out = new_array(t, 8, sizeof *out);
    launch(t, "stage_ring", ONE_THREAD, SHOAL_ARGUMENTS(at(t, log.ring), is_stalled, at(t, out)));
    return out;
}

static void stalled_producer(trial *t)
{
    const int64_t *results = stage(t, true);
    REQUIRE_ELEMENT(t, results, 0, SHOAL_RING_OK);
    REQUIRE_ELEMENT(t, results, 1, SHOAL_RING_BUSY);
}

static void counters_wrap(trial *t)
{
    const int64_t *popped = stage(t, false);
    for (size_t i = 0; i < 8; i++)
        REQUIRE_ELEMENT(t, popped, i, 100 + i);
}

const trial_case ring_cases[] = {
    {"producers", producers},         {"consumers", consumers},
    {"both-at-once", both_at_once},   {"stalled-producer", stalled_producer},
    {"counters-wrap", counters_wrap}, {NULL, NULL},
};
