/* The order of the network's steps.
 *
 * The network is that of the next power of two, less the comparators that reach past the last word.
 * Since all of them point the same way, those would have moved nothing, and so there is no padding.
 *
 * One thread works depth first, so that a span goes through all its levels while it is in a cache,
 * whatever that cache's size. Spans too long for one thread are swept by all, a few columns each.
 */
#include "sort/bitonic/network.h"

#include "base/arithmetic.h"
#include "base/isa.h"
#include "pool/pool.h"

enum {
    SPANS_PER_THREAD = 4, /* evens out the threads' work */
    TASK_COLUMNS = 4096   /* few enough for a ragged sweep's levels to meet in the cache */
};

#define DECLARE_STEPS(isa)                                                                         \
    extern const shoal_bitonic_steps shoal_bitonic_32_##isa, shoal_bitonic_64_##isa
DECLARE_STEPS(scalar);
DECLARE_STEPS(avx2);
DECLARE_STEPS(avx512);
DECLARE_STEPS(neon);

const shoal_bitonic_steps *shoal_bitonic_steps_for(size_t word_bytes)
{
    const bool is_wide = word_bytes == sizeof(uint64_t);
    switch (shoal_chosen_isa()) {
#if defined(__x86_64__)
    case SHOAL_ISA_AVX2: return is_wide ? &shoal_bitonic_64_avx2 : &shoal_bitonic_32_avx2;
    case SHOAL_ISA_AVX512: return is_wide ? &shoal_bitonic_64_avx512 : &shoal_bitonic_32_avx512;
#elif defined(__aarch64__)
    case SHOAL_ISA_NEON: return is_wide ? &shoal_bitonic_64_neon : &shoal_bitonic_32_neon;
#endif
    default: return is_wide ? &shoal_bitonic_64_scalar : &shoal_bitonic_32_scalar;
    }
}

/* `size` positions, a power of two, of which the first `n` hold words. */
typedef struct span {
    const shoal_bitonic_steps *steps;
    char *words;
    size_t n;
    size_t size;
} span;

static void *word_at(const span *whole, size_t position)
{
    return whole->words + position * whole->steps->word_bytes;
}

/* Of the parts of this size, one that holds words. */
static span part_of(const span *whole, size_t size, size_t index)
{
    return (span){whole->steps, word_at(whole, index * size),
                  min_size(size, whole->n - index * size), size};
}

static bitonic_sweep first_sweep(const shoal_bitonic_steps *steps, size_t size, bool is_mirrored)
{
    const size_t tile = steps->tile_words;
    const size_t rows = size >= BITONIC_MOST_ROWS * tile ? BITONIC_MOST_ROWS
                        : size >= 4 * tile               ? 4
                                                         : 2;
    const size_t row_words = size >> (bit_width(rows) - 1);
    return (bitonic_sweep){rows, row_words, is_mirrored, 0, row_words};
}

/* A level at a time, so that each pair of rows can stop where the words do. */
static void sweep_ragged(const span *all, const bitonic_sweep *shape)
{
    const size_t half = shape->rows / 2, columns = shape->end_column - shape->first_column;
    const size_t later_column =
        shape->is_mirrored ? shape->row_words - shape->end_column : shape->first_column;
    for (size_t bit = half; bit > 0; bit /= 2) {
        const bool is_mirrored = shape->is_mirrored && bit == half;
        for (size_t row = 0; row < shape->rows; row++) {
            const size_t partner = row ^ (is_mirrored ? shape->rows - 1 : bit);
            const size_t high =
                partner * shape->row_words + (partner < half ? shape->first_column : later_column);
            if (partner < row || high >= all->n)
                continue;
            const size_t count = min_size(columns, all->n - high);
            const size_t low = row * shape->row_words +
                               (row < half ? shape->first_column : later_column) +
                               (is_mirrored ? columns - count : 0);
            all->steps->order_runs(word_at(all, low), word_at(all, high), count, is_mirrored);
        }
    }
}

static void sweep_span(const span *all, const bitonic_sweep *shape)
{
    if (all->n == all->size && all->size > all->steps->tile_words)
        all->steps->sweep(all->words, shape);
    else
        sweep_ragged(all, shape);
}

/* With `is_mirrored` the span's halves are sorted; without, it is bitonic. */
static void merge_span(const span *all, bool is_mirrored)
{
    const bitonic_sweep shape = first_sweep(all->steps, all->size, is_mirrored);
    sweep_span(all, &shape);
    size_t row = 0;
    if (shape.row_words == all->steps->tile_words) {
        row = all->n == all->size ? shape.rows : all->n / shape.row_words;
        all->steps->finish_tiles(all->words, row);
    }
    for (; shape.row_words > 1 && row * shape.row_words + 1 < all->n; row++) {
        const span part = part_of(all, shape.row_words, row);
        merge_span(&part, false);
    }
}

static void sort_span(const span *all)
{
    if (all->n < 2)
        return;
    if (all->n == all->size && all->size == all->steps->tile_words) {
        all->steps->sort_tile(all->words);
        return;
    }
    const span first = part_of(all, all->size / 2, 0);
    sort_span(&first);
    if (first.n < all->n) {
        const span second = part_of(all, first.size, 1);
        sort_span(&second);
        merge_span(all, true);
    }
}

/* One step on every span of one size, for threads to share. */
typedef struct shared_step {
    span all;
    size_t size;
    bitonic_sweep shape;
    size_t tasks_per_span;
} shared_step;

static void sort_task(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const shared_step *step = context;
    const span part = part_of(&step->all, step->size, index);
    sort_span(&part);
}

static void merge_task(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const shared_step *step = context;
    const span part = part_of(&step->all, step->size, index);
    merge_span(&part, false);
}

static void sweep_task(void *context, size_t index, unsigned worker)
{
    (void)worker;
    const shared_step *step = context;
    const span part = part_of(&step->all, step->size, index / step->tasks_per_span);
    bitonic_sweep shape = step->shape;
    shape.first_column = index % step->tasks_per_span * TASK_COLUMNS;
    shape.end_column = min_size(shape.first_column + TASK_COLUMNS, shape.row_words);
    sweep_span(&part, &shape);
}

static void merge_together(const span *all, size_t size, size_t alone_size, unsigned threads)
{
    shared_step step = {.all = *all, .size = size};
    for (; step.size > alone_size; step.size = step.shape.row_words) {
        step.shape = first_sweep(all->steps, step.size, step.size == size);
        step.tasks_per_span = divide_up(step.shape.row_words, TASK_COLUMNS);
        shoal_parallel_for(threads, divide_up(all->n, step.size) * step.tasks_per_span, sweep_task,
                           &step);
    }
    shoal_parallel_for(threads, divide_up(all->n, step.size), merge_task, &step);
}

static size_t power_of_two_above(size_t value)
{
    return (size_t)1 << bit_width(value);
}

void shoal_bitonic_network(const shoal_bitonic_steps *steps, void *words, size_t n,
                           unsigned threads)
{
    if (n < 2)
        return;
    const span all = {steps, words, n, power_of_two_above(n - 1)};
    if (threads == 1) {
        sort_span(&all);
        return;
    }
    const size_t alone_size =
        max_size(power_of_two_above(n / threads / SPANS_PER_THREAD) / 2, steps->tile_words);
    shoal_parallel_for(threads, divide_up(n, alone_size), sort_task,
                       &(shared_step){.all = all, .size = alone_size});
    for (size_t size = 2 * alone_size; size <= all.size; size *= 2)
        merge_together(&all, size, alone_size, threads);
}
