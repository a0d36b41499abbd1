/* The default thread count and the instruction set. Both are read once, so each case has its own
 * process. */
#include <errno.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>

#include <shoal/base.h>

#include "base/cgroup.h"
#include "harness.h"

typedef struct threads_case {
    const char *variable; /* SHOAL_THREADS */
    size_t kernel_cpus;   /* 0: the real affinity mask */
    size_t allowed_cpus;  /* the last ones */
    uint32_t quota;
    uint32_t expected;
    bool is_reported;
} threads_case;

typedef struct isa_case {
    const char *variable; /* SHOAL_ISA */
    const char *expected;
    bool is_reported;
} isa_case;

static threads_case machine = {.quota = SHOAL_NO_QUOTA};
static isa_case ceiling;

typedef int mask_reader(pid_t, size_t, cpu_set_t *);
mask_reader __real_sched_getaffinity, __wrap_sched_getaffinity;
uint32_t __wrap_shoal_cgroup_quota(const char *root);

int __wrap_sched_getaffinity(pid_t thread, size_t size, cpu_set_t *mask)
{
    if (machine.kernel_cpus == 0)
        return __real_sched_getaffinity(thread, size, mask);
    if (size < CPU_ALLOC_SIZE(machine.kernel_cpus)) {
        errno = EINVAL;
        return -1;
    }
    CPU_ZERO_S(size, mask);
    for (size_t i = 1; i <= machine.allowed_cpus; i++)
        CPU_SET_S(machine.kernel_cpus - i, size, mask);
    return 0;
}

uint32_t __wrap_shoal_cgroup_quota(const char *root)
{
    assert_string_equal(root, "");
    return machine.quota;
}

static void set_and_check_variable(const char *name, const char *value, bool is_reported)
{
    if (value != NULL)
        setenv(name, value, 1);
    assert_int_equal(shoal_environment_status(), is_reported ? SHOAL_ERROR_ARGUMENT : SHOAL_OK);
    if (is_reported && value != NULL) {
        assert_non_null(strstr(shoal_last_error(), name));
        assert_non_null(strstr(shoal_last_error(), value));
    }
}

static void check_threads(void)
{
    set_and_check_variable("SHOAL_THREADS", machine.variable, machine.is_reported);
    assert_int_equal(shoal_default_threads(), machine.expected);
}

static void default_threads_follow_variable_mask_and_quota(void **state)
{
    (void)state;
    static const threads_case cases[] = {
        {NULL, 16, 16, SHOAL_NO_QUOTA, 16, false},
        {NULL, 16, 16, 2, 2, false},
        {NULL, 16, 3, 8, 3, false},
        {NULL, 8192, 5, SHOAL_NO_QUOTA, 5, false},
        {NULL, 4096, 4096, SHOAL_NO_QUOTA, SHOAL_MAX_THREADS, false},
        {NULL, 1 << 20, 8, SHOAL_NO_QUOTA, 1, false},
        {"1", 16, 16, 2, 1, false},
        {"64", 16, 16, 2, 64, false},
        {"99999999999999999999999", 16, 16, 2, SHOAL_MAX_THREADS, false},
        {"0", 16, 16, 2, 2, false},
        {"", 16, 16, 2, 2, false},
        {"-1", 16, 16, 2, 2, true},
        {"4x", 16, 16, 2, 2, true},
        {"many", 16, 16, 2, 2, true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        machine = cases[i];
        in_child(check_threads);
    }
}

static void default_threads_notice_a_changed_mask(void)
{
    machine = (threads_case){.quota = SHOAL_NO_QUOTA};
    cpu_set_t mask;
    assert_int_equal(sched_getaffinity(0, sizeof mask, &mask), 0);
    assert_int_equal(shoal_default_threads(), CPU_COUNT(&mask));
    size_t cpu = (size_t)sched_getcpu();
    CPU_ZERO(&mask);
    CPU_SET(cpu, &mask);
    assert_int_equal(sched_setaffinity(0, sizeof mask, &mask), 0);
    assert_int_equal(shoal_default_threads(), 1);
}

static const char *best_up_to_avx2(void)
{
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") ? "avx2" : "scalar";
#elif defined(__aarch64__)
    return "neon";
#else
    return "scalar";
#endif
}

static const char *best_isa(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
        return "avx512";
#endif
    return best_up_to_avx2();
}

static void check_isa(void)
{
    set_and_check_variable("SHOAL_ISA", ceiling.variable, ceiling.is_reported);
    assert_string_equal(shoal_isa(), ceiling.expected);
}

static void isa_is_the_best_under_the_ceiling(void **state)
{
    (void)state;
    const char *best = best_isa();
    const isa_case cases[] = {
        {NULL, best, false},
        {"", best, false},
        {"scalar", "scalar", false},
        {"neon", strcmp(best, "neon") == 0 ? "neon" : "scalar", false},
        {"avx2", best_up_to_avx2(), false},
        {"avx512", best, false},
        {"avx", best, true},
        {"scalar2", best, true},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        ceiling = cases[i];
        in_child(check_isa);
    }
}

int main(void)
{
    unsetenv("SHOAL_THREADS");
    unsetenv("SHOAL_ISA");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_threads_follow_variable_mask_and_quota),
        CHILD_TEST(default_threads_notice_a_changed_mask),
        cmocka_unit_test(isa_is_the_best_under_the_ceiling),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
