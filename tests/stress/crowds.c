/* Many threads, many callers, small stacks, and forks at any moment. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "pool/harness.h"
#include "stress/jobs.h"
#include "support/home.h"

enum { KEYS = 40000, MOST_CALLERS = 80, FORKS = 12, SMALL_STACK = 128 * 1024 };

static void jobs_run_on_64_threads(void)
{
    static const shoal_type types[] = {SHOAL_F64, SHOAL_I32, SHOAL_F16, SHOAL_U8};
    setenv("SHOAL_THREADS", "64", 1);
    for (size_t i = 0; i < (is_slow() ? COUNT_OF(types) : 1); i++) {
        workspace space =
            make_workspace("cpu", types[i], WORKLOAD_RANDOM_BITS, is_slow() ? 1 << 22 : 1 << 18);
        run_all_jobs(&space);
        free_workspace(&space);
    }
}

typedef struct caller {
    pthread_t thread;
    workspace space;
    size_t first_job;
} caller;

static caller callers[MOST_CALLERS];

static void start_callers(size_t count, const char *selector, size_t keys, void *(*routine)(void *))
{
    const bool is_cpu =
        strcmp(selector, "cpu") == 0; /* a driver compiles for each type, on this stack */
    pthread_attr_t attributes;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    if (is_cpu && !INSTRUMENTED)
        assert_int_equal(pthread_attr_setstacksize(&attributes, SMALL_STACK), 0);
    for (size_t i = 0; i < count; i++) {
        shoal_type type = is_cpu ? (shoal_type)(SHOAL_F64 - i % SHOAL_F64) : SHOAL_U32;
        workload_distribution distribution =
            (workload_distribution)(i % WORKLOAD_DISTRIBUTION_COUNT);
        callers[i] =
            (caller){.space = make_workspace(selector, type, distribution, keys), .first_job = i};
    }
    for (size_t i = 0; i < count; i++)
        assert_int_equal(pthread_create(&callers[i].thread, &attributes, routine, &callers[i]), 0);
    (void)pthread_attr_destroy(&attributes);
}

static void join_callers(size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(pthread_join(callers[i].thread, NULL), 0);
        free_workspace(&callers[i].space);
    }
}

static void *run_each_job(void *argument)
{
    caller *self = argument;
    for (size_t i = 0; i < JOB_COUNT; i++) {
        job *run = all_jobs[(self->first_job + i) % JOB_COUNT].run;
        /* A check forks, which a sanitizer's locks don't always survive among other threads. */
        const bool may_check = strcmp(self->space.selector, "cpu") == 0 && !INSTRUMENTED;
        if (run != check_kernel || may_check)
            expect_success(run, &self->space);
    }
    return NULL;
}

/* It comes first, so that compiling is done on that stack too. */
static void a_small_stack_is_enough(void)
{
    start_callers(1, "cpu", KEYS, run_each_job);
    join_callers(1);
}

static void many_call_at_once(void)
{
    const size_t count = is_slow() ? MOST_CALLERS : WORKLOAD_DISTRIBUTION_COUNT;
    setenv("SHOAL_THREADS", "4", 1);
    setenv("SHOAL_TRACE", "trace.json", 1);
    start_callers(count, "cpu", KEYS, run_each_job);
    join_callers(count);
}

static void many_call_opencl_at_once(void)
{
    start_callers(JOB_COUNT, "opencl", KEYS, run_each_job);
    join_callers(JOB_COUNT);
}

static atomic_bool is_done;
static job *const repeated_jobs[] = {sort_buffers, launch_kernels, launch_kernels, profile_kernels,
                                     tune_values,  check_kernel,   launch_kernels};
static workspace childs_space;

static void *repeat_one_job(void *argument)
{
    caller *self = argument;
    while (!is_done)
        expect_success(repeated_jobs[self->first_job], &self->space);
    return NULL;
}

static void work_in_the_child(void)
{
    expect_success(launch_kernels, &childs_space);
    expect_success(sort_buffers, &childs_space);
    expect_success(tune_values, &childs_space);
}

static void fork_amid_jobs(void)
{
    setenv("SHOAL_THREADS", "3", 1);
    setenv("SHOAL_TRACE", "trace.json", 1);
    childs_space = make_workspace("cpu", SHOAL_U32, WORKLOAD_RANDOM_BITS, 100);
    start_callers(COUNT_OF(repeated_jobs), "cpu", 4 * KEYS, repeat_one_job);
    for (int i = 0; i < (FORKS); i++)
        in_child(work_in_the_child);
    is_done = true;
    join_callers(COUNT_OF(repeated_jobs));
}

static void build(const char *source)
{
    shoal_device *device = NULL;
    shoal_program *program = NULL;
    assert_int_equal(shoal_device_open("cpu", &device), SHOAL_OK);
    assert_int_equal(shoal_program_build(device, source, NULL, &program), SHOAL_OK);
    shoal_program_release(program);
    shoal_device_release(device);
}

static void *keep_building(void *argument)
{
    while (!is_done)
        build("__global__ void parent(int *x) { *x = 1; }");
    return argument;
}

static void build_in_the_child(void)
{
    build("__global__ void child(int *x) { *x = 1; }");
}

/* About one fork in a hundred meets the other thread inside the dynamic loader. */
static void fork_amid_builds(void)
{
    start_callers(1, "cpu", 1, keep_building);
    for (int i = 0; i < 8 * FORKS; i++)
        in_child(build_in_the_child);
    is_done = true;
    join_callers(1);
}

static void a_child_works_whenever_it_was_forked(void **state)
{
    (void)state;
    if (INSTRUMENTED) /* a sanitizer's own locks don't survive this */
        skip();
    for (int round = 0; round < (is_slow() ? 10 : 1); round++) {
        in_child(fork_amid_jobs);
        in_child(fork_amid_builds);
    }
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {
        CHILD_TEST(a_small_stack_is_enough),
        CHILD_TEST(jobs_run_on_64_threads),
        CHILD_TEST(many_call_at_once),
        cmocka_unit_test(a_child_works_whenever_it_was_forked),
    };
    const struct CMUnitTest slow_tests[] = {CHILD_TEST(many_call_opencl_at_once)};
    return cmocka_run_group_tests(tests, enter_new_home, remove_home) ||
           (is_slow() && cmocka_run_group_tests(slow_tests, enter_new_home, remove_home));
}
