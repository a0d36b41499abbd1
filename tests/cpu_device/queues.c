/* Queues: their order, their threads, and what a fork leaves of them. */
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fixture.h"

#define ONE_THREAD SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1})

enum { CALLERS = 6, ROUNDS = 300 };
enum { STARTED, GO, DONE, VALUE }; /* places in the buffer */

static const char kernels[] =
    "__global__ void hold(uint *words) {\n"
    "    atomicAdd(&words[0], 1); while (!atomicAdd(&words[1], 0)) {} atomicAdd(&words[2], 1); }\n"
    "__global__ void step(uint *words, uint by) { words[3] = words[3] * 3 + by; }\n"
    "__global__ void count(uint *words) { __syncthreads(); atomicAdd(&words[3], 1); }\n"
    "__global__ void divide(float *x) { x[2 + blockIdx.x] = x[0] / x[1]; }\n";

static fixture cpu;
static atomic_uint threads_started;
static bool refuse_threads;

int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*routine)(void *), void *argument);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*routine)(void *), void *argument)
{
    threads_started++;
    return refuse_threads ? EAGAIN : __real_pthread_create(thread, attributes, routine, argument);
}

static atomic_uint *word(size_t place)
{
    return (atomic_uint *)&cpu.words[place];
}

static void queue_step(shoal_queue *queue, shoal_buffer *buffer, uint32_t by)
{
    assert_ok(shoal_launch(queue, cpu.program, "step", ONE_THREAD, SHOAL_ARGUMENTS(buffer, by)));
}

static void start_holding(void)
{
    assert_ok(try_launch(&cpu, "hold", ONE_THREAD));
    wait_until_at_least(word(STARTED), 1);
}

static void work_goes_on_without_a_wait(void)
{
    cpu = open_fixture(kernels);
    assert_int_equal(threads_started, 0);
    start_holding();
    assert_ok(try_launch(&cpu, "hold", ONE_THREAD));
    assert_int_equal(*word(DONE), 0);
    *word(GO) = 1;
    wait_until_at_least(word(DONE), 2);
    close_fixture(&cpu);
}

static void one_queue_does_not_hold_up_another(void)
{
    cpu = open_fixture(kernels);
    start_holding();
    shoal_queue *other = NULL;
    assert_ok(shoal_queue_create(cpu.device, &other));
    queue_step(other, cpu.buffer, 7);
    shoal_queue_release(other);
    assert_int_equal(cpu.words[VALUE], 7);
    *word(GO) = 1;
    close_fixture(&cpu);
}

static void all_the_threads_take_blocks(void)
{
    setenv("SHOAL_THREADS", "4", 1);
    cpu = open_fixture(kernels);
    assert_ok(try_launch(&cpu, "hold", SHOAL_LAUNCH_SIZE(.grid = {4}, .block = {1})));
    wait_until_at_least(word(STARTED), 4);
    *word(GO) = 1;
    close_fixture(&cpu);
}

static void handles_may_go_while_work_is_queued(void)
{
    cpu = open_fixture(kernels);
    start_holding();
    shoal_mark *mark = NULL;
    uint32_t value = 0;
    queue_step(cpu.queue, cpu.buffer, 7);
    assert_ok(shoal_queue_mark(cpu.queue, &mark));
    assert_ok(shoal_buffer_read(cpu.queue, cpu.buffer, VALUE * sizeof value, &value, sizeof value));
    shoal_mark_release(mark);
    shoal_buffer_release(cpu.buffer);
    shoal_program_release(cpu.program);
    shoal_device_release(cpu.device);
    *word(GO) = 1;
    shoal_queue_release(cpu.queue);
    assert_int_equal(value, 7);
}

/* Pauses of several lengths let now the caller and now the queue's own thread do the work. */
static void *use_queues(void *unused)
{
    fixture own = open_fixture(NULL);
    uint32_t expected = 0;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        queue_step(own.queue, own.buffer, round);
        expected = expected * 3 + round;
        assert_ok(try_launch(&cpu, "count", SHOAL_LAUNCH_SIZE(.grid = {5}, .block = {3})));
        if (round % 7 == 0)
            (void)usleep(round * 2);
        if (round % 5 == 0)
            assert_ok(shoal_queue_wait(round % 2 ? own.queue : cpu.queue));
    }
    assert_ok(shoal_queue_wait(own.queue));
    assert_int_equal(own.words[VALUE], expected);
    close_fixture(&own);
    return unused;
}

static void many_callers_share_a_queue_and_keep_their_own_in_order(void)
{
    cpu = open_fixture(kernels);
    pthread_t callers[CALLERS];
    for (size_t i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_create(&callers[i], NULL, use_queues, NULL), 0);
    for (size_t i = 0; i < CALLERS; i++)
        assert_int_equal(pthread_join(callers[i], NULL), 0);
    assert_ok(shoal_queue_wait(cpu.queue));
    assert_int_equal(cpu.words[VALUE], CALLERS * ROUNDS * 15);
    close_fixture(&cpu);
}

static void *run_first_kernel(void *unused)
{
    run_kernel(&cpu, NULL, SHOAL_LAUNCH_SIZE(.grid = {7, 5}, .block = {1}));
    return unused;
}

/* The loader makes a thread's block memory at its first use, unless that is very small. */
static void a_threads_first_block_is_like_any_other(void)
{
    setenv("SHOAL_THREADS", "1", 1);
    cpu = open_fixture("__global__ void k(uint *out) { __shared__ uint large[9000];\n"
                       "    large[out[3]] = gridDim.x * 100 + gridDim.y;\n"
                       "    atomicAdd(&large[out[2]], 1); atomicAdd(out, large[0]); }");
    for (uint32_t round = 1; round <= 4; round++) {
        pthread_t caller;
        assert_int_equal(pthread_create(&caller, NULL, run_first_kernel, NULL), 0);
        assert_int_equal(pthread_join(caller, NULL), 0);
        assert_int_equal(cpu.words[0], round * 35 * 706);
    }
    close_fixture(&cpu);
}

static void without_threads_the_caller_does_it_all(void)
{
    refuse_threads = true;
    cpu = open_fixture(kernels);
    run_kernel(&cpu, "count", SHOAL_LAUNCH_SIZE(.grid = {5}, .block = {3}));
    assert_int_equal(cpu.words[VALUE], 15);
    close_fixture(&cpu);
}

static void large_copies_reach_every_byte(void)
{
    enum { BYTES = (3 << 20) + 77 };
    static unsigned char sent[BYTES], back[BYTES];
    for (size_t i = 0; i < BYTES; i++)
        sent[i] = (unsigned char)(i % 251);
    setenv("SHOAL_THREADS", "3", 1);
    cpu = open_fixture(NULL);
    shoal_buffer *large = NULL;
    assert_ok(shoal_buffer_create(cpu.device, BYTES, SHOAL_MEMORY_DEVICE, sent, &large));
    assert_ok(shoal_buffer_read(cpu.queue, large, 0, back, BYTES));
    assert_ok(shoal_queue_wait(cpu.queue));
    assert_int_equal(memcmp(sent, back, BYTES), 0);
    assert_ok(shoal_buffer_fill(cpu.queue, large, 1, 9, BYTES - 2));
    assert_ok(shoal_buffer_read(cpu.queue, large, 0, back, BYTES));
    shoal_buffer_release(large);
    close_fixture(&cpu);
    memset(sent + 1, 9, BYTES - 2);
    assert_int_equal(memcmp(sent, back, BYTES), 0);
}

static void kernels_ignore_and_keep_the_callers_rounding(void)
{
    cpu = open_fixture(kernels);
    float *x = shoal_buffer_host(cpu.buffer);
    x[0] = 1;
    x[1] = 3;
    assert_int_equal(fesetround(FE_DOWNWARD), 0);
    run_kernel(&cpu, "divide", SHOAL_LAUNCH_SIZE(.grid = {100}, .block = {1}));
    volatile float three = 3;
    assert_true(1 / three == 0x1.555554p-2F);
    for (size_t block = 0; block < 100; block++)
        assert_true(x[2 + block] == 0x1.555556p-2F);
    close_fixture(&cpu);
}

static void signals_are_left_to_the_caller(void)
{
    cpu = open_fixture(kernels);
    start_holding();
    sigset_t user;
    (void)sigemptyset(&user);
    (void)sigaddset(&user, SIGUSR1);
    assert_int_equal(pthread_sigmask(SIG_BLOCK, &user, NULL), 0);
    assert_int_equal(kill(getpid(), SIGUSR1), 0); /* fatal, if the queue's thread takes it */
    *word(GO) = 1;
    close_fixture(&cpu);
    assert_int_equal(sigpending(&user), 0);
    assert_true(sigismember(&user, SIGUSR1));
}

static void exit_does_not_wait_for_a_kernel(void)
{
    cpu = open_fixture(kernels);
    start_holding();
}

static void the_queue_works(void)
{
    cpu.words[VALUE] = 0;
    assert_ok(try_launch(&cpu, "count", SHOAL_LAUNCH_SIZE(.grid = {5}, .block = {3})));
    wait_until_at_least(word(VALUE), 15);
    close_fixture(&cpu);
}

static void interrupted_work_is_reported(void)
{
    assert_int_equal(shoal_queue_wait(cpu.queue), SHOAL_ERROR_DEVICE);
    assert_said("forked while");
    assert_int_equal(cpu.words[VALUE], 7);
    assert_ok(shoal_queue_wait(cpu.queue));
    the_queue_works();
}

static void queues_work_after_a_fork(void)
{
    if (INSTRUMENTED) {
        puts("SKIPPED queues_work_after_a_fork: sanitizers and qemu can't start threads there");
        return;
    }
    cpu = open_fixture(kernels);
    run_kernel(&cpu, "count", SHOAL_LAUNCH_SIZE(.grid = {5}, .block = {3}));
    in_child(the_queue_works);

    cpu.words[VALUE] = 0;
    start_holding();
    queue_step(cpu.queue, cpu.buffer, 7);
    in_child(interrupted_work_is_reported);
    *word(GO) = 1;
    assert_ok(shoal_queue_wait(cpu.queue));
    the_queue_works();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHILD_TEST(work_goes_on_without_a_wait),
        CHILD_TEST(one_queue_does_not_hold_up_another),
        CHILD_TEST(all_the_threads_take_blocks),
        CHILD_TEST(handles_may_go_while_work_is_queued),
        CHILD_TEST(many_callers_share_a_queue_and_keep_their_own_in_order),
        CHILD_TEST(a_threads_first_block_is_like_any_other),
        CHILD_TEST(without_threads_the_caller_does_it_all),
        CHILD_TEST(large_copies_reach_every_byte),
        CHILD_TEST(kernels_ignore_and_keep_the_callers_rounding),
        CHILD_TEST(signals_are_left_to_the_caller),
        CHILD_TEST(exit_does_not_wait_for_a_kernel),
        CHILD_TEST(queues_work_after_a_fork),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
