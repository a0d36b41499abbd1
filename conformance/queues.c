#include <string.h>
#include <time.h>

#include "topics.h"

enum { GRID = 4, COUNT = GRID * THREADS, BYTES = COUNT * sizeof(uint32_t) };

static uint32_t advanced(uint32_t value, uint32_t addend)
{
    return (value ^ value >> 7) * 3 + addend;
}

static shoal_status advance(trial *t, shoal_queue *queue, shoal_buffer *buffer, uint32_t addend,
                            uint32_t repeats)
{
    return shoal_launch(queue, t->program, "advance", BLOCKS(GRID),
                        SHOAL_ARGUMENTS(buffer, addend, repeats));
}

static void *read_all(trial *t, shoal_buffer *buffer)
{
    void *copy = new_memory(t, shoal_buffer_size(buffer));
    require_ok(t, shoal_buffer_read(t->queue, buffer, 0, copy, shoal_buffer_size(buffer)));
    require_ok(t, shoal_queue_wait(t->queue));
    return copy;
}

static shoal_buffer *new_counting_buffer(trial *t, shoal_memory_kind memory)
{
    uint32_t values[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        values[i] = i;
    return new_buffer(t, BYTES, memory, values);
}

static void copies(trial *t)
{
    uint8_t *source = new_memory(t, BYTES);
    uint8_t *expected = new_memory(t, BYTES);
    uint8_t *part = new_memory(t, 5);
    for (size_t i = 0; i < BYTES; i++)
        source[i] = (uint8_t)scrambled(i);
    shoal_buffer *other = new_buffer(t, BYTES, SHOAL_MEMORY_DEVICE, source);
    shoal_buffer *buffer = new_buffer(t, BYTES, SHOAL_MEMORY_DEVICE, expected);

    require_ok(t, shoal_buffer_fill(t->queue, buffer, 1, 0xAB, 701));
    memset(expected + 1, 0xAB, 701);
    require_ok(t, shoal_buffer_write(t->queue, buffer, 3, source + 1, 101));
    memcpy(expected + 3, source + 1, 101);
    require_ok(t, shoal_buffer_copy(t->queue, buffer, 205, other, 7, 33));
    memcpy(expected + 205, source + 7, 33);
    require_ok(t, shoal_buffer_copy(t->queue, buffer, BYTES - 99, buffer, 0, 99));
    memcpy(expected + BYTES - 99, expected, 99);
    require_ok(t, shoal_buffer_read(t->queue, buffer, 203, part, 5));

    const uint8_t *actual = read_all(t, buffer);
    for (size_t i = 0; i < BYTES; i++)
        REQUIRE_ELEMENT(t, actual, i, expected[i]);
    for (size_t i = 0; i < 5; i++)
        REQUIRE_ELEMENT(t, part, i, expected[203 + i]);
}

static void bounds(trial *t)
{
    shoal_buffer *empty = new_buffer(t, 0, SHOAL_MEMORY_DEVICE, NULL);
    shoal_buffer *buffer = new_counting_buffer(t, SHOAL_MEMORY_DEVICE);
    require_ok(t, shoal_buffer_fill(t->queue, empty, 0, 1, 0));
    require_ok(t, shoal_buffer_copy(t->queue, buffer, BYTES, empty, 0, 0));
    require_refusal(t, shoal_buffer_fill(t->queue, buffer, 1, 1, BYTES), "buffer");
    require_refusal(t, shoal_buffer_fill(t->queue, buffer, SIZE_MAX, 1, 2), "buffer");
    shoal_buffer *huge = NULL;
    require_refusal(
        t, shoal_buffer_create(t->device, SIZE_MAX / 2, SHOAL_MEMORY_DEVICE, NULL, &huge), "bytes");
    const uint32_t *values = read_all(t, buffer);
    for (size_t i = 0; i < COUNT; i++)
        REQUIRE_ELEMENT(t, values, i, i);
}

static void shared_memory(trial *t)
{
    if ((shoal_device_describe(t->device)->features & SHOAL_FEATURE_SHARED_MEMORY) == 0)
        skip(t, "the device lacks memory shared with the host");
    shoal_buffer *buffer = new_counting_buffer(t, SHOAL_MEMORY_SHARED);
    uint32_t *values = shoal_buffer_host(buffer);
    REQUIRE(t, values != NULL, "shared memory has no host pointer");
    for (size_t i = 0; i < COUNT; i++)
        values[i] += 1000;
    require_ok(t, advance(t, t->queue, buffer, 1, 1));
    require_ok(t, shoal_queue_wait(t->queue));
    for (uint32_t i = 0; i < COUNT; i++) {
        REQUIRE_ELEMENT(t, values, i, advanced(i + 1000, 1));
        values[i] = 7 * i;
    }
    const uint32_t *copy = read_all(t, buffer);
    for (size_t i = 0; i < COUNT; i++)
        REQUIRE_ELEMENT(t, copy, i, 7 * i);
}

/* Launches and copies with no wait between them, on buffers that take turns. */
static void order(trial *t)
{
    const uint32_t steps = is_simulator(t) ? 10 : 200;
    shoal_buffer *buffers[2] = {new_counting_buffer(t, SHOAL_MEMORY_DEVICE),
                                new_buffer(t, BYTES, SHOAL_MEMORY_DEVICE, NULL)};
    for (uint32_t step = 0; step < steps; step++) {
        shoal_buffer *current = buffers[step % 2];
        require_ok(t, advance(t, t->queue, current, step, 1));
        require_ok(t, shoal_buffer_copy(t->queue, buffers[1 - step % 2], 0, current, 0, BYTES));
        require_ok(t, shoal_buffer_fill(t->queue, current, 0, 0, BYTES));
    }
    const uint32_t *values = read_all(t, buffers[steps % 2]);
    for (uint32_t i = 0; i < COUNT; i++) {
        uint32_t expected = i;
        for (uint32_t step = 0; step < steps; step++)
            expected = advanced(expected, step);
        REQUIRE_ELEMENT(t, values, i, expected);
    }
}

/* A second queue and a buffer are released while they still have work to do. */
static void early_release(trial *t)
{
    shoal_buffer *result = new_counting_buffer(t, SHOAL_MEMORY_DEVICE);
    shoal_queue *queue = NULL;
    shoal_buffer *passing = NULL;
    const bool has_failed =
        shoal_queue_create(t->device, &queue) ||
        shoal_buffer_create(t->device, BYTES, SHOAL_MEMORY_DEVICE, NULL, &passing) ||
        shoal_buffer_copy(queue, passing, 0, result, 0, BYTES) ||
        advance(t, queue, passing, 5, 1) || shoal_buffer_copy(queue, result, 0, passing, 0, BYTES);
    shoal_buffer_release(passing);
    shoal_queue_release(queue);
    REQUIRE(t, !has_failed, "%s", shoal_last_error());
    const uint32_t *values = read_all(t, result);
    for (uint32_t i = 0; i < COUNT; i++)
        REQUIRE_ELEMENT(t, values, i, advanced(i, 5));
}

static double host_seconds(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* However busy the machine is, the device's time lies within the host's. The slack is for clocks
 * that tick coarsely or drift. */
static void marks(trial *t)
{
    shoal_buffer *buffer = new_counting_buffer(t, SHOAL_MEMORY_DEVICE);
    shoal_mark *start = NULL;
    shoal_mark *end = NULL;
    double seconds = -1;
    const double before = host_seconds();
    const bool has_failed = shoal_queue_mark(t->queue, &start) ||
                            advance(t, t->queue, buffer, 1, is_simulator(t) ? 20 : 20000) ||
                            shoal_queue_mark(t->queue, &end) ||
                            shoal_mark_seconds(start, end, &seconds);
    const double elapsed = host_seconds() - before;
    shoal_mark_release(start);
    shoal_mark_release(end);
    REQUIRE(t, !has_failed, "%s", shoal_last_error());
    REQUIRE(t, seconds > 0 && seconds < 1.1 * elapsed + 0.01,
            "the marks are %g s apart, within a call of %g s", seconds, elapsed);
}

const trial_case queues_cases[] = {
    {"copies", copies},
    {"bounds", bounds},
    {"shared-memory", shared_memory},
    {"order", order},
    {"early-release", early_release},
    {"marks", marks},
    {NULL, NULL},
};
