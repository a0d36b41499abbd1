#include "progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "table.h"

/* A busy terminal would disturb the timings. */
#define SECONDS_BETWEEN 0.2

static double next_showing;

double host_seconds(void)
{
    struct timespec time;
    (void)clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void show_progress(const shoal_tune_report *so_far, double spent, double budget)
{
    if (spent < next_showing || !isatty(STDERR_FILENO))
        return;
    next_showing = spent + SECONDS_BETWEEN;
    const cell best = so_far->best != NULL ? time_cell(so_far->best->seconds) : (cell){"none"};
    (void)fprintf(
        stderr, "\r%.0f of %g s: %zu of %" PRIu64 " candidates, %" PRIu64 " trials, best %s\033[K",
        spent, budget, so_far->candidate_count, so_far->combinations, so_far->trials, best.text);
}

void end_progress(void)
{
    if (next_showing > 0)
        (void)fputs("\r\033[K", stderr);
    next_showing = 0;
}
