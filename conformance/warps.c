#include "topics.h"

typedef enum warp_function {
    SHUFFLE,
    SHUFFLE_UP,
    SHUFFLE_DOWN,
    SHUFFLE_XOR,
    BALLOT,
    ANY,
    ALL,
    SYNCWARP,
    TYPES,
    ONE_WARP
} warp_function;

enum { WARP = 32, GRID = 2, ALL_THREADS = GRID * THREADS };

/* What thread i gets. A shuffle stays within a group of `width` lanes. */
static int64_t result_of(warp_function function, size_t distance, size_t width, const int32_t *in,
                         size_t i)
{
    uint32_t votes = 0;
    int64_t sum = 0;
    for (size_t lane = 0; lane < WARP; lane++) {
        votes |= (uint32_t)(in[i - i % WARP + lane] != 0) << lane;
        sum += in[i - i % WARP + lane];
    }
    const size_t place = i % width;
    switch (function) {
    case SHUFFLE: return in[i - place + (place + distance) % width];
    case SHUFFLE_UP: return in[place >= distance ? i - distance : i];
    case SHUFFLE_DOWN: return in[place + distance < width ? i + distance : i];
    case SHUFFLE_XOR: return in[i ^ distance];
    case BALLOT: return votes;
    case ANY: return votes != 0;
    case ALL: return votes == UINT32_MAX;
    case SYNCWARP: return in[i ^ (WARP - 1)];
    case TYPES: return ((int64_t)in[i ^ 2] << 33) + 2 * (int64_t)in[i ^ 1] + 1;
    default: return i % THREADS < WARP ? sum : 0;
    }
}

static void check_in_block(trial *t, warp_function function, const shoal_launch_size *size)
{
    static const int32_t distances_and_widths[][2] = {{1, 32}, {0, 32}, {19, 32}, {3, 8}};
    int32_t *in = new_array(t, ALL_THREADS, sizeof *in);
    int64_t *out = new_array(t, ALL_THREADS, sizeof *out);
    /* For the votes, one warp is all true, one all false, one mixed, and one true in its last lane.
     */
    const bool is_vote = function == BALLOT || function == ANY || function == ALL;
    for (size_t i = 0; i < ALL_THREADS; i++) {
        const bool is_true[] = {true, false, scrambled(i) % 2 == 0, i % WARP == WARP - 1};
        in[i] = !is_vote || is_true[i / WARP] ? 2 * (int32_t)i + 2 : 0;
    }
    for (size_t k = 0; k < (function <= SHUFFLE_XOR ? 4 : 1); k++) {
        const int32_t distance = distances_and_widths[k][0];
        const int32_t width = distances_and_widths[k][1];
        launch(t, "warps", size,
               SHOAL_ARGUMENTS((int)function, distance, width, at(t, in), at(t, out)));
        for (size_t i = 0; i < ALL_THREADS; i++)
            REQUIRE_ELEMENT(t, out, i, result_of(function, (size_t)distance, (size_t)width, in, i));
    }
}

static void check(trial *t, warp_function function)
{
    check_in_block(t, function, BLOCKS(GRID));
}

DEFINE_CASE(shuffle, check, SHUFFLE)
DEFINE_CASE(shuffle_up, check, SHUFFLE_UP)
DEFINE_CASE(shuffle_down, check, SHUFFLE_DOWN)
DEFINE_CASE(shuffle_xor, check, SHUFFLE_XOR)
DEFINE_CASE(ballot, check, BALLOT)
DEFINE_CASE(any, check, ANY)
DEFINE_CASE(all, check, ALL)
DEFINE_CASE(syncwarp, check, SYNCWARP)
DEFINE_CASE(types, check, TYPES)
DEFINE_CASE(one_warp, check, ONE_WARP)

static void rows_of_a_block(trial *t)
{
    check_in_block(t, SHUFFLE, SHOAL_LAUNCH_SIZE(.grid = {GRID}, .block = {16, THREADS / 16}));
}

const trial_case warps_cases[] = {
    {"__shfl_sync", shuffle},
    {"__shfl_up_sync", shuffle_up},
    {"__shfl_down_sync", shuffle_down},
    {"__shfl_xor_sync", shuffle_xor},
    {"__ballot_sync", ballot},
    {"__any_sync", any},
    {"__all_sync", all},
    {"__syncwarp", syncwarp},
    {"float-and-64-bits", types},
    {"one-warp-of-two", one_warp},
    {"rows-of-a-block", rows_of_a_block},
    {NULL, NULL},
};
