#include "topics.h"

static void split(trial *t)
{
    static const uint64_t sizes[] = {10, 0, 1, 7, 64, 1000003, (UINT64_C(1) << 32) + 7, UINT64_MAX};
    uint64_t(*questions)[4] = new_array(t, THREADS, sizeof *questions);
    uint64_t *answers = new_array(t, 2 * THREADS, sizeof *answers);
    for (size_t i = 0; i < THREADS; i++) {
        questions[i][0] = sizes[i / 8];
        questions[i][1] = 4;
        questions[i][2] = i % 4;
        questions[i][3] = i % 8 < 4 ? 1 : 3;
    }
    launch(t, "split", BLOCKS(1), SHOAL_ARGUMENTS(at(t, questions), at(t, answers)));
    for (size_t i = 0; i < 4; i++)
        REQUIRE_ELEMENT(t, answers, 2 * i + 1, i < 2 ? 3 : 2);
    for (size_t i = 0; i < THREADS; i++) {
        const uint64_t *asked = questions[i];
        const shoal_range range = shoal_split(asked[0], asked[1], asked[2], asked[3]);
        REQUIRE_ELEMENT(t, answers, 2 * i, range.offset);
        REQUIRE_ELEMENT(t, answers, 2 * i + 1, range.length);
    }
}

static void visit_once(trial *t, const char *kernel, const shoal_launch_size *size, size_t n)
{
    uint32_t *visits = new_array(t, n + 1, sizeof *visits);
    launch(t, kernel, size, SHOAL_ARGUMENTS(at(t, visits), n));
    for (size_t i = 0; i <= n; i++)
        REQUIRE_ELEMENT(t, visits, i, i < n);
}

static void no_gap_or_overlap(trial *t)
{
    const shoal_launch_size *size = SHOAL_LAUNCH_SIZE(.grid = {128});
    visit_once(t, "visit_each", size, is_simulator(t) ? 10003 : 1000003);
    visit_once(t, "visit_each", size, 5);
    visit_once(t, "visit_each", size, 0);
}

static void block_stride_loop(trial *t)
{
    visit_once(t, "visit_each", BLOCKS(3), 1001);
    visit_once(t, "visit_each", SHOAL_LAUNCH_SIZE(.grid = {3}, .block = {3, 2, 2}), 1001);
}

static void items(trial *t)
{
    visit_once(t, "visit_items", SHOAL_LAUNCH_SIZE(.items = 5003), 5003);
    visit_once(t, "visit_items", SHOAL_LAUNCH_SIZE(.items = 129, .block = {THREADS}), 129);
}

/* More blocks than 16 bits can count. */
static void many_blocks(trial *t)
{
    const uint32_t blocks = is_simulator(t) ? 700 : 70000;
    visit_once(t, "visit_items", SHOAL_LAUNCH_SIZE(.grid = {blocks}, .block = {1}), blocks);
}

static shoal_status try_size(trial *t, const shoal_launch_size *size)
{
    return shoal_launch(t->queue, t->program, "visit_items", size,
                        SHOAL_ARGUMENTS(shoal_buffer_argument(NULL), 0));
}

static void wrong_sizes(trial *t)
{
    const shoal_device_info *info = shoal_device_describe(t->device);
    const uint32_t threads = info->max_block_threads + 1;
    const uint32_t bytes = (uint32_t)info->max_block_memory + 1;
    require_refusal(t, try_size(t, SHOAL_LAUNCH_SIZE(.grid = {1})), "block");
    require_refusal(t, try_size(t, SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {threads})), "thread");
    require_refusal(
        t, try_size(t, SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {THREADS}, .shared_bytes = bytes)),
        "block memory");
    visit_once(t, "visit_items", BLOCKS(1), THREADS);
}

static void wrong_arguments(trial *t)
{
    const shoal_argument visits = at(t, new_array(t, THREADS, sizeof(uint32_t)));
    const shoal_launch_size *size = BLOCKS(1);
    shoal_queue *queue = t->queue;
    const char *name = "visit_items";
    require_refusal(t, shoal_launch(queue, t->program, name, size, SHOAL_ARGUMENTS(visits)), name);
    require_refusal(t, shoal_launch(queue, t->program, name, size, SHOAL_ARGUMENTS(1, 1)),
                    "visits");
    require_refusal(t, shoal_launch(queue, t->program, name, size, SHOAL_ARGUMENTS(visits, -1)),
                    "-1");
    require_refusal(t, shoal_launch(queue, t->program, "no_such", size, SHOAL_ARGUMENTS(visits)),
                    "no_such");
    visit_once(t, name, size, THREADS);
}

const trial_case launches_cases[] = {
    {"split", split},
    {"no-gap-or-overlap", no_gap_or_overlap},
    {"block-stride-loop", block_stride_loop},
    {"items", items},
    {"many-blocks", many_blocks},
    {"wrong-sizes", wrong_sizes},
    {"wrong-arguments", wrong_arguments},
    {NULL, NULL},
};
