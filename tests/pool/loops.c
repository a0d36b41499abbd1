/* The promises of shoal_parallel_for. */
#include <pthread.h>

#include "harness.h"

enum { CALLERS = 80 /* more than the pool's board holds */, ROUNDS = 50 };

static void runs_each_index_once(void)
{
    static const unsigned threads[] = {0, 1, 2, 3, 8, 64};
    static const size_t counts[] = {0, 1, 2, 3, 63, 64, 65, 100000};
    for (size_t t = 0; t < sizeof threads / sizeof *threads; t++) {
        for (size_t c = 0; c < sizeof counts / sizeof *counts; c++)
            check_loop(threads[t], counts[c]);
    }
}

static void runs_many_short_loops_of_changing_width(void)
{
    for (unsigned round = 0; round < 20000; round++)
        check_loop(2 + round % 7, 2 + round % 97);
}

static void expect_caller_is_worker_zero(void *caller, size_t index, unsigned worker)
{
    (void)index;
    assert_int_equal(worker == 0, pthread_equal(pthread_self(), *(pthread_t *)caller) != 0);
}

/* The naps put the crew to sleep, so that all 63 must be woken in turn. */
static void brings_every_thread_asked_for(void)
{
    pthread_t caller = pthread_self();
    for (int round = 0; round < ROUNDS; round++) {
        on_each_thread(64, expect_caller_is_worker_zero, &caller);
        for (int i = 0; i < round % 3; i++)
            nap();
    }
}

static void finish_late(void *finished, size_t index, unsigned worker)
{
    (void)index;
    for (unsigned i = 0; i < 20 * worker; i++)
        nap();
    ((bool *)finished)[worker] = true;
}

static void waits_for_slow_workers(void)
{
    bool finished[4] = {false};
    on_each_thread(4, finish_late, finished);
    assert_true(finished[0] && finished[1] && finished[2] && finished[3]);
}

/* Keeps every caller's loop open until all have begun. */
static void hold_and_check(void *holding, size_t index, unsigned worker)
{
    (void)worker;
    if (index == 0)
        atomic_fetch_add((atomic_uint *)holding, 1);
    wait_until_at_least(holding, CALLERS);
    check_loop(3, 200);
}

static void *call_repeatedly(void *holding)
{
    shoal_parallel_for(4, 8, hold_and_check, holding);
    for (int round = 0; round < ROUNDS; round++)
        check_loop(4, 1000);
    return NULL;
}

static void serves_many_callers_at_once(void)
{
    pthread_t callers[CALLERS];
    atomic_uint holding = 0;
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, call_repeatedly, &holding), 0);
    for (int i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_join(callers[i], NULL), 0);
    on_each_thread(4, NULL, NULL);
}

typedef struct nest {
    int depth;
    atomic_uint *leaves;
} nest;

static void descend(void *context, size_t index, unsigned worker)
{
    (void)index;
    (void)worker;
    const nest *outer = context;
    if (outer->depth == 0)
        atomic_fetch_add(outer->leaves, 1);
    else
        shoal_parallel_for(8, 5, descend, &(nest){outer->depth - 1, outer->leaves});
}

static void runs_nested_loops(void)
{
    atomic_uint leaves = 0;
    descend(&(nest){6, &leaves}, 0, 0);
    assert_int_equal(atomic_load(&leaves), 5 * 5 * 5 * 5 * 5 * 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHILD_TEST(runs_each_index_once),
        CHILD_TEST(runs_many_short_loops_of_changing_width),
        CHILD_TEST(brings_every_thread_asked_for),
        CHILD_TEST(waits_for_slow_workers),
        CHILD_TEST(serves_many_callers_at_once),
        CHILD_TEST(runs_nested_loops),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
