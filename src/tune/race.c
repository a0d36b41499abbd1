/* Repeating the fastest candidates until noise can't pick the winner.
 *
 * A round runs each contender once, in random order. Contenders are compared by the ratios of their
 * times within each round, so a machine that speeds up or slows down favours none. One drops out
 * when a sign test says that it is at best a little faster than the leader. That assumes nothing
 * of the noise's shape, and an outlier counts no more than any other round. */
#include <stdlib.h>
#include <string.h>

#include "base/status.h"
#include "tune/candidates.h"

#define CONTENDING 1.5 /* times the least time of all */
#define TIE 0.98       /* of the leader's time: who can't beat this needn't be told apart */

enum {
    MOST_CONTENDERS = 32,
    FIRST_TEST = 9, /* the fewest rounds for which the test below can be passed */
    MOST_ROUNDS = 1024,
    DEVIATIONS = 3 /* how sure the test is */
};

typedef struct contender {
    candidate *who;
    double times[MOST_ROUNDS];
} contender;

typedef struct race {
    search *state;
    size_t count, rounds;
    contender *live[MOST_CONTENDERS];
    double spare[MOST_ROUNDS];
    contender all[];
} race;

/* The last takes its place, so a loop that counts down may drop as it goes. */
static void drop(race *heat, size_t index)
{
    heat->live[index] = heat->live[--heat->count];
}

static void shuffle(race *heat)
{
    for (size_t i = heat->count; i > 1; i--) {
        size_t other = shoal_draw_below(&heat->state->random, i);
        contender *moved = heat->live[other];
        heat->live[other] = heat->live[i - 1];
        heat->live[i - 1] = moved;
    }
}

/* False if there is no time for it. */
static bool run_round(race *heat)
{
    shuffle(heat);
    for (size_t i = heat->count; i-- > 0;) {
        contender *one = heat->live[i];
        if (!shoal_can_afford(heat->state, 1, one->who->cost))
            return false;
        if (!shoal_run_candidate(heat->state, one->who, &one->times[heat->rounds]))
            drop(heat, i);
    }
    heat->rounds++;
    return true;
}

/* The median of the contender's shares of each round's time. */
static double relative_time(race *heat, const contender *one)
{
    for (size_t round = 0; round < heat->rounds; round++) {
        double total = 0;
        for (size_t i = 0; i < heat->count; i++)
            total += heat->live[i]->times[round];
        heat->spare[round] = one->times[round] / total;
    }
    shoal_sort_times(heat->spare, heat->rounds);
    return heat->spare[(heat->rounds - 1) / 2];
}

static contender *find_leader(race *heat)
{
    contender *leader = NULL;
    double least = 0;
    for (size_t i = 0; i < heat->count; i++) {
        contender *one = heat->live[i];
        memcpy(heat->spare, one->times, heat->rounds * sizeof *heat->spare);
        shoal_summarise(one->who, heat->spare, heat->rounds);
        double time = relative_time(heat, one);
        if (!leader || time < least) {
            leader = one;
            least = time;
        }
    }
    if (leader)
        heat->state->report.best = &leader->who->shown;
    return leader;
}

/* By chance, the rounds lost less those won have a variance of the number of rounds. */
static bool is_beaten(const race *heat, const contender *one, const contender *leader)
{
    int64_t margin = 0;
    for (size_t round = 0; round < heat->rounds; round++)
        margin += one->times[round] >= TIE * leader->times[round] ? 1 : -1;
    return margin > 0 && margin * margin >= (int64_t)(heat->rounds * DEVIATIONS * DEVIATIONS);
}

static void drop_beaten(race *heat)
{
    const contender *leader = find_leader(heat);
    for (size_t i = heat->count; i-- > 0;)
        if (heat->live[i] != leader && is_beaten(heat, heat->live[i], leader))
            drop(heat, i);
}

/* A lone contender runs too: an output that is wrong only at times may show. */
static void run_race(race *heat)
{
    size_t next_test = FIRST_TEST;
    while (heat->count > 0 && (heat->count > 1 || heat->rounds < FIRST_TEST) &&
           heat->rounds < MOST_ROUNDS && run_round(heat)) {
        if (heat->rounds == next_test) {
            drop_beaten(heat);
            next_test += next_test / 4;
        }
    }
    if (heat->rounds >= FIRST_LOOKS)
        find_leader(heat);
}

static bool is_contending(const search *state, size_t rank)
{
    return rank < state->report.candidate_count && is_timed(state->tried[rank]) &&
           state->tried[rank]->least <= CONTENDING * state->tried[0]->least;
}

/* The ranked candidates that may be the best, as many as can run enough rounds in time. */
static size_t count_contenders(const search *state)
{
    size_t count = 0;
    for (double cost = 0; count < MOST_CONTENDERS && is_contending(state, count); count++) {
        cost += FIRST_TEST * state->tried[count]->cost;
        if (count > 1 && !shoal_can_afford(state, 1, cost))
            break;
    }
    return count;
}

/* False if none is left to race. */
static bool race_the_fastest(search *state)
{
    shoal_rank_candidates(state, true);
    size_t count = count_contenders(state);
    state->report.best = count > 0 ? &state->tried[0]->shown : NULL;
    race *heat = count > 0 ? malloc(sizeof *heat + count * sizeof(contender)) : NULL;
    if (!heat) {
        if (count > 0)
            state->status = shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a search's timings");
        return false;
    }
    heat->state = state;
    heat->count = count;
    heat->rounds = 0;
    for (size_t i = 0; i < count; i++) {
        heat->live[i] = &heat->all[i];
        heat->all[i].who = state->tried[i];
    }
    bool has_all = count == MOST_CONTENDERS || !is_contending(state, count);
    run_race(heat);
    state->report.is_settled =
        has_all && heat->count == 1 && heat->live[0]->who->shown.runs >= FIRST_LOOKS;
    free(heat);
    return true;
}

static size_t count_timed(const search *state)
{
    size_t count = 0;
    for (size_t i = 0; i < state->report.candidate_count; i++)
        count += is_timed(state->tried[i]);
    return count;
}

/* A leader may be rejected late, and those that it had beaten then need another chance. */
void shoal_race(search *state)
{
    size_t timed = 0;
    do {
        timed = count_timed(state);
    } while (race_the_fastest(state) && count_timed(state) < timed);
}
