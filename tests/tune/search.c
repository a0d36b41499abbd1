/* The search, on made-up costs with seeded noise and a clock that only trials move. */
#include "tune/search.h"

#include <string.h>

#include "base/status.h"
#include "support/testing.h"
#include "tune/crossover.h"

enum { AXES = 3, VALUES = 8, SEEDS = 40 };

static const int64_t values[VALUES] = {0, 1, 2, 3, 4, 5, 6, 7};
static const int64_t origin[AXES];

typedef struct world {
    double (*cost)(const int64_t *at); /* negative where the candidate is refused */
    size_t axes;
    double budget;
    double compiling; /* what a candidate's first trial takes more */
    double jitter;    /* a trial takes up to this share longer */
    double spikes;    /* the share of trials that take ten times as long */
    double drift;     /* the machine slows down by this share each second */
    const int64_t *reference;
    const int64_t *flaky; /* its twelfth trial differs */
    uint64_t last_trial;  /* the caller stops the search here */
    uint64_t random;
    double clock;
    unsigned runs[VALUES][VALUES][VALUES];
} world;

static double uniform(world *made)
{
    uint64_t bits = made->random += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    return (double)((bits ^ (bits >> 27)) * 0x94D049BB133111EBU >> 11) * 0x1p-53;
}

static shoal_status measure(shoal_trial *trial, void *context)
{
    world *made = context;
    int64_t at[AXES] = {0};
    memcpy(at, trial->values, made->axes * sizeof *at);
    unsigned runs = ++made->runs[at[0] % VALUES][at[1]][at[2]];
    double cost = made->cost(at);
    trial->reason = "made up";
    if (cost < 0)
        trial->verdict = SHOAL_VERDICT_REFUSED;
    else if (made->flaky && memcmp(at, made->flaky, sizeof at) == 0 && runs == 12)
        trial->verdict = SHOAL_VERDICT_DIFFERS;
    else
        trial->seconds = cost * (1 + made->jitter * uniform(made)) *
                         (uniform(made) < made->spikes ? 10 : 1) * (1 + made->drift * made->clock);
    trial->seconds += runs == 1 ? made->compiling : 0;
    made->clock += trial->seconds;
    return SHOAL_OK;
}

static double now(void *context)
{
    return ((world *)context)->clock;
}

static bool goes_on(const shoal_tune_report *so_far, void *context)
{
    return so_far->trials != ((world *)context)->last_trial;
}

static shoal_status try_search(world *made, shoal_tune_report **report)
{
    static const shoal_sweep sweeps[AXES] = {
        {"a", values, VALUES}, {"b", values, VALUES}, {"c", values, VALUES}};
    shoal_search_plan plan = {sweeps,       made->axes, made->reference ? made->reference : origin,
                              made->budget, measure,    now,
                              goes_on,      made};
    return shoal_find_fastest(&plan, report);
}

static shoal_tune_report *search(world *made)
{
    shoal_tune_report *report = NULL;
    assert_int_equal(try_search(made, &report), SHOAL_OK);
    return report;
}

static double square(int64_t x)
{
    return (double)(x * x);
}

/* Each landscape's least cost is a millisecond. */
static double bowl(const int64_t *at)
{
    return 1e-3 * (1 + 0.12 * (square(at[0] - 5) + square(at[1] - 2) + square(at[2] - 6)));
}

static double valley(const int64_t *at)
{
    return 1e-3 * (1 + 0.5 * square(at[0] - at[1]) + 0.06 * square(at[0] - 6) + 0.2 * (at[2] != 3));
}

/* As when a macro must match the block. */
static double diagonal(const int64_t *at)
{
    return at[0] != at[1] ? -1 : 1e-3 * (1 + 0.2 * square(at[0] - 4));
}

static double close_rivals(const int64_t *at)
{
    return at[0] == 3 ? 1e-3 : 1.07e-3;
}

static double flat(const int64_t *at)
{
    return at[0] < VALUES ? 1e-3 : 1e-4;
}

static double nothing_runs(const int64_t *at)
{
    (void)at;
    return -1;
}

static void expect_picks_within(world model, double factor)
{
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        world made = model;
        made.random = seed << 32;
        shoal_tune_report *report = search(&made);
        double cost = made.cost(report->best->values);
        if (cost < 0 || cost > factor * 1e-3)
            fail_msg("seed %d: the pick costs %g", (int)seed, cost);
        assert_ptr_equal(report->best, report->candidates[0]);
        assert_true(made.clock <= made.budget + made.compiling + 0.1);
        shoal_tune_report_release(report);
    }
}

static void with_time_it_tries_each_combination_once(void **state)
{
    (void)state;
    world made = {.cost = bowl, .axes = 3, .budget = 100, .compiling = 0.01};
    shoal_tune_report *report = search(&made);
    assert_int_equal(report->combinations, 512);
    assert_int_equal(report->candidate_count, 512);
    for (size_t i = 0; i < report->candidate_count; i++) {
        const shoal_candidate *one = report->candidates[i];
        assert_true(one->seconds == bowl(one->values));
        assert_true(i == 0 || one->seconds >= report->candidates[i - 1]->seconds);
        assert_true(made.runs[i / 64][i / 8 % 8][i % 8] > 0);
    }
    assert_memory_equal(report->best->values, ((int64_t[]){5, 2, 6}), sizeof origin);
    assert_memory_equal(report->reference->values, origin, sizeof origin);
    assert_true(report->is_settled);
    shoal_tune_report_release(report);
}

static void a_tenth_of_the_combinations_finds_the_bottom_of_a_bowl(void **state)
{
    (void)state;
    expect_picks_within(
        (world){.cost = bowl, .axes = 3, .budget = 30, .compiling = 0.4, .jitter = 0.2}, 1.1);
}

static void it_follows_a_slanting_valley(void **state)
{
    (void)state;
    expect_picks_within(
        (world){.cost = valley, .axes = 3, .budget = 30, .compiling = 0.1, .jitter = 0.1}, 1.1);
}

static void it_finds_values_that_only_work_together(void **state)
{
    (void)state;
    expect_picks_within((world){.cost = diagonal, .axes = 2, .budget = 30, .compiling = 0.3}, 1);
}

static void noise_far_above_the_gap_does_not_pick_the_winner(void **state)
{
    (void)state;
    expect_picks_within(
        (world){.cost = close_rivals, .axes = 1, .budget = 30, .jitter = 0.4, .spikes = 0.1}, 1);
}

static void a_slowing_machine_does_not_favour_the_first(void **state)
{
    (void)state;
    expect_picks_within(
        (world){.cost = close_rivals, .axes = 1, .budget = 30, .jitter = 0.05, .drift = 10}, 1);
}

static void noise_takes_more_rounds_and_ties_end_them(void **state)
{
    (void)state;
    uint64_t trials[2];
    for (int i = 0; i < 2; i++) {
        world made = {.cost = flat, .axes = 1, .budget = 30, .jitter = 0.1 * i};
        shoal_tune_report *report = search(&made);
        assert_true(report->is_settled);
        trials[i] = report->trials;
        shoal_tune_report_release(report);
    }
    assert_true(trials[0] < 15 * VALUES && trials[1] > 2 * trials[0]);
}

static void it_says_when_the_budget_left_the_race_open(void **state)
{
    (void)state;
    world made = {.cost = close_rivals, .axes = 1, .budget = 0.1, .jitter = 1};
    shoal_tune_report *report = search(&made);
    assert_false(report->is_settled);
    assert_true(made.clock < 0.102);
    shoal_tune_report_release(report);

    made = (world){.cost = close_rivals, .axes = 1, .budget = 1e-9};
    report = search(&made);
    assert_true(report->trials == 1 && report->best->runs == 1 && !report->is_settled);
    shoal_tune_report_release(report);
}

static void compiling_is_never_shown_as_a_time(void **state)
{
    (void)state;
    for (int tenths = 11; tenths < 60; tenths++) {
        world made = {.cost = flat, .axes = 1, .budget = tenths / 10.0, .compiling = 1};
        shoal_tune_report *report = search(&made);
        for (size_t i = 0; i < report->candidate_count; i++)
            assert_true(report->candidates[i]->seconds == 1e-3);
        assert_true(made.clock <= made.budget);
        shoal_tune_report_release(report);
    }
}

/* One way takes `fixed` seconds more to start, and half the time a key. */
typedef struct ways {
    world made;
    double fixed;
    uint64_t disturbed; /* the size at which that way is always timed too slow */
} ways;

static shoal_status time_way(void *context, uint64_t n, bool is_large, double *seconds)
{
    ways *both = context;
    *seconds = is_large ? both->fixed + (double)n * 1e-9 : (double)n * 2e-9;
    *seconds *= (is_large && n == both->disturbed ? 3 : 1) * (1 + 0.1 * uniform(&both->made));
    both->made.clock += *seconds;
    return SHOAL_OK;
}

static bool never_stops(void *context)
{
    return context != NULL;
}

/* 0 if there is none. */
static uint64_t crossover_of(ways both, double budget, size_t sizes)
{
    shoal_crossover_plan plan = {1 << 20, budget, time_way, now, never_stops, &both};
    shoal_tune_sort_timing timings[SHOAL_MOST_TIMINGS];
    size_t count = 0;
    size_t first = 0;
    assert_int_equal(shoal_find_crossover(&plan, timings, &count, &first), SHOAL_OK);
    assert_int_equal(count, sizes);
    assert_int_equal(timings[count - 1].n, 1 << 20);
    return first < count ? timings[first].n : 0;
}

static void a_crossover_is_found_despite_one_wrong_size(void **state)
{
    (void)state;
    assert_int_equal(crossover_of((ways){.fixed = 6e-6}, 30, 15), 8192);
    assert_int_equal(crossover_of((ways){.fixed = 6e-6, .disturbed = 1 << 18}, 30, 15), 8192);
    assert_int_equal(crossover_of((ways){.fixed = 1}, 1000, 15), 0);
    assert_int_equal(crossover_of((ways){.fixed = 0}, 30, 15), 64);
    assert_int_equal(crossover_of((ways){.fixed = 6e-6}, 1e-9, 15), 8192);
    assert_int_equal(crossover_of((ways){.fixed = 1}, 1e-9, 1), 0);
}

static void a_reference_outside_the_sweeps_is_timed_but_never_wins(void **state)
{
    (void)state;
    world made = {.cost = flat, .axes = 1, .budget = 30, .reference = (int64_t[]){VALUES}};
    shoal_tune_report *report = search(&made);
    assert_true(report->reference->seconds == 1e-4 && report->best->seconds == 1e-3);
    assert_int_equal(report->candidate_count, VALUES);
    shoal_tune_report_release(report);
}

static void a_leader_that_is_wrong_at_times_loses(void **state)
{
    (void)state;
    world made = {.cost = bowl, .axes = 3, .budget = 100, .flaky = (int64_t[]){5, 2, 6}};
    shoal_tune_report *report = search(&made);
    const shoal_candidate *last = report->candidates[report->candidate_count - 1];
    assert_memory_equal(last->values, made.flaky, sizeof origin);
    assert_int_equal(last->verdict, SHOAL_VERDICT_DIFFERS);
    assert_string_equal(last->reason, "made up");
    assert_true(bowl(report->best->values) < 1.13e-3 && report->is_settled);
    shoal_tune_report_release(report);
}

static void a_reference_that_disagrees_with_itself_is_an_error(void **state)
{
    (void)state;
    world made = {.cost = flat, .axes = 1, .budget = 30, .flaky = origin};
    shoal_tune_report *report = NULL;
    assert_int_equal(try_search(&made, &report), SHOAL_ERROR_ARGUMENT);
    assert_non_null(strstr(shoal_last_error(), "same settings disagree: made up"));
}

static void nothing_may_run_and_the_caller_may_stop_it(void **state)
{
    (void)state;
    world made = {.cost = nothing_runs, .axes = 2, .budget = 30};
    shoal_tune_report *report = search(&made);
    assert_true(!report->best && report->trials == 64);
    shoal_tune_report_release(report);

    for (uint64_t last = 1; last < 100; last++) {
        made = (world){.cost = flat, .axes = 1, .budget = 30, .last_trial = last};
        report = search(&made);
        assert_true(report->trials == last && report->best->runs > 0);
        shoal_tune_report_release(report);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(with_time_it_tries_each_combination_once),
        cmocka_unit_test(a_tenth_of_the_combinations_finds_the_bottom_of_a_bowl),
        cmocka_unit_test(it_follows_a_slanting_valley),
        cmocka_unit_test(it_finds_values_that_only_work_together),
        cmocka_unit_test(noise_far_above_the_gap_does_not_pick_the_winner),
        cmocka_unit_test(a_slowing_machine_does_not_favour_the_first),
        cmocka_unit_test(noise_takes_more_rounds_and_ties_end_them),
        cmocka_unit_test(it_says_when_the_budget_left_the_race_open),
        cmocka_unit_test(compiling_is_never_shown_as_a_time),
        cmocka_unit_test(a_crossover_is_found_despite_one_wrong_size),
        cmocka_unit_test(a_reference_outside_the_sweeps_is_timed_but_never_wins),
        cmocka_unit_test(a_leader_that_is_wrong_at_times_loses),
        cmocka_unit_test(a_reference_that_disagrees_with_itself_is_an_error),
        cmocka_unit_test(nothing_may_run_and_the_caller_may_stop_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
