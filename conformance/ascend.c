#include "topics.h"

static void core_kernel(trial *t)
{
    enum { GRID = 8, LENGTH = 50 };
    int32_t *values = new_counting_array(t, GRID * LENGTH);
    uint32_t *totals = new_array(t, 2, sizeof *totals);
    launch(t, "ascend_core", SHOAL_LAUNCH_SIZE(.grid = {GRID}),
           SHOAL_ARGUMENTS(at(t, values), at(t, totals)));
    for (size_t i = 0; i < GRID * LENGTH; i++)
        REQUIRE_ELEMENT(t, values, i, -i);
    REQUIRE_ELEMENT(t, totals, 0, GRID);
    REQUIRE_ELEMENT(t, totals, 1, GRID * GRID);
}

static void thread_kernel(trial *t)
{
    static const uint32_t in_order[] = {0, 0, 1, 1, 2, 3};
    uint32_t *counter = new_array(t, 1, sizeof *counter);
    uint32_t *tickets = new_array(t, 6, sizeof *tickets);
    launch(t, "ascend_threads", SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {6}),
           SHOAL_ARGUMENTS(at(t, counter), at(t, tickets), 3));
    require_ok(t, shoal_sort(tickets, 6, SHOAL_U32, NULL));
    for (size_t i = 0; i < 6; i++)
        REQUIRE_ELEMENT(t, tickets, i, in_order[i]);
    REQUIRE_ELEMENT(t, counter, 0, 2);
}

const trial_case ascend_cases[] = {
    {"aicore", core_kernel},
    {"simt_vf", thread_kernel},
    {NULL, NULL},
};
