#include "tune/candidates.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/status.h"

/* A clock that didn't tick must not make a ratio of times undefined. */
#define LEAST_SECONDS 1e-12

static void stop(search *state, shoal_status status)
{
    state->status = status;
    state->is_stopped = true;
}

search *shoal_begin_search(const shoal_search_plan *plan)
{
    search *state = calloc(1, sizeof *state);
    if (!state)
        return NULL;
    state->plan = plan;
    state->start = plan->now(plan->context);
    state->report = (shoal_tune_report){
        .sweep_count = plan->sweep_count,
        .names = (const char *const *)state->names,
        .candidates = (const shoal_candidate *const *)state->tried,
        .combinations = 1,
    };
    for (size_t i = 0; i < plan->sweep_count; i++) {
        state->report.combinations *= plan->sweeps[i].count;
        state->names[i] = strdup(plan->sweeps[i].name);
        if (!state->names[i]) {
            shoal_tune_report_release(&state->report);
            return NULL;
        }
    }
    return state;
}

static void free_candidate(candidate *one)
{
    if (one)
        free(one->reason);
    free(one);
}

void shoal_tune_report_release(shoal_tune_report *report)
{
    search *state = (search *)report;
    if (!state)
        return;
    for (size_t i = 0; i < report->candidate_count; i++)
        free_candidate(state->tried[i]);
    for (size_t i = 0; i < report->sweep_count; i++)
        free(state->names[i]);
    free_candidate(state->outsider);
    free(state);
}

candidate *shoal_add_candidate(search *state, uint64_t point, const int64_t *values)
{
    candidate *one = calloc(1, sizeof *one);
    if (!one) {
        stop(state, shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a candidate of tuning"));
        return NULL;
    }
    one->shown = (shoal_candidate){.values = one->values, .reason = ""};
    one->point = point;
    memcpy(one->values, values, state->plan->sweep_count * sizeof *values);
    if (point == OUTSIDE_THE_SWEEPS)
        state->outsider = one;
    else
        state->tried[state->report.candidate_count++] = one;
    return one;
}

void shoal_forget_last_candidate(search *state)
{
    free_candidate(state->tried[--state->report.candidate_count]);
}

static double seconds_spent(const search *state)
{
    return state->plan->now(state->plan->context) - state->start;
}

bool shoal_can_afford(const search *state, double share, double cost)
{
    return !state->is_stopped && seconds_spent(state) + cost <= share * state->plan->budget;
}

static void reject(search *state, candidate *one, const shoal_trial *trial)
{
    one->shown.verdict = trial->verdict;
    one->reason = trial->reason ? strdup(trial->reason) : NULL;
    const char *fallback = trial->reason ? "there was no memory to keep the reason" : "";
    one->shown.reason = one->reason ? one->reason : fallback;
    if (state->report.best == &one->shown)
        state->report.best = NULL;
    if (state->report.reference != &one->shown)
        return;
    /* Others can't be judged by a reference that can't be trusted. */
    if (trial->verdict == SHOAL_VERDICT_DIFFERS)
        stop(state, shoal_fail(SHOAL_ERROR_ARGUMENT, "two runs with the same settings disagree: %s",
                               one->shown.reason));
    else
        stop(state, shoal_fail(SHOAL_ERROR_DEVICE, "the reference ran, and then failed: %s",
                               one->shown.reason));
}

bool shoal_run_candidate(search *state, candidate *one, double *seconds)
{
    const shoal_search_plan *plan = state->plan;
    shoal_tune_report *report = &state->report;
    shoal_trial trial = {.values = one->values};
    double before = seconds_spent(state);
    shoal_status status = plan->measure(&trial, plan->context);
    if (status != SHOAL_OK) {
        stop(state, status);
        return false;
    }
    report->trials++;
    report->seconds = seconds_spent(state);
    one->cost = report->seconds - before;
    *seconds = trial.seconds > LEAST_SECONDS ? trial.seconds : LEAST_SECONDS;
    if (trial.verdict != SHOAL_VERDICT_ACCEPTED)
        reject(state, one, &trial);
    else if (!report->reference)
        report->reference = &one->shown;
    if (!state->is_stopped && plan->progress && !plan->progress(report, plan->context))
        stop(state, SHOAL_OK);
    return trial.verdict == SHOAL_VERDICT_ACCEPTED;
}

static int compare_times(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

void shoal_sort_times(double *times, size_t count)
{
    qsort(times, count, sizeof *times, compare_times);
}

void shoal_summarise(candidate *one, double *times, size_t count)
{
    shoal_sort_times(times, count);
    one->shown.runs = (uint32_t)count;
    one->shown.seconds = times[(count - 1) / 2];
    one->shown.spread = times[count - 1 - count / 4] - times[count / 4];
}

static int compare_candidates(const candidate *a, double a_time, const candidate *b, double b_time)
{
    if (is_timed(a) != is_timed(b))
        return is_timed(a) ? -1 : 1;
    int order = is_timed(a) ? compare_times(&a_time, &b_time) : 0;
    return order ? order : (a->point > b->point) - (a->point < b->point);
}

static int compare_least(const void *left, const void *right)
{
    const candidate *a = *(candidate *const *)left;
    const candidate *b = *(candidate *const *)right;
    return compare_candidates(a, a->least, b, b->least);
}

static int compare_medians(const void *left, const void *right)
{
    const candidate *a = *(candidate *const *)left;
    const candidate *b = *(candidate *const *)right;
    return compare_candidates(a, a->shown.seconds, b, b->shown.seconds);
}

void shoal_rank_candidates(search *state, bool by_least)
{
    qsort(state->tried, state->report.candidate_count, sizeof(candidate *),
          by_least ? compare_least : compare_medians);
}

/* Knuth's linear congruential generator, whose high bits are the good ones. */
uint64_t shoal_draw_below(uint64_t *random, uint64_t limit)
{
    *random = *random * 6364136223846793005U + 1442695040888963407U;
    return multiply_high(*random, limit);
}
