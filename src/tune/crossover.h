/* The size from which one way of sorting is faster than another. */
#ifndef SHOAL_TUNE_CROSSOVER_H
#define SHOAL_TUNE_CROSSOVER_H

#include <shoal/tune.h>

enum { SHOAL_MOST_TIMINGS = 48 };

typedef struct shoal_crossover_plan {
    uint64_t largest;
    double budget;
    /* Times the way for small sizes, or else the one for large sizes. */
    shoal_status (*measure)(void *context, uint64_t n, bool is_large, double *seconds);
    double (*now)(void *context);
    bool (*goes_on)(void *context);
    void *context;
} shoal_crossover_plan;

/* Times both ways at `largest`, and at its halves for as long as the budget allows. Sets `count`
 * timings, by rising size, and `first`, the index from which to use the way for large sizes: the
 * choice that loses least over all sizes, so that no single timing decides it. It may be `count`.
 */
shoal_status shoal_find_crossover(const shoal_crossover_plan *plan,
                                  shoal_tune_sort_timing timings[SHOAL_MOST_TIMINGS], size_t *count,
                                  size_t *first);

#endif
