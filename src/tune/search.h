/* The search for the fastest combination of values. It knows nothing of devices: it sees only what
 * `measure` and `now` tell it, and is the same each time if they are.
 *
 * It explores (explore.c) until it has tried everything or spent most of the budget, and then
 * races the fastest few against each other (race.c) until noise can't pick the winner. */
#ifndef SHOAL_TUNE_SEARCH_H
#define SHOAL_TUNE_SEARCH_H

#include <shoal/tune.h>

#define SHOAL_MOST_COMBINATIONS (UINT64_C(1) << 24)

typedef struct shoal_search_plan {
    const shoal_sweep *sweeps; /* each has values, and there are at most the above combinations */
    size_t sweep_count;
    const int64_t *reference;
    double budget;
    /* Sets the trial's seconds, or its verdict and reason. A failure ends the search. */
    shoal_trial_function *measure;
    double (*now)(void *context);      /* in seconds */
    shoal_progress_function *progress; /* or NULL */
    void *context;
} shoal_search_plan;

/* The report's `best` is NULL if no candidate ran. Release it with shoal_tune_report_release. */
shoal_status shoal_find_fastest(const shoal_search_plan *plan, shoal_tune_report **report);

#endif
