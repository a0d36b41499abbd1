/* The pool's threads as guests in another program's process. */
#include <errno.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness.h"

enum { TASK_STACK_BYTES = 128 * 1024, HOST_THREAD_LOCAL_BYTES = 512 * 1024, PAGE_BYTES = 4096 };

static unsigned threads_started;
static unsigned threads_allowed = UINT_MAX;

typedef int thread_starter(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
thread_starter __real_pthread_create, __wrap_pthread_create;

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*routine)(void *), void *argument)
{
    if (threads_started >= threads_allowed)
        return EAGAIN;
    threads_started++;
    return __real_pthread_create(thread, attributes, routine, argument);
}

static void starts_only_the_threads_it_can_use(void)
{
    check_loop(1, 1000);
    check_loop(8, 1);
    check_loop(8, 0);
    assert_int_equal(threads_started, 0);
    check_loop(8, 3);
    assert_int_equal(threads_started, 2);
    check_loop(2, 1000);
    assert_int_equal(threads_started, 2);
}

static void manages_without_threads_and_later_recovers(void)
{
    for (threads_allowed = 0; threads_allowed < 4; threads_allowed++) {
        check_loop(8, 10000);
        assert_int_equal(threads_started, threads_allowed);
    }
    threads_allowed = UINT_MAX;
    on_each_thread(8, NULL, NULL);
}

static bool is_blocked(int signal_number)
{
    sigset_t mask;
    assert_int_equal(pthread_sigmask(SIG_SETMASK, NULL, &mask), 0);
    return sigismember(&mask, signal_number) == 1;
}

static void expect_mask(void *context, size_t index, unsigned worker)
{
    (void)context;
    (void)index;
    const int sent[] = {SIGINT, SIGTERM, SIGHUP, SIGALRM, SIGCHLD, SIGPIPE, SIGUSR1, SIGRTMIN};
    for (size_t i = 0; i < sizeof sent / sizeof *sent; i++)
        assert_int_equal(is_blocked(sent[i]), worker != 0);
    assert_false(is_blocked(SIGSEGV) || is_blocked(SIGFPE) || is_blocked(SIGILL));
    assert_int_equal(is_blocked(SIGBUS), worker == 0);
}

static void leaves_signals_but_not_faults_to_the_caller(void)
{
    sigset_t callers_mask;
    sigemptyset(&callers_mask);
    sigaddset(&callers_mask, SIGBUS);
    assert_int_equal(pthread_sigmask(SIG_SETMASK, &callers_mask, NULL), 0);
    on_each_thread(4, expect_mask, NULL);
}

static _Thread_local volatile char host_thread_local[HOST_THREAD_LOCAL_BYTES];

static void use_stack(void *context, size_t index, unsigned worker)
{
    (void)context;
    (void)index;
    volatile char frame[TASK_STACK_BYTES];
    for (size_t end = sizeof frame; end > 0; end -= PAGE_BYTES)
        frame[end - PAGE_BYTES] = (char)worker;
    host_thread_local[0] = frame[0];
    assert_int_equal(host_thread_local[0], worker);
}

static void gives_tasks_their_stack_despite_large_thread_locals(void)
{
    on_each_thread(4, use_stack, NULL);
}

static void note_thread_id(void *ids, size_t index, unsigned worker)
{
    (void)index;
    ((pid_t *)ids)[worker] = gettid();
}

static bool is_asleep(pid_t thread)
{
    char text[PAGE_BYTES];
    (void)snprintf(text, sizeof text, "/proc/self/task/%d/status", (int)thread);
    FILE *file = fopen(text, "r");
    assert_non_null(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    (void)fclose(file);
    return strstr(text, "(sleeping)") != NULL;
}

/* A worker that spun until it retired would have no status file. */
static void sleeps_when_idle(void)
{
    pid_t ids[4];
    on_each_thread(4, note_thread_id, ids);
    for (int worker = 1; worker < 4; worker++) {
        while (!is_asleep(ids[worker]))
            nap();
    }
}

static void cancel_self(void *finished, size_t index, unsigned worker)
{
    (void)index;
    if (worker == 0)
        assert_int_equal(pthread_cancel(pthread_self()), 0);
    pthread_testcancel();
    atomic_fetch_add((atomic_uint *)finished, 1);
}

static void *loop_until_cancelled(void *finished)
{
    on_each_thread(4, cancel_self, finished);
    pthread_testcancel();
    return NULL;
}

static void defers_cancellation_until_the_loop_is_done(void)
{
    pthread_t caller = 0;
    atomic_uint finished = 0;
    void *result = NULL;
    assert_int_equal(pthread_create(&caller, NULL, loop_until_cancelled, &finished), 0);
    assert_int_equal(pthread_join(caller, &result), 0);
    assert_ptr_equal(result, PTHREAD_CANCELED);
    assert_int_equal(atomic_load(&finished), 4);
    on_each_thread(4, NULL, NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHILD_TEST(starts_only_the_threads_it_can_use),
        CHILD_TEST(manages_without_threads_and_later_recovers),
        CHILD_TEST(leaves_signals_but_not_faults_to_the_caller),
        CHILD_TEST(gives_tasks_their_stack_despite_large_thread_locals),
        CHILD_TEST(sleeps_when_idle),
        CHILD_TEST(defers_cancellation_until_the_loop_is_done),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
