#include "tune/search.h"

#include <string.h>

#include "base/status.h"
#include "tune/candidates.h"

/* The winner was picked round by round, so its median need not be the least. */
static void put_best_first(search *state)
{
    shoal_rank_candidates(state, false);
    for (size_t i = 0; i < state->report.candidate_count; i++) {
        candidate *one = state->tried[i];
        if (&one->shown == state->report.best) {
            memmove(&state->tried[1], &state->tried[0], i * sizeof(candidate *));
            state->tried[0] = one;
            return;
        }
    }
}

shoal_status shoal_find_fastest(const shoal_search_plan *plan, shoal_tune_report **report)
{
    search *state = shoal_begin_search(plan);
    if (!state)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a search");
    shoal_explore(state);
    if (state->status == SHOAL_OK)
        shoal_race(state);
    shoal_status status = state->status;
    if (status != SHOAL_OK) {
        shoal_tune_report_release(&state->report);
        return status;
    }
    put_best_first(state);
    if (!state->report.best)
        state->report.best = state->report.reference;
    state->plan = NULL;
    *report = &state->report;
    return SHOAL_OK;
}
