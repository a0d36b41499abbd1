/* Each request for memory or a thread fails in turn. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "pool/harness.h"
#include "stress/jobs.h"
#include "stress/shortage.h"
#include "support/home.h"

enum { KEYS = 5000, MANY_KEYS = 1 << 18 };

static workspace space;

static holdings holdings_at_rest(void)
{
    shoal_set_last_error(
        ""); /* a long message is on the heap, as is the loader's until it is read */
    while (dlerror())
        continue;
    return count_holdings();
}

/* Says whether the job got as far as the shortage. */
static bool run_short(const named_job *tried, shortage_kind kind, size_t first, size_t last)
{
    begin_shortage(kind, first, last);
    shoal_status status = tried->run(&space);
    bool was_short = end_shortage();
    /* A profile with gaps can't be SHOAL_ERROR_MEMORY, since its work was done. */
    bool is_explained = was_short && kind != OF_THREADS && strstr(shoal_last_error(), "memory") &&
                        (status == SHOAL_ERROR_MEMORY || tried->run == profile_kernels);
    if (status != SHOAL_OK && !is_explained)
        fail_msg("%s, short from %zu to %zu: status %d, %s", tried->name, first, last, status,
                 shoal_last_error());
    return was_short;
}

static bool run_and_leak_nothing(const named_job *tried, shortage_kind kind, size_t first,
                                 size_t last)
{
    holdings before = holdings_at_rest();
    bool was_short = run_short(tried, kind, first, last);
    holdings after = holdings_at_rest();
    if (after.blocks > before.blocks || after.mapped_bytes > before.mapped_bytes ||
        after.files > before.files)
        fail_msg("%s, short from %zu to %zu: leaked %ld blocks, %ld mapped bytes and %ld files",
                 tried->name, first, last, after.blocks - before.blocks,
                 after.mapped_bytes - before.mapped_bytes, after.files - before.files);
    return was_short;
}

/* One request alone, and then all from that one on. `between` may be NULL. */
static void fail_each(const named_job *tried, shortage_kind kind, void (*between)(void))
{
    assert_false(run_short(tried, kind, SIZE_MAX, SIZE_MAX));
    size_t first = 0;
    for (bool was_short = true; was_short;) {
        first++;
        for (int is_lasting = 0; is_lasting <= 1; is_lasting++) {
            if (between)
                between();
            was_short = run_and_leak_nothing(tried, kind, first, is_lasting ? SIZE_MAX : first);
        }
    }
    assert_true(first > 1);
    expect_success(tried->run, &space);
}

static const named_job *current;

static void fail_each_of_current(void)
{
    fail_each(current, OF_MEMORY, NULL);
}

static void every_job_survives_each_lack_of_memory(void **state)
{
    (void)state;
    for (current = all_jobs; current < all_jobs + JOB_COUNT; current++)
        in_child(fail_each_of_current);
}

static void traced_launches_survive_it(void)
{
    setenv("SHOAL_TRACE", "trace.json", 1);
    fail_each(&(named_job){"traced", launch_kernels}, OF_MEMORY, NULL);
}

static void checked_launches_survive_it(void)
{
    setenv("SHOAL_CHECK", "1", 1);
    fail_each(&(named_job){"checked", launch_kernels}, OF_MEMORY, NULL);
}

static void expect_both_saved(void)
{
    assert_int_equal(shoal_tuned_value(NULL, "stress", "width", 0), 3);
    assert_int_equal(shoal_tuned_value(NULL, "stress", "depth", 0), 3);
}

static void saving_loses_nothing_that_was_saved(void)
{
    expect_success(tune_values, &space);
    fail_each(&(named_job){"saving", tune_values}, OF_MEMORY, expect_both_saved);
}

static void expect_no_work_folder(void)
{
    assert_int_equal(count_files("shoal-*"), 0);
}

static void compiling_survives_it(void **state)
{
    (void)state;
    setenv("SHOAL_CACHE_DIR", "/dev/null", 1);
    fail_each(&(named_job){"compiling", launch_kernels}, OF_MEMORY, expect_no_work_folder);
    setenv("SHOAL_CACHE_DIR", "cache", 1);
}

static shoal_status emit_opencl(workspace *unused)
{
    (void)unused;
    static char *whole;
    shoal_emitted *emitted = NULL;
    const shoal_emit_options options = {sizeof options, .targets = SHOAL_EMIT_OPENCL};
    RETURN_IF_FAILED(shoal_emit("k.cu", NULL, &options, &emitted));
    if (!whole)
        whole = strdup(emitted->text);
    assert_true(whole && strcmp(whole, emitted->text) == 0);
    shoal_emitted_release(emitted);
    return SHOAL_OK;
}

/* Code for debugging takes the fewest compilations. */
static shoal_status emit_cpu(workspace *unused)
{
    (void)unused;
    shoal_emitted *emitted = NULL;
    const shoal_emit_options options = {sizeof options, .targets = SHOAL_EMIT_CPU};
    RETURN_IF_FAILED(
        shoal_emit("k.cu", SHOAL_BUILD_OPTIONS(.flags = SHOAL_BUILD_DEBUG), &options, &emitted));
    assert_non_null(strstr(emitted->text, "kernels_image_shoal_functions"));
    shoal_emitted_release(emitted);
    return SHOAL_OK;
}

static void emitting_survives_it(void **state)
{
    (void)state;
    FILE *file = fopen("k.cu", "w");
    assert_true(file &&
                fputs("__global__ void k(int *x) { SHOAL_FOR(i, 4) x[i] = 1; }\n", file) >= 0 &&
                fclose(file) == 0);
    fail_each(&(named_job){"emit_opencl", emit_opencl}, OF_MEMORY, NULL);
    fail_each(&(named_job){"emit_cpu", emit_cpu}, OF_MEMORY, NULL);
}

static void opencl_survives_it(void **state)
{
    (void)state;
    const named_job sorts = {"sorts", sort_with_each_algorithm};
    space.selector = "opencl";
    fail_each(&(named_job){"profiles", profile_kernels}, OF_OWN_MEMORY, NULL);

    /* An open device keeps the sorts' programs, which saves most of the time. */
    const long blocks = holdings_at_rest().blocks;
    shoal_device *device = NULL;
    assert_int_equal(shoal_device_open("opencl", &device), SHOAL_OK);
    expect_success(sorts.run, &space);
    for (size_t first = 1; run_short(&sorts, OF_OWN_MEMORY, first, first); first++)
        (void)run_short(&sorts, OF_OWN_MEMORY, first, SIZE_MAX);
    shoal_device_release(device);
    assert_true(holdings_at_rest().blocks <= blocks);
}

static size_t first_refused;

static void fail_a_first_use(void)
{
    (void)run_short(&(named_job){"first use", launch_kernels}, OF_MEMORY, first_refused, SIZE_MAX);
    expect_success(launch_kernels, &space);
}

/* What a process finds out once is found out early. */
static void a_shortage_at_the_start_does_not_last(void **state)
{
    (void)state;
    for (first_refused = 1; first_refused <= 16; first_refused++)
        in_child(fail_a_first_use);
}

/* A kernel's block memory is thread-local storage, which the loader allocates. */
static void a_lack_of_block_memory_is_an_error(void)
{
    enum { BLOCK_MEMORY = 100000 };
    expect_success(launch_kernels, &space);
    assert_true(run_short(&(named_job){"block memory", launch_kernels}, OF_SIZES, BLOCK_MEMORY,
                          BLOCK_MEMORY + 1024));
    expect_success(launch_kernels, &space);
}

static void run_with_few_threads(void)
{
    setenv("SHOAL_THREADS", "8", 1);
    space = make_workspace("cpu", SHOAL_F32, WORKLOAD_RANDOM_BITS, MANY_KEYS);
    begin_shortage(OF_THREADS, first_refused, SIZE_MAX);
    run_all_jobs(&space);
    assert_true(end_shortage());
}

static void jobs_do_without_threads(void **state)
{
    (void)state;
    for (first_refused = 1; first_refused <= 3; first_refused += 2)
        in_child(run_with_few_threads);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    space = make_workspace("cpu", SHOAL_F32, WORKLOAD_RANDOM_BITS, KEYS);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_job_survives_each_lack_of_memory),
        CHILD_TEST(traced_launches_survive_it),
        CHILD_TEST(checked_launches_survive_it),
        CHILD_TEST(saving_loses_nothing_that_was_saved),
        cmocka_unit_test(a_shortage_at_the_start_does_not_last),
        CHILD_TEST(a_lack_of_block_memory_is_an_error),
        cmocka_unit_test(jobs_do_without_threads),
    };
    /* These take too long for a child's time limit. */
    const struct CMUnitTest slow_tests[] = {cmocka_unit_test(compiling_survives_it),
                                            cmocka_unit_test(emitting_survives_it),
                                            cmocka_unit_test(opencl_survives_it)};
    return cmocka_run_group_tests(tests, enter_new_home, remove_home) ||
           (is_slow() && cmocka_run_group_tests(slow_tests, enter_new_home, remove_home));
}
