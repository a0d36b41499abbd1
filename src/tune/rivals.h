/* The sweeps need not have the untuned sizes, and a search need not reach them. So before its best
 * sizes are saved they meet those that they would replace. */
#ifndef SHOAL_TUNE_RIVALS_H
#define SHOAL_TUNE_RIVALS_H

#include "tune/search.h"

/* Of the budget. The rest is kept for the meeting, which one run each would leave to chance. */
#define SHARE_BEFORE_RIVALS 0.85

/* Sets `chosen` to the report's best values, with 0 for each size that is faster untuned. Whatever
 * is left of the plan's budget, each such combination is timed, unless the search has tried them
 * all. The plan's `progress` is not called. */
shoal_status shoal_meet_untuned_sizes(const shoal_search_plan *plan,
                                      const shoal_tune_report *report,
                                      int64_t chosen[SHOAL_MAX_SWEEPS]);

#endif
