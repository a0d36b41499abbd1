/* The CPU device with a queue, and what a test builds on it. Any failure fails the test. */
#ifndef TESTS_CPU_DEVICE_FIXTURE_H
#define TESTS_CPU_DEVICE_FIXTURE_H

#include <shoal/shoal.h>

#include "pool/harness.h"
#include "support/testing.h"

#define assert_ok(status) check_ok(status, __FILE__, __LINE__)
#define assert_said(words) check_said(words, __FILE__, __LINE__)

void check_ok(shoal_status status, const char *file, int line);
void check_said(const char *words, const char *file, int line);

enum { FIXTURE_WORDS = 1 << 14 };

typedef struct fixture {
    shoal_device *device;
    shoal_queue *queue;
    shoal_program *program;
    shoal_buffer *buffer; /* shared, and zero at first */
    uint32_t *words;      /* its FIXTURE_WORDS words */
} fixture;

/* `source` may be NULL. Messages call it user.cu. */
fixture open_fixture(const char *source);
void close_fixture(fixture *cpu);

shoal_status try_build(fixture *cpu, const char *source);

/* Queues a kernel whose one parameter is the buffer; run_kernel also waits. */
shoal_status try_launch(fixture *cpu, const char *kernel, const shoal_launch_size *size);
void run_kernel(fixture *cpu, const char *kernel, const shoal_launch_size *size);

#endif
