/* What the tests of the pool and of the process facts share. */
#ifndef SHOAL_TESTS_POOL_HARNESS_H
#define SHOAL_TESTS_POOL_HARNESS_H

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "pool/pool.h"

/* Runs `body` in a child process, which then calls exit. Fails if an assertion fails there, on any
 * thread, or if the child hangs. */
void in_child(void (*body)(void));

/* A cmocka test with a process of its own, so that the pool and the settings start afresh. */
#define CHILD_TEST(body)                                                                           \
    {                                                                                              \
        .name = #body, .test_func = run_child_test, .initial_state = &(child_test){body},          \
    }

typedef struct child_test {
    void (*body)(void);
} child_test;

void run_child_test(void **state);

/* Gives other threads a moment. */
void nap(void);

void wait_until_at_least(atomic_uint *counter, unsigned value);

/* Runs `task`, which may be NULL, once on each of `threads` threads, having waited until all of
 * them are in the loop. It hangs unless the pool really provides that many. */
void on_each_thread(unsigned threads, shoal_task *task, void *context);

/* Runs a loop, and fails unless it keeps every promise of pool.h. */
void check_loop(unsigned threads, size_t count);

#endif
