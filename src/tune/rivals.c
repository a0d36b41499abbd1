#include "tune/rivals.h"

#include <math.h>
#include <string.h>

#include "base/status.h"
#include "tune/tune.h"

typedef struct meeting {
    const shoal_search_plan *plan;
    double deadline;
} meeting;

static shoal_status measure(shoal_trial *trial, void *context)
{
    const shoal_search_plan *plan = ((const meeting *)context)->plan;
    return plan->measure(trial, plan->context);
}

static double now(void *context)
{
    const shoal_search_plan *plan = ((const meeting *)context)->plan;
    return plan->now(plan->context);
}

static bool goes_on(const shoal_tune_report *so_far, void *context)
{
    const shoal_candidate *latest = so_far->candidates[so_far->candidate_count - 1];
    return so_far->candidate_count < so_far->combinations ||
           (latest->verdict == SHOAL_VERDICT_ACCEPTED && latest->runs == 0) ||
           now(context) < ((const meeting *)context)->deadline;
}

static bool is_rival(const shoal_tune_report *report, const shoal_candidate *one)
{
    for (size_t i = 0; i < report->sweep_count; i++)
        if (one->values[i] != report->best->values[i] &&
            (one->values[i] != 0 || !shoal_swept_size(report->names[i])))
            return false;
    return true;
}

shoal_status shoal_meet_untuned_sizes(const shoal_search_plan *plan,
                                      const shoal_tune_report *report,
                                      int64_t chosen[SHOAL_MAX_SWEEPS])
{
    const int64_t *best = report->best->values;
    memcpy(chosen, best, plan->sweep_count * sizeof *chosen);
    int64_t values[SHOAL_MAX_SWEEPS][2] = {{0}};
    shoal_sweep sweeps[SHOAL_MAX_SWEEPS];
    size_t combinations = 1;
    for (size_t i = 0; i < plan->sweep_count; i++) {
        values[i][0] = best[i];
        bool is_tuned = shoal_swept_size(report->names[i]) && best[i] != 0;
        sweeps[i] = (shoal_sweep){report->names[i], values[i], is_tuned ? 2 : 1};
        combinations *= sweeps[i].count;
    }
    size_t tried = 0;
    for (size_t i = 0; i < report->candidate_count; i++)
        tried += is_rival(report, report->candidates[i]);
    if (tried == combinations)
        return SHOAL_OK;

    meeting rivals = {plan, plan->now(plan->context) + plan->budget - report->seconds};
    shoal_search_plan small = {sweeps, plan->sweep_count, best,   INFINITY, measure,
                               now,    goes_on,           &rivals};
    shoal_tune_report *outcome = NULL;
    RETURN_IF_FAILED(shoal_find_fastest(&small, &outcome));
    bool has_run = outcome->best != NULL;
    if (has_run)
        memcpy(chosen, outcome->best->values, plan->sweep_count * sizeof *chosen);
    shoal_tune_report_release(outcome);
    return has_run ? SHOAL_OK : shoal_fail(SHOAL_ERROR_DEVICE, "the best candidate failed late");
}
