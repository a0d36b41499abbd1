#include "topics.h"

typedef struct copy_plan {
    uint32_t count;
    uint32_t in_at;
    uint32_t tile_at;
    uint32_t out_at;
} copy_plan;

static void copy_elements_of(trial *t, size_t size, const char *kernel)
{
    enum { ROOM = 160, GRID = 48 };
    static const uint32_t counts[] = {0, 1, 2, 3, 15, 16, 17, 63, 64, 65, 128, 143};
    const size_t room = ROOM * size;
    copy_plan *plans = new_array(t, GRID, sizeof *plans);
    uint8_t *in = new_array(t, GRID, room);
    uint8_t *out = new_array(t, GRID, room);
    uint8_t *seen = new_array(t, GRID, room);
    for (size_t i = 0; i < GRID * room; i++)
        in[i] = (uint8_t)(scrambled(i) | 1);
    /* The first round of counts is aligned throughout, and the second misaligned alike. */
    for (uint32_t i = 0; i < GRID; i++) {
        const uint32_t round = i / 12;
        plans[i] = (copy_plan){counts[i % 12], round, round, round};
        if (round > 1)
            plans[i] = (copy_plan){counts[i % 12], i % 17, i % 7, i % 11};
    }
    launch(t, kernel, BLOCKS(GRID),
           SHOAL_ARGUMENTS(at(t, plans), at(t, in), at(t, out), at(t, seen)));
    for (size_t i = 0; i < GRID * room; i++) {
        const copy_plan plan = plans[i / room];
        const uint8_t *source = in + i / room * room + plan.in_at * size;
        const size_t in_tile = i % room - plan.tile_at * size;
        const size_t in_out = i % room - plan.out_at * size;
        REQUIRE_ELEMENT(t, seen, i, in_tile < plan.count * size ? source[in_tile] : 0);
        REQUIRE_ELEMENT(t, out, i, in_out < plan.count * size ? source[in_out] : 0);
    }
}

static void bytes(trial *t)
{
    copy_elements_of(t, 1, "copy_1");
}

static void structs(trial *t)
{
    copy_elements_of(t, 6, "copy_6");
}

static void words(trial *t)
{
    copy_elements_of(t, 8, "copy_8");
}

static void stream_through(trial *t, const shoal_launch_size *size, size_t n)
{
    enum { TILE = 256 };
    const int32_t *in = new_counting_array(t, n + 1);
    int32_t *out = new_array(t, n + 1, sizeof *out);
    launch(t, "stream", size, SHOAL_ARGUMENTS(at(t, in), at(t, out), n));
    for (size_t i = 0; i < n; i++) {
        const size_t start = i - i % TILE;
        const size_t end = start + TILE < n ? start + TILE : n;
        REQUIRE_ELEMENT(t, out, i, 3 * (end - 1 - i % TILE));
    }
    REQUIRE_ELEMENT(t, out, n, 0);
}

static void double_buffered(trial *t)
{
    stream_through(t, BLOCKS(2), 2 * 8192);
    stream_through(t, BLOCKS(7), 1003);
    stream_through(t, SHOAL_LAUNCH_SIZE(.grid = {2}), 2001);
}

const trial_case tiles_cases[] = {
    {"bytes", bytes}, {"structs", structs}, {"words", words}, {"double-buffered", double_buffered},
    {NULL, NULL},
};
