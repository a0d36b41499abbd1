/* The launches of the bitonic sort. kernels/words.cu says what its words are. */
#include "device_sort/run.h"

enum { TIE_ROWS = 3, TIE_RANGES_PER_CORE = 64, LEAST_TIE_RANGE = 64 };

typedef struct bitonic_plan {
    shoal_sort_recipe recipe;
    shoal_place words;
    size_t word_bytes;
    unsigned position_bits;
} bitonic_plan;

#define ORDER_OF(run)                                                                              \
    (run)->key_bytes, (run)->order.flip, (run)->order.infinity, (run)->order.nan_rank

static shoal_status launch(const shoal_sort_run *run, const bitonic_plan *plan, const char *kernel,
                           size_t words, const shoal_argument *arguments, size_t count)
{
    size_t blocks = divide_up(words, (size_t)1 << plan->recipe.tile_bits);
    return shoal_launch(
        run->queue, run->program, kernel,
        SHOAL_LAUNCH_SIZE(.grid = {(uint32_t)blocks}, .block = {plan->recipe.threads}), arguments,
        count);
}

static shoal_status queue_level(const shoal_sort_run *run, const bitonic_plan *plan, unsigned level)
{
    unsigned bits = level;
    for (; bits > plan->recipe.tile_bits; bits -= plan->recipe.strides)
        RETURN_IF_FAILED(launch(
            run, plan, "bitonic_round", round_up(run->n, (size_t)1 << bits),
            SHOAL_ARGUMENTS(at(plan->words), run->n, bits - plan->recipe.strides, bits == level)));
    return launch(run, plan, "bitonic_tiles", run->n,
                  SHOAL_ARGUMENTS(at(plan->words), run->n, bits));
}

static shoal_status sort_words(const shoal_sort_run *run, const bitonic_plan *plan)
{
    RETURN_IF_FAILED(
        shoal_launch_move(run, "encode", run->n,
                          SHOAL_ARGUMENTS(at(plan->words), plan->word_bytes, plan->position_bits,
                                          at(run->keys), run->n, ORDER_OF(run))));
    RETURN_IF_FAILED(
        launch(run, plan, "bitonic_tiles", run->n, SHOAL_ARGUMENTS(at(plan->words), run->n, 0)));
    for (unsigned done = plan->recipe.tile_bits; done < bit_width(run->n - 1); done++)
        RETURN_IF_FAILED(queue_level(run, plan, done + 1));
    return SHOAL_OK;
}

static shoal_status place_ties(const shoal_sort_run *run, const bitonic_plan *plan,
                               shoal_place ties, size_t ranges)
{
    enum { GPU_THREADS = 64 };
    uint32_t threads = run->device->kind == SHOAL_DEVICE_CPU
                           ? 1
                           : (uint32_t)min_size(GPU_THREADS, run->device->max_block_threads);
    const shoal_launch_size *by_range = SHOAL_LAUNCH_SIZE(.items = ranges, .block = {threads});
    RETURN_IF_FAILED(
        shoal_launch(run->queue, run->moves, "count_ties", by_range,
                     SHOAL_ARGUMENTS(at(ties), ranges, at(run->keys), run->n, ORDER_OF(run))));
    RETURN_IF_FAILED(shoal_launch_move(run, "scan_ties", 1, SHOAL_ARGUMENTS(at(ties), ranges)));
    return shoal_launch(run->queue, run->moves, "place_ties", by_range,
                        SHOAL_ARGUMENTS(at(plan->words), plan->word_bytes, at(ties), ranges,
                                        at(run->keys), run->n, ORDER_OF(run)));
}

static shoal_status sort_keys(shoal_sort_run *run, const bitonic_plan *plan)
{
    size_t ranges = min_size(divide_up(run->n, LEAST_TIE_RANGE),
                             (size_t)run->device->cores * TIE_RANGES_PER_CORE);
    shoal_place ties;
    RETURN_IF_FAILED(
        shoal_take_scratch(run, SCRATCH_TABLES, TIE_ROWS * (ranges + 1) * sizeof(uint64_t), &ties));
    RETURN_IF_FAILED(sort_words(run, plan));
    if (run->order.infinity != 0)
        RETURN_IF_FAILED(place_ties(run, plan, ties, ranges));
    return shoal_launch_move(run, "decode", run->n,
                             SHOAL_ARGUMENTS(at(run->keys), at(plan->words), plan->word_bytes,
                                             at(ties), ranges, run->n, ORDER_OF(run)));
}

static shoal_status argsort(const shoal_sort_run *run, const bitonic_plan *plan,
                            shoal_place indices, size_t index_bytes)
{
    RETURN_IF_FAILED(sort_words(run, plan));
    size_t half_bytes = min_size(plan->word_bytes, sizeof(uint64_t));
    shoal_place last_half = after(plan->words, plan->word_bytes - half_bytes);
    return shoal_launch_move(run, "extract", run->n,
                             SHOAL_ARGUMENTS(at(indices), index_bytes, at(last_half), half_bytes,
                                             plan->word_bytes / half_bytes, plan->position_bits,
                                             run->n));
}

static shoal_status sort_pairs(shoal_sort_run *run, const bitonic_plan *plan)
{
    size_t value_bytes = run->task->item_bytes;
    shoal_place positions;
    shoal_place copy;
    RETURN_IF_FAILED(
        shoal_take_scratch(run, SCRATCH_POSITIONS, run->n * run->position_bytes, &positions));
    RETURN_IF_FAILED(shoal_take_scratch(run, SCRATCH_COPY,
                                        run->n * max_size(run->key_bytes, value_bytes), &copy));
    RETURN_IF_FAILED(argsort(run, plan, positions, run->position_bytes));
    RETURN_IF_FAILED(
        shoal_permute_buffer(run, run->keys, run->key_bytes, positions, run->position_bytes, copy));
    return shoal_permute_buffer(run, run->items, value_bytes, positions, run->position_bytes, copy);
}

shoal_status shoal_run_bitonic(shoal_sort_run *run)
{
    bitonic_plan plan = {.word_bytes = sizeof(uint32_t),
                         .position_bits = run->task->item_bytes ? bit_width(run->n - 1) : 0};
    while (8 * plan.word_bytes < 8 * run->key_bytes + plan.position_bits)
        plan.word_bytes *= 2;
    while (!run->program) {
        plan.recipe = shoal_bitonic_recipe(&run->parameters, plan.word_bytes);
        RETURN_IF_FAILED(shoal_take_program(run, &plan.recipe));
    }
    RETURN_IF_FAILED(shoal_take_moves(run));
    RETURN_IF_FAILED(
        shoal_take_scratch(run, SCRATCH_SPARE_KEYS, run->n * plan.word_bytes, &plan.words));
    switch (run->task->operation) {
    case SHOAL_OPERATION_SORT: return sort_keys(run, &plan);
    case SHOAL_OPERATION_ARGSORT: return argsort(run, &plan, run->items, run->task->item_bytes);
    default: return sort_pairs(run, &plan);
    }
}
