#include "tune/crossover.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/status.h"
#include "tune/candidates.h"

/* The halves of a size that takes less are timed even past the budget, as they add little. */
#define CHEAP_SECONDS 0.25

enum { SMALLEST = 64, MOST_ROUNDS = 15 };

/* The first round may compile, and is not counted. The next few may pass `until`. */
static shoal_status time_size(const shoal_crossover_plan *plan, double until, double last_end,
                              shoal_tune_sort_timing *timing)
{
    double times[2][MOST_ROUNDS + 1];
    size_t rounds = 0;
    double now = 0;
    do {
        for (size_t turn = 0; turn < 2; turn++) {
            bool is_large = (turn + rounds) % 2;
            RETURN_IF_FAILED(
                plan->measure(plan->context, timing->n, is_large, &times[is_large][rounds]));
        }
        rounds++;
        now = plan->now(plan->context);
    } while (rounds == 1 ||
             (rounds <= MOST_ROUNDS && now < (rounds <= FIRST_LOOKS ? last_end : until)));
    for (size_t way = 0; way < 2; way++)
        shoal_sort_times(times[way] + 1, rounds - 1);
    timing->small_seconds = times[0][rounds / 2];
    timing->large_seconds = times[1][rounds / 2];
    return SHOAL_OK;
}

/* A size's loss is the share of the worse time that the better would have saved. */
static size_t least_loss(const shoal_tune_sort_timing *timings, size_t count)
{
    size_t best = count;
    double least = 0;
    double loss = 0;
    for (size_t i = count; i-- > 0;) {
        double small = timings[i].small_seconds;
        double large = timings[i].large_seconds;
        if (large != small)
            loss += (large - small) / (large > small ? large : small);
        if (loss < least) {
            least = loss;
            best = i;
        }
    }
    return best;
}

shoal_status shoal_find_crossover(const shoal_crossover_plan *plan,
                                  shoal_tune_sort_timing timings[SHOAL_MOST_TIMINGS], size_t *count,
                                  size_t *first)
{
    double end = plan->now(plan->context) + plan->budget;
    size_t sizes = clamp_size(bit_width(plan->largest / SMALLEST), 1, SHOAL_MOST_TIMINGS);
    size_t left = sizes;
    for (uint64_t n = plan->largest; left > 0; n /= 2) {
        double now = plan->now(plan->context);
        bool is_late = left < sizes && now >= end &&
                       timings[left].small_seconds + timings[left].large_seconds > CHEAP_SECONDS;
        if (is_late || (left < sizes && !plan->goes_on(plan->context)))
            break;
        timings[left - 1].n = n;
        RETURN_IF_FAILED(
            time_size(plan, now + (end - now) / (double)left, end, &timings[left - 1]));
        left--;
    }
    *count = sizes - left;
    memmove(timings, timings + left, *count * sizeof *timings);
    *first = least_loss(timings, *count);
    return SHOAL_OK;
}
