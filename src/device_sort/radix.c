/* The launches of the radix sort. It carries words as wide as its positions: the values or the
 * indices themselves if they are such words, and else positions, by which values are then moved. */
#include "device_sort/run.h"

enum {
    HEADER_BYTES = 256,     /* of the tables, for the word that says which digits vary */
    LEAST_BLOCK_KEYS = 8192 /* fewer don't pay for a block's own counters */
};

typedef struct radix_plan {
    shoal_sort_recipe recipe;
    shoal_place keys, spare_keys;
    shoal_place words, spare_words; /* without buffers for keys alone */
    shoal_place varying;
    shoal_place counts;  /* a row for each digit, or for Onesweep each pass */
    shoal_place sums;    /* the digits' totals, or for Onesweep their starts in each pass */
    shoal_place reports; /* Onesweep's */
    size_t report_bytes;
    size_t blocks, tiles;
} radix_plan;

#define ORDER_OF(run) (run)->order.flip, (run)->order.infinity, (run)->order.nan_rank

static shoal_status launch(const shoal_sort_run *run, const char *kernel, size_t blocks,
                           uint32_t threads, const shoal_argument *arguments, size_t count)
{
    return shoal_launch(run->queue, run->program, kernel,
                        SHOAL_LAUNCH_SIZE(.grid = {(uint32_t)blocks}, .block = {threads}),
                        arguments, count);
}

static shoal_status clear(const shoal_sort_run *run, shoal_place place, size_t bytes)
{
    return shoal_buffer_fill(run->queue, place.buffer, place.offset, 0, bytes);
}

static shoal_status queue_portable(const shoal_sort_run *run, const radix_plan *plan)
{
    uint32_t threads = plan->recipe.threads;
    shoal_argument keys = at(plan->keys);
    shoal_argument spare_keys = at(plan->spare_keys);
    shoal_argument counts = at(plan->counts);
    shoal_argument varying = at(plan->varying);
    RETURN_IF_FAILED(clear(run, plan->varying, HEADER_BYTES));
    RETURN_IF_FAILED(launch(run, "radix_survey", plan->blocks, threads,
                            SHOAL_ARGUMENTS(keys, varying, run->n, ORDER_OF(run))));
    for (size_t pass = 0; pass < run->key_bytes; pass++) {
        RETURN_IF_FAILED(launch(
            run, "radix_count", plan->blocks, threads,
            SHOAL_ARGUMENTS(keys, spare_keys, counts, varying, run->n, pass, ORDER_OF(run))));
        RETURN_IF_FAILED(launch(run, "radix_scan", SHOAL_DIGITS, threads,
                                SHOAL_ARGUMENTS(counts, at(plan->sums), plan->blocks)));
        RETURN_IF_FAILED(
            launch(run, "radix_scatter", plan->blocks, threads,
                   SHOAL_ARGUMENTS(keys, spare_keys, at(plan->words), at(plan->spare_words),
                                   plan->words.buffer != NULL, counts, at(plan->sums), varying,
                                   run->n, pass, ORDER_OF(run))));
    }
    return SHOAL_OK;
}

static shoal_status queue_onesweep(const shoal_sort_run *run, const radix_plan *plan)
{
    uint32_t threads = plan->recipe.threads;
    shoal_argument keys = at(plan->keys);
    shoal_argument starts = at(plan->sums);
    shoal_argument varying = at(plan->varying);
    RETURN_IF_FAILED(clear(run, plan->varying, plan->sums.offset - plan->varying.offset));
    RETURN_IF_FAILED(launch(run, "onesweep_count", plan->blocks, threads,
                            SHOAL_ARGUMENTS(keys, at(plan->counts), run->n, ORDER_OF(run))));
    RETURN_IF_FAILED(launch(run, "onesweep_plan", run->key_bytes, SHOAL_DIGITS,
                            SHOAL_ARGUMENTS(at(plan->counts), starts, varying, run->n)));
    for (size_t pass = 0; pass < run->key_bytes; pass++) {
        RETURN_IF_FAILED(clear(run, plan->reports, plan->report_bytes));
        RETURN_IF_FAILED(launch(run, "onesweep_pass", plan->tiles, threads,
                                SHOAL_ARGUMENTS(keys, at(plan->spare_keys), at(plan->words),
                                                at(plan->spare_words), starts, at(plan->reports),
                                                varying, run->n, pass, ORDER_OF(run))));
    }
    return SHOAL_OK;
}

static shoal_status queue_passes(const shoal_sort_run *run, const radix_plan *plan)
{
    RETURN_IF_FAILED(plan->recipe.source == SHOAL_SOURCE_ONESWEEP ? queue_onesweep(run, plan)
                                                                  : queue_portable(run, plan));
    return launch(run, "radix_return", plan->blocks, plan->recipe.threads,
                  SHOAL_ARGUMENTS(at(plan->keys), at(plan->spare_keys), at(plan->words),
                                  at(plan->spare_words), plan->words.buffer != NULL,
                                  at(plan->varying), run->n));
}

static shoal_status take_tables(shoal_sort_run *run, radix_plan *plan)
{
    size_t tile = (size_t)plan->recipe.threads * plan->recipe.keys;
    size_t most = run->device->cores * (size_t)run->parameters.values[SHOAL_RADIX_BLOCKS];
    plan->tiles = divide_up(run->n, tile);
    /* A block's counters have 32 bits. */
    plan->blocks = max_size(min_size(divide_up(run->n, max_size(tile, LEAST_BLOCK_KEYS)), most),
                            divide_up(run->n, SHOAL_MOST_NARROW_KEYS));

    bool is_onesweep = plan->recipe.source == SHOAL_SOURCE_ONESWEEP;
    size_t row = (size_t)SHOAL_DIGITS * plan->recipe.position_bytes;
    size_t count_bytes = row * (is_onesweep ? run->key_bytes : plan->blocks);
    size_t sum_bytes = row * (is_onesweep ? run->key_bytes : 1);
    plan->report_bytes = is_onesweep ? row * (plan->tiles + 1) : 0;
    RETURN_IF_FAILED(shoal_take_scratch(run, SCRATCH_TABLES,
                                        HEADER_BYTES + count_bytes + sum_bytes + plan->report_bytes,
                                        &plan->varying));
    plan->counts = after(plan->varying, HEADER_BYTES);
    plan->sums = after(plan->counts, count_bytes);
    plan->reports = after(plan->sums, sum_bytes);
    return SHOAL_OK;
}

static shoal_status prepare(shoal_sort_run *run, size_t word_bytes, radix_plan *plan)
{
    do {
        plan->recipe =
            shoal_radix_recipe(run->device, run->parameters, class_of(run->task), word_bytes);
        RETURN_IF_FAILED(shoal_take_program(run, &plan->recipe));
    } while (!run->program);
    RETURN_IF_FAILED(take_tables(run, plan));
    if (run->task->item_bytes)
        RETURN_IF_FAILED(
            shoal_take_scratch(run, SCRATCH_SPARE_ITEMS, run->n * word_bytes, &plan->spare_words));
    return shoal_take_scratch(run, SCRATCH_SPARE_KEYS, run->n * run->key_bytes, &plan->spare_keys);
}

shoal_status shoal_run_radix(shoal_sort_run *run)
{
    size_t n = run->n;
    size_t item_bytes = run->task->item_bytes;
    bool is_argsort = run->task->operation == SHOAL_OPERATION_ARGSORT;
    bool carries_items =
        item_bytes >= run->position_bytes && shoal_unit_of(run->items, item_bytes) == item_bytes;
    size_t word_bytes = carries_items ? item_bytes : run->position_bytes;
    radix_plan plan = {.keys = run->keys, .words = run->items};
    RETURN_IF_FAILED(prepare(run, word_bytes, &plan));
    if (item_bytes == 0 || (carries_items && !is_argsort))
        return queue_passes(run, &plan);

    shoal_place copy;
    RETURN_IF_FAILED(shoal_take_moves(run));
    RETURN_IF_FAILED(shoal_take_scratch(run, SCRATCH_COPY,
                                        n * (is_argsort ? run->key_bytes : item_bytes), &copy));
    if (!carries_items)
        RETURN_IF_FAILED(shoal_take_scratch(run, SCRATCH_POSITIONS, n * word_bytes, &plan.words));
    if (is_argsort) {
        plan.keys = copy;
        RETURN_IF_FAILED(shoal_launch_move(
            run, "extract", n,
            SHOAL_ARGUMENTS(at(copy), run->key_bytes, at(run->keys), run->key_bytes, 1, 64, n)));
    }
    RETURN_IF_FAILED(
        shoal_launch_move(run, "number", n, SHOAL_ARGUMENTS(at(plan.words), word_bytes, n)));
    RETURN_IF_FAILED(queue_passes(run, &plan));
    if (!is_argsort)
        return shoal_permute_buffer(run, run->items, item_bytes, plan.words, word_bytes, copy);
    if (carries_items)
        return SHOAL_OK;
    return shoal_launch_move(
        run, "extract", n,
        SHOAL_ARGUMENTS(at(run->items), item_bytes, at(plan.words), word_bytes, 1, 64, n));
}
