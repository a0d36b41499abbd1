/* The best of the sweeps may be slower than the sizes that saving it would replace: the untuned
 * ones, or those given, for a program that lets a tuned size overrule its own. The library does
 * this for the sizes that it applies itself, but sees ours only as indices. */
#ifndef SHOAL_CLI_TUNE_RIVALS_H
#define SHOAL_CLI_TUNE_RIVALS_H

#include "space.h"

/* Of the budget. The rest is kept for the contest, which one run each would leave to chance. */
#define SHARE_BEFORE_RIVALS 0.85

typedef struct size_contest {
    const search_space *space;
    const shoal_tune_report *report;
    shoal_trial_function *run;
    void *context;
    double deadline; /* by host_seconds; each rival is timed even after it */
} size_contest;

/* Whether the search has tried all the rivals of this choice, so that meeting them takes no time.
 */
bool has_met_rivals(const size_contest *contest, const int64_t *choice);

/* Sets `fastest` to the choice, with a rival in place of each size that loses to one. False if the
 * trials failed. */
bool meet_rivals(const size_contest *contest, const int64_t *choice, int64_t *fastest);

/* Whether any block or grid of the choice is left in `fastest`. */
bool keeps_a_size(const search_space *space, const int64_t *choice, const int64_t *fastest);

#endif
