/* The pool across fork, idleness and the end of the process. */
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "harness.h"

enum { THREADS = 4, FORKS = 20 };

static atomic_uint entered;
static atomic_uint released;

static void use_whole_pool(void)
{
    on_each_thread(THREADS, NULL, NULL);
    check_loop(THREADS, 10000);
}

static void hold(void *context, size_t index, unsigned worker)
{
    (void)context;
    (void)index;
    (void)worker;
    atomic_fetch_add(&entered, 1);
    wait_until_at_least(&released, 1);
}

/* It has tasks left over, which a child must not run. */
static void *run_held_loop(void *unused)
{
    shoal_parallel_for(THREADS, 100, hold, NULL);
    return unused;
}

static pthread_t start_held_loop(void)
{
    pthread_t caller = 0;
    assert_int_equal(pthread_create(&caller, NULL, run_held_loop, NULL), 0);
    wait_until_at_least(&entered, THREADS);
    return caller;
}

static void use_pool_and_fork(void)
{
    use_whole_pool();
    in_child(use_whole_pool);
}

static void works_in_child_and_grandchild(void)
{
    use_whole_pool();
    in_child(use_pool_and_fork);
    use_whole_pool();
}

static void ignore_parents_loop(void)
{
    on_each_thread(2 * THREADS, NULL, NULL);
    assert_int_equal(atomic_load(&entered), THREADS);
}

static void works_in_child_forked_during_a_loop(void)
{
    pthread_t caller = start_held_loop();
    in_child(ignore_parents_loop);
    atomic_store(&released, 1);
    assert_int_equal(pthread_join(caller, NULL), 0);
    assert_int_equal(atomic_load(&entered), 100);
}

static void *loop_until_released(void *unused)
{
    while (atomic_load(&released) == 0)
        check_loop(THREADS, 50);
    return unused;
}

static void works_in_children_forked_at_any_moment(void)
{
    pthread_t caller = 0;
    assert_int_equal(pthread_create(&caller, NULL, loop_until_released, NULL), 0);
    for (int i = 0; i < FORKS; i++)
        in_child(use_whole_pool);
    atomic_store(&released, 1);
    assert_int_equal(pthread_join(caller, NULL), 0);
}

static void exits_during_another_threads_loop(void)
{
    assert_int_equal(pthread_detach(start_held_loop()), 0);
}

static void exit_if_worker(void *context, size_t index, unsigned worker)
{
    if (worker == 1)
        exit(EXIT_SUCCESS);
    hold(context, index, worker);
}

static void exits_from_a_task(void)
{
    on_each_thread(2, exit_if_worker, NULL);
    fail();
}

static pthread_key_t retirement;

static void count_retirement(void *retired)
{
    atomic_fetch_add((atomic_uint *)retired, 1);
}

static void watch_for_retirement(void *retired, size_t index, unsigned worker)
{
    (void)index;
    if (worker != 0)
        assert_int_equal(pthread_setspecific(retirement, retired), 0);
}

static void replaces_workers_that_retired(void)
{
    atomic_uint retired = 0;
    assert_int_equal(pthread_key_create(&retirement, count_retirement), 0);
    on_each_thread(THREADS, watch_for_retirement, &retired);
    wait_until_at_least(&retired, THREADS - 1);
    use_whole_pool();
}

static void lets_the_process_end_with_its_last_thread(void)
{
    use_whole_pool();
    pthread_exit(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHILD_TEST(exits_during_another_threads_loop),
        CHILD_TEST(exits_from_a_task),
        CHILD_TEST(replaces_workers_that_retired),
    };
    const struct CMUnitTest tests_that_lose_threads[] = {
        CHILD_TEST(works_in_child_and_grandchild),
        CHILD_TEST(works_in_child_forked_during_a_loop),
        CHILD_TEST(works_in_children_forked_at_any_moment),
        CHILD_TEST(lets_the_process_end_with_its_last_thread),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    if (INSTRUMENTED)
        print_message("SKIPPED fork and pthread_exit: unreliable under sanitizers and qemu-user\n");
    else
        failures += cmocka_run_group_tests(tests_that_lose_threads, NULL, NULL);
    return failures;
}
