#include "progress.h"

#include <inttypes.h>

#include "cli/status_line.h"
#include "table.h"

static double next_showing;

void show_progress(const shoal_tune_report *so_far, double spent, double budget)
{
    if (spent < next_showing)
        return;
    next_showing = spent + SECONDS_BETWEEN_STATUSES;
    const cell best = so_far->best != NULL ? time_cell(so_far->best->seconds) : (cell){"none"};
    show_status("%.0f of %g s: %zu of %" PRIu64 " candidates, %" PRIu64 " trials, best %s", spent,
                budget, so_far->candidate_count, so_far->combinations, so_far->trials, best.text);
}

void end_progress(void)
{
    clear_status();
    next_showing = 0;
}
