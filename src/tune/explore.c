/* Trying combinations, the promising ones first, so that a short budget still finds a good one.
 *
 * A line is the combinations that differ in one sweep's value alone. The next to be tried lies on a
 * line through, or diagonally beside, the fastest candidate that has such a one left. While that is
 * the fastest of all, this is coordinate descent. Afterwards it widens to the runners-up, with
 * random combinations in between to find other valleys, and ends as an exhaustive sweep. */
#include <stdlib.h>

#include "base/arithmetic.h"
#include "base/status.h"
#include "tune/candidates.h"

/* Shares of the budget by which each step ends. The race has the rest. */
#define EXPLORING_SHARE 0.7
#define SECOND_LOOK_SHARE 0.8
#define COMPILING_SHARE 0.9

/* A candidate this many times slower than the best gets one look at first, not three. */
#define HOPELESS 2.0

enum { RANDOM_TURN = 3 };

typedef struct explorer {
    search *state;
    unsigned char *seen; /* a bit for each combination */
    uint64_t strides[SHOAL_MAX_SWEEPS];
    size_t axis; /* the sweep whose line is being followed: the last, and then backwards */
    bool is_on_diagonals;
    double first_costs; /* the total of `firsts` first trials */
    size_t firsts;
} explorer;

static bool is_seen(const explorer *map, uint64_t point)
{
    return map->seen[point / 8] >> (point % 8) & 1;
}

static size_t index_of(const explorer *map, uint64_t point, size_t axis)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.DivideZero): each sweep has values, and so a stride */
    return point / map->strides[axis] % map->state->plan->sweeps[axis].count;
}

static bool look_at(search *state, candidate *one)
{
    double seconds = 0;
    if (!shoal_run_candidate(state, one, &seconds))
        return false;
    one->looks[one->shown.runs] = seconds;
    shoal_summarise(one, one->looks, one->shown.runs + 1);
    one->least = one->looks[0];
    const candidate *best = (const candidate *)state->report.best;
    if (one->point != OUTSIDE_THE_SWEEPS && (!best || one->least < best->least))
        state->report.best = &one->shown;
    return true;
}

static bool is_hopeless(const search *state, const candidate *one)
{
    const candidate *best = (const candidate *)state->report.best;
    return best && one->least > HOPELESS * best->least;
}

/* The first run may compile, and warms the caches. Its time counts only if there is no time for
 * another, and nothing else to choose. */
static void screen(explorer *map, candidate *one)
{
    search *state = map->state;
    double first = 0;
    if (!one || !shoal_run_candidate(state, one, &first))
        return;
    map->first_costs += one->cost;
    map->firsts++;
    const candidate *best = (const candidate *)state->report.best;
    if (shoal_can_afford(state, 1, best ? best->cost : 0)) {
        while (look_at(state, one) && one->shown.runs < FIRST_LOOKS && !is_hopeless(state, one) &&
               shoal_can_afford(state, EXPLORING_SHARE, one->cost))
            continue;
    } else if (best) {
        shoal_forget_last_candidate(state);
    } else {
        one->least = one->looks[0] = first;
        shoal_summarise(one, one->looks, 1);
    }
}

static void try_point(explorer *map, uint64_t point)
{
    const shoal_search_plan *plan = map->state->plan;
    int64_t values[SHOAL_MAX_SWEEPS];
    for (size_t axis = 0; axis < plan->sweep_count; axis++)
        values[axis] = plan->sweeps[axis].values[index_of(map, point, axis)];
    map->seen[point / 8] |= (unsigned char)(1U << (point % 8));
    screen(map, shoal_add_candidate(map->state, point, values));
}

/* The reference's point, with the middle of each sweep that lacks its value. */
static uint64_t point_near_reference(const explorer *map, bool *is_exact)
{
    const shoal_search_plan *plan = map->state->plan;
    uint64_t point = 0;
    *is_exact = true;
    for (size_t axis = 0; axis < plan->sweep_count; axis++) {
        const shoal_sweep *sweep = &plan->sweeps[axis];
        size_t index = 0;
        while (index < sweep->count && sweep->values[index] != plan->reference[axis])
            index++;
        *is_exact &= index < sweep->count;
        point += (index < sweep->count ? index : (sweep->count - 1) / 2) * map->strides[axis];
    }
    return point;
}

/* The middle of the line's longest untried stretch, so that a line is covered coarsely first. */
static bool find_on_line(const explorer *map, uint64_t through, uint64_t *point)
{
    uint64_t stride = map->strides[map->axis];
    uint64_t start = through - index_of(map, through, map->axis) * stride;
    size_t longest = 0;
    for (size_t i = 0, length = 0; i < map->state->plan->sweeps[map->axis].count; i++) {
        length = is_seen(map, start + i * stride) ? 0 : length + 1;
        if (length > longest) {
            longest = length;
            *point = start + (i - length / 2) * stride;
        }
    }
    return longest > 0;
}

/* False at the end of the sweep. */
static bool step(const explorer *map, size_t axis, bool is_up, uint64_t *point)
{
    size_t end = is_up ? map->state->plan->sweeps[axis].count - 1 : 0;
    if (index_of(map, *point, axis) == end)
        return false;
    *point = is_up ? *point + map->strides[axis] : *point - map->strides[axis];
    return true;
}

/* One step in each of two sweeps, for settings that must move together, like a block and a tile. */
static bool find_on_diagonal(const explorer *map, uint64_t beside, uint64_t *point)
{
    for (size_t first = 0; first < map->state->plan->sweep_count; first++)
        for (size_t second = 0; second < first; second++)
            for (unsigned ways = 0; ways < 4; ways++) {
                *point = beside;
                if (step(map, first, ways & 1, point) && step(map, second, ways & 2, point) &&
                    !is_seen(map, *point))
                    return true;
            }
    return false;
}

/* Lines come before diagonals, unless a diagonal has just led here. */
static bool find_near(explorer *map, candidate *centre, uint64_t *point)
{
    size_t axes = map->state->plan->sweep_count;
    if (map->is_on_diagonals && find_on_diagonal(map, centre->point, point))
        return true;
    map->is_on_diagonals = false;
    for (size_t turn = 0; turn < axes; turn++, map->axis = (map->axis + axes - 1) % axes)
        if (find_on_line(map, centre->point, point))
            return true;
    map->is_on_diagonals = find_on_diagonal(map, centre->point, point);
    centre->is_expanded = !map->is_on_diagonals;
    return map->is_on_diagonals;
}

static candidate *fastest_unexpanded(const search *state)
{
    candidate *fastest = NULL;
    for (size_t i = 0; i < state->report.candidate_count; i++) {
        candidate *one = state->tried[i];
        if (!one->is_expanded &&
            (!fastest || (is_timed(one) && (!is_timed(fastest) || one->least < fastest->least))))
            fastest = one;
    }
    return fastest;
}

static uint64_t random_point(explorer *map)
{
    uint64_t combinations = map->state->report.combinations;
    uint64_t point = shoal_draw_below(&map->state->random, combinations);
    while (is_seen(map, point))
        point = (point + 1) % combinations;
    return point;
}

/* There must be an untried one. */
static uint64_t next_point(explorer *map)
{
    const search *state = map->state;
    bool is_random_turn = state->report.candidate_count % RANDOM_TURN == 0;
    uint64_t point = 0;
    for (candidate *centre; (centre = fastest_unexpanded(state));) {
        if (is_random_turn && state->report.best && &centre->shown != state->report.best)
            break;
        if (find_near(map, centre, &point))
            return point;
    }
    return random_point(map);
}

/* Compiling the next one should leave some time to tell the fastest apart. */
static bool has_time(const explorer *map)
{
    const search *state = map->state;
    if (!state->report.best)
        return shoal_can_afford(state, 1, 0);
    return shoal_can_afford(state, EXPLORING_SHARE, 0) &&
           shoal_can_afford(state, COMPILING_SHARE, map->first_costs / (double)map->firsts);
}

static void try_points(explorer *map)
{
    search *state = map->state;
    bool is_exact = false;
    uint64_t start = point_near_reference(map, &is_exact);
    if (!is_exact)
        screen(map, shoal_add_candidate(state, OUTSIDE_THE_SWEEPS, state->plan->reference));
    if (!state->is_stopped)
        try_point(map, start);
    size_t most = min_size(state->report.combinations, MOST_CANDIDATES);
    while (state->report.candidate_count < most && has_time(map))
        try_point(map, next_point(map));
}

/* A burst of noise may have covered all of a candidate's first looks. */
static void look_again(search *state)
{
    shoal_rank_candidates(state, true);
    for (size_t i = 0; i <= state->report.candidate_count; i++) {
        candidate *one = i < state->report.candidate_count ? state->tried[i] : state->outsider;
        if (one && is_timed(one) && shoal_can_afford(state, SECOND_LOOK_SHARE, one->cost))
            look_at(state, one);
    }
}

void shoal_explore(search *state)
{
    explorer map = {.state = state,
                    .seen = calloc(divide_up(state->report.combinations, 8), 1),
                    .axis = state->plan->sweep_count - 1};
    if (!map.seen) {
        state->status = shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a search's combinations");
        return;
    }
    uint64_t stride = 1;
    for (size_t axis = state->plan->sweep_count; axis-- > 0;) {
        map.strides[axis] = stride;
        stride *= state->plan->sweeps[axis].count;
    }
    try_points(&map);
    free(map.seen);
    look_again(state);
}
