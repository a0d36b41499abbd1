/* Tuning a callback's work on a queue: timing it, judging its output, and saving the best. */
#ifndef SHOAL_TUNE_TUNE_H
#define SHOAL_TUNE_TUNE_H

#include <shoal/tune.h>

#define SHOAL_BLOCK_SWEEP "block"
#define SHOAL_GRID_SWEEP "grid"
#define SHOAL_DEFAULT_BUDGET 30.0

enum { SHOAL_MOST_TUNE_NAME_BYTES = 150 };

/* The options have been checked, and each sweep has values. `context` is for `run` alone. */
shoal_status shoal_tune_work(shoal_queue *queue, shoal_trial_function *run, void *context,
                             const shoal_tune_options *options, shoal_tune_report **report);

/* SHOAL_LAUNCH_ANY_BLOCK or SHOAL_LAUNCH_ANY_GRID for a sweep that the library applies, and else 0.
 */
uint32_t shoal_swept_size(const char *name);

/* The host's steady clock, in seconds. The second is the same, for a plan's `now`. */
double shoal_host_seconds(void);
double shoal_host_clock(void *context);

#endif
