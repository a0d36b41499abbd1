#include <string.h>

#include "topics.h"

static void three_dimensions(trial *t)
{
    enum { BLOCK = 4 * 3 * 2, GRID = 2 * 5 * 3, FACTS = 13 };
    uint32_t *out = new_array(t, GRID * BLOCK * FACTS, sizeof *out);
    launch(t, "positions", SHOAL_LAUNCH_SIZE(.grid = {2, 5, 3}, .block = {4, 3, 2}),
           SHOAL_ARGUMENTS(at(t, out)));
    for (size_t i = 0; i < GRID * BLOCK; i++) {
        const size_t thread = i % BLOCK;
        const size_t block = i / BLOCK;
        const size_t facts[FACTS] = {thread % 4,
                                     thread / 4 % 3,
                                     thread / 12,
                                     block % 2,
                                     block / 2 % 5,
                                     block / 10,
                                     4,
                                     3,
                                     2,
                                     2,
                                     5,
                                     3,
                                     32};
        for (size_t j = 0; j < FACTS; j++)
            REQUIRE_ELEMENT(t, out, i * FACTS + j, facts[j]);
    }
}

static void shadowed_positions(trial *t)
{
    uint32_t *out = new_array(t, 2 * THREADS, sizeof *out);
    launch(t, "shadowed", BLOCKS(2), SHOAL_ARGUMENTS(at(t, out)));
    for (size_t i = 0; i < 2 * THREADS; i++)
        REQUIRE_ELEMENT(t, out, i, 54321 + 100000 * (i % THREADS));
}

static void sum_blocks_of(trial *t, uint32_t threads)
{
    enum { GRID = 5 };
    int32_t *values = new_counting_array(t, GRID * threads);
    launch(t, "block_sums", SHOAL_LAUNCH_SIZE(.grid = {GRID}, .block = {threads}),
           SHOAL_ARGUMENTS(at(t, values)));
    for (size_t i = 0; i < GRID * threads; i++)
        REQUIRE_ELEMENT(t, values, i,
                        (i - i % threads) * threads + threads * (threads - 1) / 2 + i);
}

static void barriers(trial *t)
{
    sum_blocks_of(t, 1);
    sum_blocks_of(t, 37);
}

static void large_block(trial *t)
{
    const uint32_t most = shoal_device_describe(t->device)->max_block_threads;
    sum_blocks_of(t, most < 1024 ? most : 1024);
}

static void dynamic_memory(trial *t)
{
    enum { GRID = 3, MOST = 2001 };
    int64_t *out = new_array(t, GRID * MOST, sizeof *out);
    for (uint32_t count = 1; count <= MOST; count += 1000) {
        launch(t, "dynamic_memory",
               SHOAL_LAUNCH_SIZE(.grid = {GRID}, .block = {THREADS},
                                 .shared_bytes = count * (uint32_t)sizeof *out),
               SHOAL_ARGUMENTS(at(t, out), count));
        for (size_t i = 0; i < GRID * count; i++)
            REQUIRE_ELEMENT(t, out, i, (i / count << 32) + (count - 1 - i % count) + 100);
    }
}

static void early_return(trial *t)
{
    int32_t *out = new_array(t, 5 * THREADS, sizeof *out);
    launch(t, "early_return", BLOCKS(5), SHOAL_ARGUMENTS(at(t, out)));
    for (size_t i = 0; i < 5 * THREADS; i++) {
        const bool has_returned = i / THREADS % 2 == 0 || i % THREADS % 3 == 0;
        REQUIRE_ELEMENT(t, out, i, has_returned ? 0 : THREADS - i % THREADS);
    }
}

/* A block that saw a fresh flag with a stale sum would read the zero left here. */
static void fences(trial *t)
{
    enum { SPAN = 1024, SPANS = 4096, ROUNDS = 200, WORDS = 3 * SPANS + 1 };
    if (is_simulator(t))
        skip(t, "Oclgrind takes a hand-off through a fence for a race");
    shoal_buffer *ones = new_buffer(t, SPANS * SPAN, SHOAL_MEMORY_DEVICE, NULL);
    require_ok(t, shoal_buffer_fill(t->queue, ones, 0, 1, SPANS * SPAN));
    uint32_t *sums = new_array(t, WORDS, sizeof *sums);
    for (int round = 0; round < ROUNDS; round++) {
        memset(sums, 0, WORDS * sizeof *sums);
        launch(t, "look_back", SHOAL_LAUNCH_SIZE(.grid = {SPANS}),
               SHOAL_ARGUMENTS(ones, at(t, sums + 3 * SPANS), at(t, sums + 2 * SPANS),
                               at(t, sums + SPANS), at(t, sums)));
        for (size_t i = 0; i < SPANS; i++)
            REQUIRE_ELEMENT(t, sums, i, (i + 1) * SPAN);
    }
}

const trial_case blocks_cases[] = {
    {"three-dimensions", three_dimensions},
    {"shadowed-positions", shadowed_positions},
    {"barriers", barriers},
    {"large-block", large_block},
    {"dynamic-memory", dynamic_memory},
    {"early-return", early_return},
    {"fences", fences},
    {NULL, NULL},
};
