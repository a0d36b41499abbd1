/* Tuning real launches on the CPU, and the launches that come after. Where the winner matters, the
 * callback gives the times. Few block sizes are used, since each is a compilation. */
#include <math.h>

#include "support/expect.h"
#include "support/home.h"

static const char source[] =
    "__global__ void shape(uint *seen, uint n, float scale) {\n"
    "    if (blockIdx.x == 0 && threadIdx.x == 0) { seen[0] = gridDim.x; seen[1] = blockDim.x; }\n"
    "    SHOAL_FOR(i, 0) {}\n"
    "}\n"
    "__global__ void twice(float *x, uint n) {\n"
    "    SHOAL_FOR(i, 2) { if (2 * blockIdx.x + i < n) x[2 * blockIdx.x + i] *= 2; }\n"
    "}\n";

enum { N = 8, UNTUNED_BLOCK = 256 };

static const float inputs[N] = {1, 2, 3, 4, 5, 6, 7, 8};
static shoal_device *device;
static shoal_queue *queue;
static shoal_program *program;
static shoal_buffer *x, *seen;
static shoal_tune_report *report;

static int open_all(void **state)
{
    enter_new_home(state);
    expect_ok(shoal_device_open("cpu", &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_program_build(device, source, NULL, &program));
    expect_ok(shoal_buffer_create(device, sizeof inputs, SHOAL_MEMORY_SHARED, inputs, &x));
    expect_ok(shoal_buffer_create(device, 8, SHOAL_MEMORY_SHARED, (uint32_t[2]){0}, &seen));
    return 0;
}

static int close_all(void **state)
{
    shoal_buffer_release(x);
    shoal_buffer_release(seen);
    shoal_program_release(program);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return remove_home(state);
}

static void release_report(void)
{
    shoal_tune_report_release(report);
    report = NULL;
}

static const shoal_candidate *candidate_with(int64_t value)
{
    size_t i = 0;
    while (i + 1 < report->candidate_count && report->candidates[i]->values[0] != value)
        i++;
    assert_int_equal(report->candidates[i]->values[0], value);
    return report->candidates[i];
}

#define expect_shape(of, size, n, grid, block)                                                     \
    do {                                                                                           \
        expect_ok(shoal_launch(queue, of, "shape", size, SHOAL_ARGUMENTS(seen, n, 0.5)));          \
        expect_ok(shoal_queue_wait(queue));                                                        \
        assert_int_equal(((uint32_t *)shoal_buffer_host(seen))[0], grid);                          \
        assert_int_equal(((uint32_t *)shoal_buffer_host(seen))[1], block);                         \
    } while (0)

#define ANY_GRID(...) SHOAL_LAUNCH_SIZE(.flags = SHOAL_LAUNCH_ANY_GRID, __VA_ARGS__)
#define SWEEP(name, ...)                                                                           \
    .sweep_count = 1, .sweeps = &(shoal_sweep)                                                     \
    {                                                                                              \
        name, (int64_t[]){__VA_ARGS__}, sizeof((int64_t[]){__VA_ARGS__}) / sizeof(int64_t)         \
    }

static void one_launch_is_restored_compared_and_refused(void **state)
{
    (void)state;
    expect_ok(shoal_tune_launch(
        queue, program, "twice", ANY_GRID(.grid = {4}), SHOAL_ARGUMENTS(x, N),
        SHOAL_TUNE_OPTIONS(SWEEP("grid", 3, 5, UINT32_MAX), .flags = SHOAL_TUNE_NO_SAVE), &report));
    assert_true(report->best == candidate_with(5) && report->best->seconds > 0);
    assert_int_equal(candidate_with(3)->verdict, SHOAL_VERDICT_DIFFERS);
    assert_non_null(strstr(candidate_with(3)->reason, "element 6 of buffer 0"));
    assert_int_equal(candidate_with(UINT32_MAX)->verdict, SHOAL_VERDICT_REFUSED);
    assert_non_null(strstr(candidate_with(UINT32_MAX)->reason, "too large"));
    assert_memory_equal(shoal_buffer_host(x), inputs, sizeof inputs);
    assert_true(!report->is_saved && count_files("cache/tuning/*") == 0);
    assert_string_equal(shoal_last_error(), "");
    release_report();
}

/* The value is a change to x[0] in thousandths. A larger one is faster. */
static shoal_status nudge(shoal_trial *trial, void *context)
{
    (void)context;
    float *values = shoal_buffer_host(x);
    values[0] += (float)trial->values[0] / 1000;
    values[1] = trial->values[0] % 2 ? NAN : -NAN;
    trial->seconds = 1 / (1 + (double)trial->values[0]);
    return SHOAL_OK;
}

static int64_t best_nudge(double tolerance, shoal_type type, uint32_t flags)
{
    expect_ok(shoal_tune(queue, nudge,
                         SHOAL_TUNE_OPTIONS(SWEEP("nudge", 0, 1, 100), .tolerance = tolerance,
                                            .buffers = &(shoal_tune_buffer){x, type, flags},
                                            .buffer_count = 1, .name = "nudging"),
                         &report));
    int64_t best = report->best->values[0];
    assert_true(report->is_saved && report->is_settled);
    assert_int_equal(shoal_tuned_value(device, "nudging", "nudge", -1), best);
    assert_memory_equal(shoal_buffer_host(x), inputs, sizeof inputs);
    release_report();
    return best;
}

static void floats_have_a_tolerance_and_a_buffer_may_be_ignored(void **state)
{
    (void)state;
    assert_int_equal(best_nudge(0, SHOAL_F32, 0), 0);
    assert_int_equal(best_nudge(0.01, SHOAL_F32, 0), 1);
    assert_int_equal(best_nudge(1e9, SHOAL_U32, 0), 0);
    assert_int_equal(best_nudge(0, SHOAL_F32, SHOAL_TUNE_BUFFER_IGNORED), 100);
    assert_int_equal(shoal_tuned_value(NULL, "nudging", "nudge", -1), 100);
    assert_int_equal(shoal_tuned_value(device, "another", "nudge", -1), -1);
}

static shoal_status launch_two(shoal_trial *trial, void *context)
{
    (void)context;
    trial->seconds = trial->values[0] == 768 ? 1 : 2;
    shoal_status status =
        shoal_launch(trial->queue, program, "shape", SHOAL_LAUNCH_SIZE(.items = 3072),
                     SHOAL_ARGUMENTS(seen, 0, 0));
    return status != SHOAL_OK
               ? status
               : shoal_launch(trial->queue, program, "shape", SHOAL_LAUNCH_SIZE(.grid = {100}),
                              SHOAL_ARGUMENTS(seen, 0, 0));
}

static void later_launches_of_about_that_size_get_the_block(void **state)
{
    (void)state;
    expect_shape(program, SHOAL_LAUNCH_SIZE(.items = 3072), 0, 12, UNTUNED_BLOCK);
    expect_ok(shoal_tune(queue, launch_two, SHOAL_TUNE_OPTIONS(SWEEP("block", 1, 768)), &report));
    assert_true(report->is_saved && report->reference->values[0] == 0);
    release_report();
    expect_shape(program, SHOAL_LAUNCH_SIZE(.items = 3072), 0, 4, 768);
    expect_shape(program, SHOAL_LAUNCH_SIZE(.items = 3000), 1, 4, 768);
    expect_shape(program, SHOAL_LAUNCH_SIZE(.grid = {200}), 0, 200, 768);
    expect_shape(program, SHOAL_LAUNCH_SIZE(.grid = {99}, .block = {1}), 0, 99, 1);
    expect_shape(program,
                 SHOAL_LAUNCH_SIZE(.grid = {99}, .block = {1}, .flags = SHOAL_LAUNCH_ANY_BLOCK), 0,
                 99, 768);
    /* Far from the size; with threads to spare where the untuned block has none; other memory. */
    expect_shape(program, SHOAL_LAUNCH_SIZE(.items = 30720), 0, 120, UNTUNED_BLOCK);
    expect_shape(program, SHOAL_LAUNCH_SIZE(.grid = {7}), 0, 7, 1);
    expect_shape(program, SHOAL_LAUNCH_SIZE(.items = 4096), 0, 16, UNTUNED_BLOCK);
    expect_shape(program, SHOAL_LAUNCH_SIZE(.grid = {100}, .shared_bytes = 4), 0, 100, 1);
}

/* Seconds, by whether the block and the grid are tuned. */
static shoal_status launch_at_cost(shoal_trial *trial, void *context)
{
    const double *costs = context;
    trial->seconds = costs[2 * (trial->values[0] != 0) + (trial->values[1] != 0)];
    return shoal_launch(trial->queue, program, "shape", ANY_GRID(.grid = {2}),
                        SHOAL_ARGUMENTS(seen, 77, 0));
}

static bool saves_at_cost(double budget, double untuned, double grid, double block, double both)
{
    const shoal_sweep sweeps[] = {{"block", (int64_t[]){768}, 1}, {"grid", (int64_t[]){9000}, 1}};
    expect_ok(shoal_tune(queue, launch_at_cost,
                         SHOAL_TUNE_OPTIONS(.sweeps = sweeps, .sweep_count = 2, .budget = budget,
                                            .context = (double[]){untuned, grid, block, both}),
                         &report));
    assert_memory_equal(report->best->values, ((int64_t[]){768, 9000}), 2 * sizeof(int64_t));
    bool is_saved = report->is_saved;
    release_report();
    return is_saved;
}

static void sizes_are_saved_only_if_they_beat_the_untuned_ones(void **state)
{
    (void)state;
    const double budgets[] = {1e-9, 1e9};
    for (unsigned i = 0; i < COUNT_OF(budgets); i++) {
        assert_false(saves_at_cost(budgets[i], 1, 3, 3, 1.1));
        expect_shape(program, ANY_GRID(.grid = {2}), 77, i == 0 ? 2 : 9000, i == 0 ? 1 : 768);
        assert_true(saves_at_cost(budgets[i], 3, 1, 3, 2));
        expect_shape(program, ANY_GRID(.grid = {2}), 77, 9000, 1);
        assert_true(saves_at_cost(budgets[i], 1.1, 3, 3, 1));
        expect_shape(program, ANY_GRID(.grid = {2}), 77, 9000, 768);
    }
}

static void values_are_saved_only_if_they_beat_the_reference(void **state)
{
    (void)state;
    for (int64_t reference = 5; reference >= 0; reference -= 5) {
        expect_ok(shoal_tune(
            NULL, nudge,
            SHOAL_TUNE_OPTIONS(SWEEP("a", 1, 2), .reference = &reference, .name = "rivals"),
            &report));
        assert_true(report->best->values[0] == 2 && report->is_saved == (reference == 0));
        assert_int_equal(shoal_tuned_value(NULL, "rivals", "a", -1), reference == 0 ? 2 : -1);
        release_report();
    }
}

static void a_grid_serves_only_the_same_problem_and_code(void **state)
{
    (void)state;
    expect_ok(shoal_tune_save_launch(program, "shape", ANY_GRID(.grid = {6}),
                                     SHOAL_ARGUMENTS(seen, 50, 2.0)));
    expect_shape(program, ANY_GRID(.grid = {2}), 50, 6, 1);
    expect_shape(program, ANY_GRID(.grid = {2}, .block = {1}), 50, 6, 1);
    expect_shape(program, ANY_GRID(.grid = {2}), 51, 2, 1);
    expect_shape(program, ANY_GRID(.grid = {2}, .block = {256}), 50, 2, 256);
    expect_shape(program, SHOAL_LAUNCH_SIZE(.grid = {2}), 50, 2, 1);

    const char *const edits[] = {"// moved\n\n%s", "#define scale factor\n%s"};
    for (unsigned i = 0; i < COUNT_OF(edits); i++) {
        char text[2 * sizeof source];
        (void)snprintf(text, sizeof text, edits[i], source);
        shoal_program *edited = NULL;
        expect_ok(
            shoal_program_build(device, text, SHOAL_BUILD_OPTIONS(.file_name = "e.cu"), &edited));
        expect_shape(edited, ANY_GRID(.grid = {2}), 50, i == 0 ? 6 : 2, 1);
        shoal_program_release(edited);
    }
}

static shoal_status launch_wrongly(shoal_trial *trial, void *context)
{
    return shoal_launch(trial->queue, program, context, SHOAL_LAUNCH_SIZE(.items = 1), NULL, 0);
}

static bool cancel(const shoal_tune_report *so_far, void *context)
{
    (void)context;
    return so_far->trials < 2;
}

static void failures_and_cancelling_save_nothing(void **state)
{
    (void)state;
    expect_refusal(shoal_tune(queue, launch_wrongly,
                              SHOAL_TUNE_OPTIONS(SWEEP("a", 1, 2), .context = (char[]){"absent"}),
                              &report),
                   "no candidate ran: the program has no kernel named 'absent'");
    assert_null(report);
    expect_ok(shoal_tune(NULL, nudge,
                         SHOAL_TUNE_OPTIONS(SWEEP("a", 0), .name = "cut", .progress = cancel),
                         &report));
    assert_true(report->trials == 2 && shoal_tuned_value(NULL, "cut", "a", -1) == -1);
    release_report();
}

#define expect_bad_options(words, ...)                                                             \
    expect_refusal(shoal_tune(queue, nudge, SHOAL_TUNE_OPTIONS(__VA_ARGS__), NULL), words)

static void bad_arguments_are_refused(void **state)
{
    (void)state;
    expect_refusal(shoal_tune(queue, NULL, NULL, NULL), "run is NULL");
    expect_refusal(shoal_tune_sort(device, SHOAL_STRING, 0, 0, NULL, NULL), "no numeric type");
    expect_refusal(shoal_tune_sort(device, SHOAL_U32, 3, 0, NULL, NULL), "not 0, 4 or 8");
    expect_failure(shoal_tune_sort(device, SHOAL_U32, 0, 0, NULL, NULL), SHOAL_ERROR_UNSUPPORTED,
                   "nothing to tune");
    expect_refusal(shoal_tune(queue, nudge, NULL, NULL), "from 1 to 16 sweeps");
    expect_bad_options("no '='", SWEEP("a=", 1));
    expect_bad_options("-1 is no size of a block", SWEEP("block", -1));
    expect_bad_options("unknown bits", SWEEP("a", 1), .flags = 2);
    expect_bad_options("from 0 up", SWEEP("a", 1), .budget = NAN);
    expect_bad_options("options.buffers is NULL", SWEEP("a", 1), .buffer_count = 1);
    expect_bad_options("has no values", .sweeps = &(shoal_sweep){"a", NULL, 0}, .sweep_count = 1);
    expect_bad_options("two sweeps are named", .sweep_count = 2,
                       .sweeps = (shoal_sweep[]){{"grid", NULL, 0}, {"grid", NULL, 0}});
    expect_refusal(shoal_tune_launch(queue, program, "twice",
                                     SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1}),
                                     SHOAL_ARGUMENTS(x, N), NULL, NULL),
                   "leaves no size open");
    expect_refusal(shoal_tune_launch(queue, program, "twice", SHOAL_LAUNCH_SIZE(.grid = {1}),
                                     SHOAL_ARGUMENTS(x, N), SHOAL_TUNE_OPTIONS(SWEEP("grid", 1)),
                                     NULL),
                   "'grid' is no size that the launch leaves open");
    expect_refusal(
        shoal_launch(queue, program, "twice", ANY_GRID(.items = 1), SHOAL_ARGUMENTS(x, N)),
        "not both");
    expect_refusal(shoal_launch(queue, program, "twice", SHOAL_LAUNCH_SIZE(.items = 1, .flags = 4),
                                SHOAL_ARGUMENTS(x, N)),
                   "unknown bits");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_launch_is_restored_compared_and_refused),
        cmocka_unit_test(floats_have_a_tolerance_and_a_buffer_may_be_ignored),
        cmocka_unit_test(later_launches_of_about_that_size_get_the_block),
        cmocka_unit_test(a_grid_serves_only_the_same_problem_and_code),
        cmocka_unit_test(sizes_are_saved_only_if_they_beat_the_untuned_ones),
        cmocka_unit_test(values_are_saved_only_if_they_beat_the_reference),
        cmocka_unit_test(failures_and_cancelling_save_nothing),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, open_all, close_all);
}
