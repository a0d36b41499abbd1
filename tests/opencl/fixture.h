/* The first OpenCL device, with a queue and a program, and the buffers of a test. */
#ifndef TESTS_OPENCL_FIXTURE_H
#define TESTS_OPENCL_FIXTURE_H

#include <stdio.h>

#include "support/expect.h"

enum { COUNT = 1000, BYTES = COUNT * sizeof(int32_t) };

/* Steps don't commute, so the result shows their order. */
#define STEP_SOURCE                                                                                \
    "__global__ void step(int *x, int add) { SHOAL_FOR(i, 1000) x[i] = 2 * x[i] + add; }"

typedef struct fixture {
    shoal_device *device;
    shoal_queue *queue;
    shoal_program *program;
} fixture;

static inline bool says_opencl_is_absent(void)
{
    bool is_absent = shoal_backend_status(SHOAL_BACKEND_OPENCL) != SHOAL_OK;
    if (is_absent)
        printf("SKIPPED: %s\n", shoal_last_error());
    return is_absent;
}

/* Takes over `device`, and `queue` unless that is NULL. */
static inline fixture fixture_on(shoal_device *device, shoal_queue *queue)
{
    fixture made = {device, queue, NULL};
    if (!queue)
        expect_ok(shoal_queue_create(device, &made.queue));
    expect_ok(shoal_program_build(device, STEP_SOURCE, NULL, &made.program));
    return made;
}

static inline fixture open_fixture(void)
{
    shoal_device *device;
    expect_ok(shoal_device_open("opencl", &device));
    return fixture_on(device, NULL);
}

static inline void close_fixture(fixture used)
{
    shoal_program_release(used.program);
    shoal_queue_release(used.queue);
    shoal_device_release(used.device);
}

static inline shoal_status step(fixture on, shoal_buffer *x, int add)
{
    return shoal_launch(on.queue, on.program, NULL, SHOAL_LAUNCH_SIZE(.grid = {1}),
                        SHOAL_ARGUMENTS(x, add));
}

static inline shoal_buffer *zeros(fixture on, shoal_memory_kind memory)
{
    static const int32_t initial[COUNT];
    shoal_buffer *buffer;
    expect_ok(shoal_buffer_create(on.device, BYTES, memory, initial, &buffer));
    return buffer;
}

static inline void expect_all(fixture on, shoal_buffer *buffer, int32_t value)
{
    int32_t found[COUNT];
    expect_ok(shoal_buffer_read(on.queue, buffer, 0, found, BYTES));
    expect_ok(shoal_queue_wait(on.queue));
    for (size_t i = 0; i < COUNT; i++)
        assert_int_equal(found[i], value);
}

#endif
