/* Sorting from unusual callers: odd floating-point modes, small stacks, many threads, a child. */
#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/trial.h"
#include "workload/reference.h"

#if defined(__x86_64__)
#include <xmmintrin.h>

/* Flush to zero, denormals are zero, round up, and every exception trapped. */
static void enter_hostile_mode(void)
{
    _mm_setcsr(0x8000 | 0x0040 | 0x4000);
}

static uint64_t float_state(void)
{
    return _mm_getcsr();
}
#else
/* Flush to zero, default NaN, round up, and traps where the processor has them. */
static void enter_hostile_mode(void)
{
    __asm__ volatile("msr fpcr, %0\n msr fpsr, xzr" ::"r"((uint64_t)0x3409F00));
}

static uint64_t float_state(void)
{
    uint64_t control, status;
    __asm__ volatile("mrs %0, fpcr\n mrs %1, fpsr" : "=r"(control), "=r"(status));
    return control << 32 | status;
}
#endif

/* A sort whose input and answer are made beforehand, so that it can run anywhere. */
typedef struct prepared {
    trial test;
    void *keys, *expected;
    shoal_status status;
} prepared;

static prepared prepare(trial test)
{
    prepared sort = {test, trial_input(&test), trial_input(&test), SHOAL_ERROR_ARGUMENT};
    assert_true(workload_reference_sort(sort.expected, test.n, test.type, test.flags));
    return sort;
}

static prepared prepare_threaded(shoal_type type)
{
    return prepare((trial){.seed = random_size(1000),
                           .n = 200000,
                           .type = type,
                           .threads = 4,
                           .distribution = WORKLOAD_LOG_UNIFORM});
}

static void *run(void *argument)
{
    prepared *sort = argument;
    sort->status =
        shoal_sort(sort->keys, sort->test.n, sort->test.type,
                   SHOAL_OPTIONS(.flags = sort->test.flags, .threads = sort->test.threads));
    return NULL;
}

static void verify(prepared sort)
{
    assert_int_equal(sort.status, SHOAL_OK);
    expect_same(&sort.test, "the sort", sort.keys, sort.expected, sort.test.n,
                shoal_type_size(sort.test.type));
    free(sort.keys);
    free(sort.expected);
}

static void the_floating_point_state_is_neither_used_nor_changed(void **state)
{
    (void)state;
    fenv_t usual;
    assert_int_equal(fegetenv(&usual), 0);
    FOR_EACH_TYPE (type)
        for (size_t n = 3; n < 100000; n += n / 2) {
            prepared sort = prepare(random_trial(type, n));
            enter_hostile_mode();
            uint64_t before = float_state();
            run(&sort);
            uint64_t after = float_state();
            assert_int_equal(fesetenv(&usual), 0);
            assert_int_equal(after, before);
            verify(sort);
        }
}

static void many_callers_on_small_stacks(void **state)
{
    (void)state;
    prepared sorts[SHOAL_F64 + 1];
    pthread_t threads[SHOAL_F64 + 1];
    pthread_attr_t attributes;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, 128 << 10), 0);
    FOR_EACH_TYPE (type)
        sorts[type] = prepare_threaded(type);
    FOR_EACH_TYPE (type)
        assert_int_equal(pthread_create(&threads[type], &attributes, run, &sorts[type]), 0);
    FOR_EACH_TYPE (type) {
        assert_int_equal(pthread_join(threads[type], NULL), 0);
        verify(sorts[type]);
    }
    pthread_attr_destroy(&attributes);
}

static void a_child_sorts_on_threads_after_its_parent(void **state)
{
    (void)state;
    if (INSTRUMENTED) {
        print_message("sanitizers and emulators can't start threads after a threaded fork\n");
        skip();
    }
    prepared first = prepare_threaded(SHOAL_F32);
    prepared second = prepare_threaded(SHOAL_F32);
    run(&first);
    pid_t child = fork();
    assert_true(child >= 0);
    run(&second);
    if (child == 0)
        _exit(memcmp(second.keys, second.expected, second.test.n * sizeof(float)) != 0);
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
    verify(first);
    verify(second);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_floating_point_state_is_neither_used_nor_changed),
        cmocka_unit_test(many_callers_on_small_stacks),
        cmocka_unit_test(a_child_sorts_on_threads_after_its_parent),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
