#include "rivals.h"

#include <math.h>

#include "cli/clock.h"

/* For each setting, the choice's value and then its rivals. */
typedef struct line_up {
    int64_t values[SHOAL_MAX_SWEEPS][3];
    shoal_sweep sweeps[SHOAL_MAX_SWEEPS];
    size_t combinations;
} line_up;

static bool is_among(const setting *one, const search_space *space, int64_t value,
                     const shoal_sweep *sweep)
{
    char text[VALUE_BYTES];
    char other[VALUE_BYTES];
    spell_choice(space, one, value, text);
    for (size_t i = 0; i < sweep->count; i++) {
        spell_choice(space, one, sweep->values[i], other);
        if (strcmp(text, other) == 0)
            return true;
    }
    return false;
}

static void line_up_rivals(const size_contest *contest, const int64_t *choice, line_up *all)
{
    static const int64_t rivals[] = {UNTUNED, AS_GIVEN};
    all->combinations = 1;
    for (size_t i = 0; i < contest->space->count; i++) {
        const setting *one = &contest->space->settings[i];
        shoal_sweep *sweep = &all->sweeps[i];
        all->values[i][0] = choice[i];
        *sweep = (shoal_sweep){contest->report->names[i], all->values[i], 1};
        for (size_t j = 0; j < sizeof rivals / sizeof *rivals && is_size(one); j++) {
            if (!is_among(one, contest->space, rivals[j], sweep))
                all->values[i][sweep->count++] = rivals[j];
        }
        all->combinations *= sweep->count;
    }
}

bool has_met_rivals(const size_contest *contest, const int64_t *choice)
{
    const search_space *space = contest->space;
    line_up all;
    line_up_rivals(contest, choice, &all);
    size_t tried = 0;
    for (size_t rank = 0; rank < contest->report->candidate_count; rank++) {
        const int64_t *values = contest->report->candidates[rank]->values;
        bool is_rival = true;
        for (size_t i = 0; i < space->count && is_rival; i++)
            is_rival = is_among(&space->settings[i], space, values[i], &all.sweeps[i]);
        tried += is_rival;
    }
    return tried == all.combinations;
}

static shoal_status run_rival(shoal_trial *trial, void *context)
{
    const size_contest *contest = context;
    return contest->run(trial, contest->context);
}

static bool goes_on(const shoal_tune_report *so_far, void *context)
{
    const shoal_candidate *latest = so_far->candidates[so_far->candidate_count - 1];
    return so_far->candidate_count < so_far->combinations ||
           (latest->verdict == SHOAL_VERDICT_ACCEPTED && latest->runs == 0) ||
           host_seconds() < ((const size_contest *)context)->deadline;
}

bool meet_rivals(const size_contest *contest, const int64_t *choice, int64_t *fastest)
{
    const size_t count = contest->space->count;
    memcpy(fastest, choice, count * sizeof *fastest);
    if (has_met_rivals(contest, choice))
        return true;
    line_up all;
    line_up_rivals(contest, choice, &all);
    size_contest own = *contest;
    shoal_tune_report *outcome = NULL;
    if (shoal_tune(NULL, run_rival,
                   SHOAL_TUNE_OPTIONS(.sweeps = all.sweeps, .sweep_count = count,
                                      .budget = INFINITY, .progress = goes_on, .context = &own),
                   &outcome) != SHOAL_OK)
        return false;
    memcpy(fastest, outcome->best->values, count * sizeof *fastest);
    shoal_tune_report_release(outcome);
    return true;
}

bool keeps_a_size(const search_space *space, const int64_t *choice, const int64_t *fastest)
{
    for (size_t i = 0; i < space->count; i++) {
        if (is_size(&space->settings[i]) && fastest[i] == choice[i])
            return true;
    }
    return false;
}
