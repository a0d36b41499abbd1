/* shoal_check_launch, as a caller sees it. */
#include <pthread.h>
#include <signal.h>

#include "cpu_device/fixture.h"
#include "support/expect.h"

static const char source[] =
    "__global__ void racy(uint *x) { x[threadIdx.x] = blockIdx.x + 1; }\n"
    "__global__ void counts(uint *x) { SHOAL_FOR(i, 100) x[i]++; }\n"
    "__global__ void striped(uint *x) { SHOAL_FOR(i, 8192) x[2 * i] = 1; }\n"
    "__global__ void stray(uint *x) { x[0] = 7; x[16384] = 7; x[-1] = 7; }\n"
    "__global__ void endless(uint *x) { x[0] = 7;\n"
    "    for (;;) {} }\n"
    "__global__ void shifts(const uint *from, uint *to) { to[threadIdx.x] = from[threadIdx.x]; }\n"
    "__global__ void pushes(shoal_ring *ring) { shoal_ring_push(ring, threadIdx.x); }\n";

static fixture cpu;

static shoal_findings *check(const char *kernel, const shoal_launch_size *size,
                             const shoal_check_options *options)
{
    shoal_findings *findings = NULL;
    assert_ok(shoal_check_launch(cpu.queue, cpu.program, kernel, size, SHOAL_ARGUMENTS(cpu.buffer),
                                 options, &findings));
    return findings;
}

static int clear(void **state)
{
    (void)state;
    return SHOAL_OK !=
           shoal_buffer_fill(cpu.queue, cpu.buffer, 0, 0, shoal_buffer_size(cpu.buffer));
}

static void a_finding_has_its_parts_and_its_text(void **state)
{
    (void)state;
    shoal_findings *findings = check("racy", SHOAL_LAUNCH_SIZE(.grid = {2}, .block = {4}), NULL);
    assert_int_equal(shoal_findings_count(findings), 1);
    assert_int_equal(shoal_findings_fault_count(findings), 1);
    assert_null(shoal_findings_at(findings, 1));
    const shoal_finding *race = shoal_findings_at(findings, 0);
    assert_string_equal(shoal_finding_kind_name(race->kind), "race");
    assert_string_equal(race->kernel, "racy");
    assert_string_equal(race->name, "x");
    assert_int_equal(race->count, 4);
    assert_int_equal(race->party_count, 2);
    assert_string_equal(race->parties[0]->action, "write");
    assert_int_equal(race->parties[0]->block[0] + race->parties[1]->block[0], 1);
    assert_string_equal(
        race->text, "user.cu:1: error: race on x[0] between blocks: a write and another (4 times)\n"
                    "user.cu:1: note: block 1, thread 0 writes it here\n"
                    "user.cu:1: note: block 0, thread 0 writes it here\n"
                    "  hint: give each block elements of its own, by blockIdx or shoal_split\n");
    shoal_findings_release(findings);
}

static void several_sizes_change_the_buffers_once(void **state)
{
    (void)state;
    shoal_findings *findings = check("counts", SHOAL_LAUNCH_SIZE(.grid = {1}), NULL);
    assert_int_equal(shoal_findings_count(findings), 0);
    const uint32_t sizes[] = {1, 7, 64, 256, 0};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        assert_int_equal(shoal_findings_block_threads(findings, i), sizes[i]);
    for (size_t i = 0; i < 200; i++)
        assert_int_equal(cpu.words[i], i < 100);
    shoal_findings_release(findings);
}

static void unwritten_elements_come_as_ranges(void **state)
{
    (void)state;
    const char *const outputs[] = {"x", NULL};
    shoal_findings *findings = check("striped", SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {8}),
                                     SHOAL_CHECK_OPTIONS(.outputs = outputs));
    const shoal_finding *gaps = shoal_findings_at(findings, 0);
    assert_int_equal(gaps->kind, SHOAL_FINDING_UNWRITTEN);
    assert_int_equal(gaps->count, FIXTURE_WORDS / 2);
    assert_int_equal(gaps->range_count, 1000);
    assert_int_equal(gaps->ranges[999].offset, 1999);
    assert_int_equal(gaps->ranges[999].length, 1);
    shoal_findings_release(findings);

    findings =
        check("racy", SHOAL_LAUNCH_SIZE(.items = 0), SHOAL_CHECK_OPTIONS(.outputs = outputs));
    assert_int_equal(shoal_findings_at(findings, 0)->count, FIXTURE_WORDS);
    shoal_findings_release(findings);
}

static void stray_writes_harm_nothing(void **state)
{
    (void)state;
    shoal_findings *findings = check("stray", SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1}), NULL);
    assert_int_equal(shoal_findings_at(findings, 0)->kind, SHOAL_FINDING_OUT_OF_BOUNDS);
    assert_int_equal(shoal_findings_at(findings, 0)->index, FIXTURE_WORDS);
    assert_int_equal(shoal_findings_at(findings, 0)->count, 2);
    assert_int_equal(cpu.words[0], 7);
    shoal_findings_release(findings);
}

static void an_endless_kernel_is_stopped_whatever_the_callers_signals(void **state)
{
    (void)state;
    sigset_t all;
    sigset_t before;
    assert_int_equal(sigfillset(&all), 0);
    assert_int_equal(pthread_sigmask(SIG_SETMASK, &all, &before), 0);
    (void)signal(SIGCHLD, SIG_IGN);
    shoal_findings *findings =
        check("endless", SHOAL_LAUNCH_SIZE(.items = 1), SHOAL_CHECK_OPTIONS(.time_limit = 0.02));
    (void)signal(SIGCHLD, SIG_DFL);
    assert_int_equal(pthread_sigmask(SIG_SETMASK, &before, NULL), 0);
    assert_int_equal(shoal_findings_count(findings), 1);
    assert_int_equal(shoal_findings_at(findings, 0)->kind, SHOAL_FINDING_TIMEOUT);
    assert_int_equal(shoal_findings_at(findings, 0)->line, 6);
    assert_int_equal(cpu.words[0], 0);
    shoal_findings_release(findings);
}

static void arguments_that_overlap_are_one_memory(void **state)
{
    (void)state;
    for (size_t gap = 7; gap <= 8; gap++) {
        shoal_findings *findings = NULL;
        assert_ok(shoal_check_launch(
            cpu.queue, cpu.program, "shifts", SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {8}),
            SHOAL_ARGUMENTS(cpu.buffer, shoal_buffer_argument_at(cpu.buffer, 4 * gap)), NULL,
            &findings));
        assert_int_equal(shoal_findings_fault_count(findings), gap == 7);
        if (gap == 7)
            assert_non_null(strstr(shoal_findings_at(findings, 0)->message, "to[0]"));
        shoal_findings_release(findings);
    }
}

static void a_fault_in_the_prelude_is_at_the_callers_line(void **state)
{
    (void)state;
    shoal_findings *findings = NULL;
    assert_ok(shoal_check_launch(cpu.queue, cpu.program, "pushes",
                                 SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {2}),
                                 SHOAL_ARGUMENTS((shoal_buffer *)NULL), NULL, &findings));
    const shoal_finding *finding = shoal_findings_at(findings, 0);
    assert_non_null(strstr(finding->text, "user.cu:8: error: a read through a null pointer"));
    assert_null(finding->name);
    shoal_findings_release(findings);
}

static void *count_faults(void *faults)
{
    shoal_queue *queue = NULL;
    shoal_buffer *buffer = NULL;
    shoal_findings *findings = NULL;
    if (!shoal_queue_create(cpu.device, &queue) &&
        !shoal_buffer_create(cpu.device, 16, SHOAL_MEMORY_DEVICE, NULL, &buffer) &&
        !shoal_check_launch(queue, cpu.program, "racy",
                            SHOAL_LAUNCH_SIZE(.grid = {2}, .block = {4}), SHOAL_ARGUMENTS(buffer),
                            NULL, &findings))
        *(size_t *)faults = shoal_findings_fault_count(findings);
    shoal_findings_release(findings);
    shoal_buffer_release(buffer);
    shoal_queue_release(queue);
    return NULL;
}

static void threads_may_check_at_once(void **state)
{
    (void)state;
    pthread_t threads[4];
    size_t faults[COUNT_OF(threads)] = {0};
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, count_faults, &faults[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(faults[i], 1);
    }
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    shoal_findings *findings = NULL;
    const shoal_launch_size *size = SHOAL_LAUNCH_SIZE(.items = 1);
    const shoal_argument x = shoal_buffer_argument(cpu.buffer);
#define REFUSES(size, count, options, words)                                                       \
    expect_refusal(                                                                                \
        shoal_check_launch(cpu.queue, cpu.program, "racy", size, &x, count, options, &findings),   \
        words)
    REFUSES(NULL, 1, NULL, "size is NULL");
    REFUSES(size, 0, NULL, "takes 1 argument");
    REFUSES(SHOAL_LAUNCH_SIZE(.grid = {1}), 1, NULL, "give a block size");
    REFUSES(size, 1, SHOAL_CHECK_OPTIONS(.flags = 2), "unknown bits");
    REFUSES(size, 1, SHOAL_CHECK_OPTIONS(.time_limit = -1), "time_limit");
    REFUSES(size, 1, SHOAL_CHECK_OPTIONS(.outputs = (const char *[]){"y", NULL}), "'y'");
    assert_null(findings);
    assert_int_equal(shoal_findings_count(NULL), 0);
    assert_null(shoal_finding_kind_name((shoal_finding_kind)0));
    shoal_findings_release(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_may_check_at_once),
        cmocka_unit_test(a_finding_has_its_parts_and_its_text),
        cmocka_unit_test_setup(several_sizes_change_the_buffers_once, clear),
        cmocka_unit_test(unwritten_elements_come_as_ranges),
        cmocka_unit_test_setup(stray_writes_harm_nothing, clear),
        cmocka_unit_test_setup(an_endless_kernel_is_stopped_whatever_the_callers_signals, clear),
        cmocka_unit_test(arguments_that_overlap_are_one_memory),
        cmocka_unit_test(a_fault_in_the_prelude_is_at_the_callers_line),
        cmocka_unit_test(wrong_arguments_are_refused),
    };
    cpu = open_fixture(source);
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    close_fixture(&cpu);
    return failures;
}
