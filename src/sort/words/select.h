/* Selection by gathering the keys near each wanted position, in input order, and sorting those
 * alone. For a few positions, a sample brackets each (Floyd and Rivest), and one pass gathers the
 * keys between. For many, one pass counts the keys of each cell, and a second gathers the cells
 * that hold a position. */
#ifndef SHOAL_SORT_WORDS_SELECT_H
#define SHOAL_SORT_WORDS_SELECT_H

#include "pool/pool.h"
#include "sort/selection.h"
#include "sort/sort.h"
#include "sort/words/plan.h"

enum {
    FEWEST_BRACKETED_KEYS = 1024,
    MOST_BRACKETS = 5,
    SELECT_BUCKET_KEYS = 1024,
    FEWEST_STEPS_PER_POSITION = 10, /* with fewer, sorting everything is as quick */
    STEPS_PER_POSITION = 32,
    MOST_SELECT_STEPS = 5 << 15, /* their tables fit in the scratch of a sort */
    KEYS_PER_STEP = 24           /* on each thread, so that summing the counts is no serial pass */
};

typedef struct finding {
    size_t gathered;
    size_t below;     /* the bracket */
    uint32_t *counts; /* by cell */
} finding;

typedef struct gathering {
    const stored_word *keys;
    size_t n;
    const shoal_sort_job *job;
    unsigned threads;
    finding *parts;
    word *gathered; /* each part has room for all its keys and a vector more */
    shoal_arena scratch;

    codec map;
    bounds bracket;
    const classifier *by;
    const bool *is_wanted; /* by cell; NULL while counting */
} gathering;

static inline shoal_range keys_of_part(const gathering *task, size_t part)
{
    return shoal_split(task->n, task->threads, part, LANES);
}

static inline word *gathered_by_part(const gathering *task, size_t part)
{
    return task->gathered + keys_of_part(task, part).offset + part * LANES;
}

/* Closes the gaps between the parts' keys, and returns their number. */
static size_t join_gathered(const gathering *task)
{
    size_t total = task->parts[0].gathered;
    for (unsigned part = 1; part < task->threads; total += task->parts[part++].gathered)
        memmove(task->gathered + total, gathered_by_part(task, part),
                task->parts[part].gathered * sizeof(word));
    return total;
}

ALWAYS_INLINE void gather_bracket(const gathering *task, size_t part, bool is_float)
{
    const codec map = task->map;
    const bounds bracket = task->bracket;
    const shoal_range range = keys_of_part(task, part);
    const stored_word *keys = task->keys + range.offset;
    word *gathered = gathered_by_part(task, part);
    size_t below = 0, length = 0, i = 0;
    /* In batches for the same reason as scatter_batch_to_slots. */
    enum { ROWS = 4, STEP = ROWS * LANES };
    for (; i + STEP <= range.length; i += STEP) {
        vec v[ROWS];
        unsigned inside[ROWS];
        UNROLLED
        for (size_t row = 0; row < ROWS; row++) {
            if (row * LANES % LINE_WORDS == 0)
                prefetch_past(keys + i + row * LANES, SCAN_AHEAD_BYTES);
            vec code = vec_encode(map, vec_load(keys + i + row * LANES), is_float);
            unsigned lower = vec_top_bits(vec_greater(vec_splat(bracket.low), code));
            unsigned higher = vec_top_bits(vec_greater(code, vec_splat(bracket.high)));
            below += count_lanes(lower);
            inside[row] = ALL_LANES ^ (lower | higher);
            v[row] = vec_partition(vec_load(keys + i + row * LANES), lower | higher);
        }
        UNROLLED
        for (size_t row = 0; row < ROWS; length += count_lanes(inside[row++]))
            vec_store(gathered + length, v[row]);
    }
    for (; i < range.length; i++) {
        word code = encode(map, gathered[length] = keys[i]);
        below += code < bracket.low;
        length += code >= bracket.low && code <= bracket.high;
    }
    task->parts[part].below = below;
    task->parts[part].gathered = length;
}

static void gather_bracket_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const gathering *task = context;
    if (task->map.infinity)
        gather_bracket(task, part, true);
    else
        gather_bracket(task, part, false);
}

/* About n^(2/3), which balances sorting the sample against sorting the bracket. */
static inline size_t bracket_samples(size_t n)
{
    return clamp_size((size_t)1 << bit_width(n) * 2 / 3 >> 1, LARGE_SAMPLE, 1 << 16);
}

static bounds bracket_around(const gathering *task, const word *sorted, size_t position)
{
    size_t count = bracket_samples(task->n);
    size_t middle = sample_position(position, task->n, count);
    size_t margin = sample_margin(middle, count);
    return (bounds){middle < margin ? 0 : first_equal_code(task->map, sorted[middle - margin]),
                    middle + margin >= count ? WORD_MAX
                                             : last_equal_code(task->map, sorted[middle + margin])};
}

/* Selects again among the gathered keys, in the room that they left, or else sorts them. */
static void select_gathered(const gathering *task, size_t count, const shoal_selection *wanted)
{
    shoal_arena room = {(char *)(task->gathered + count), (task->n - count) * sizeof(word)};
    shoal_sort_job job = *task->job;
    job.threads = shoal_job_threads(&job, count);
    if (count > task->n / 4 || shoal_select_need((shoal_shape){.n = count}, &job) > room.bytes_left)
        shoal_cpu_sort(task->gathered, count, &job, task->scratch);
    shoal_cpu_select(task->gathered, count, wanted, &job, room);
}

/* False if a bracket misses. */
static bool try_brackets(gathering *task, const shoal_selection *wanted)
{
    size_t samples = bracket_samples(task->n);
    word *sample = arena_take(&task->scratch, samples * sizeof(word));
    draw_sample(task->keys, task->n, sample, samples, 1);
    shoal_cpu_sort(sample, samples, task->job, task->scratch);

    unsigned open = (1U << wanted->count) - 1;
    while (open) {
        unsigned next = (unsigned)__builtin_ctz(open);
        task->bracket = bracket_around(task, sample, wanted_position(wanted, next));
        shoal_parallel_for(task->threads, task->threads, gather_bracket_part, task);
        size_t gathered = join_gathered(task);
        size_t below = 0;
        for (unsigned part = 0; part < task->threads; part++)
            below += task->parts[part].below;
        if (wanted_position(wanted, next) - below >= gathered)
            return false;
        size_t positions[MOST_BRACKETS], numbers[MOST_BRACKETS], count = 0;
        word selected[MOST_BRACKETS];
        for (size_t i = next; i < wanted->count; i++) {
            positions[count] = wanted_position(wanted, numbers[count] = i) - below;
            count += positions[count] < gathered;
        }
        select_gathered(task, gathered, &(shoal_selection){positions, count, selected});
        for (size_t i = 0; i < count; i++) {
            store_key(wanted->selected, numbers[i], sizeof(word), selected[i]);
            open &= ~(1U << numbers[i]);
        }
    }
    return true;
}

/* Counts the keys of each cell, or once some are wanted, gathers theirs. Returns the new length.
 * In batches for the same reason as scatter_batch_to_slots. */
ALWAYS_INLINE size_t visit_batch(const bool *is_wanted, const word *cells, const stored_word *keys,
                                 size_t count, uint32_t *counts, word *gathered, size_t length)
{
    size_t found[SLOT_BATCH];
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        found[i] = is_wanted ? is_wanted[cells[i]] : cells[i];
        SETTLE(found[i]);
    }
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        if (is_wanted) {
            gathered[length] = keys[i];
            length += found[i];
        } else {
            counts[found[i]]++;
        }
    }
    return length;
}

static void visit_cells(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const gathering *task = context;
    const bool *is_wanted = task->is_wanted;
    const shoal_range range = keys_of_part(task, part);
    uint32_t *counts = task->parts[part].counts;
    word *gathered = gathered_by_part(task, part);
    if (!is_wanted)
        memset(counts, 0, count_cells(task->by) * sizeof *counts);
    size_t length = 0;
    for (size_t done = 0; done < range.length; done += CLASSIFY_CHUNK) {
        const stored_word *keys = task->keys + range.offset + done;
        const size_t count = min_size(range.length - done, CLASSIFY_CHUNK);
        word cells[CLASSIFY_CHUNK];
        for (size_t i = 0; i < CLASSIFY_CHUNK; i += LINE_WORDS)
            prefetch_past(keys + i, SCAN_AHEAD_BYTES);
        find_cells(task->by, keys, count, cells);
        size_t i = 0;
        for (; i + SLOT_BATCH <= count; i += SLOT_BATCH)
            length =
                visit_batch(is_wanted, cells + i, keys + i, SLOT_BATCH, counts, gathered, length);
        for (; i < count; i++)
            length = visit_batch(is_wanted, cells + i, keys + i, 1, counts, gathered, length);
    }
    task->parts[part].gathered = length;
}

/* A power of two, or 0. */
static inline size_t select_buckets(size_t n)
{
    size_t wanted = min_size(n / SELECT_BUCKET_KEYS, MOST_BUCKETS);
    return wanted < FEWEST_BUCKETS ? 0 : (size_t)1 << (bit_width(wanted) - 1);
}

/* False for keys that cells can't tell apart, or that a sort would just count. */
static bool try_choosing_cells(const gathering *task, size_t positions, classifier *by)
{
    shoal_arena scratch = task->scratch;
    const size_t buckets = select_buckets(task->n);
    const size_t most_steps = min_size(task->n / KEYS_PER_STEP / task->threads, MOST_SELECT_STEPS);
    if (buckets == 0 || positions > most_steps / FEWEST_STEPS_PER_POSITION)
        return false;
    planner space = create_planner(buckets, &scratch);
    take_sample(&space, task->keys, task->n, task->map, buckets);
    plan chosen = empty_plan(&space, task->map);
    /* The cell of a much repeated key is gathered however fine it is. */
    if (has_few_values(space.sorted, PREVIEW_SAMPLES) ||
        (has_repeats(space.sorted, PREVIEW_SAMPLES) &&
         positions > most_steps / STEPS_PER_POSITION) ||
        !plan_by_cells(&chosen, &space, task->job->order.nan_rank == 0))
        return false;
    *by = chosen.by;
    const size_t steps = max_size(positions * STEPS_PER_POSITION, count_steps(by));
    by->shift = bit_width((by->range.high - by->range.low) / min_size(steps, most_steps));
    return true;
}

/* Sets where each place's keys end. False if there is no room, or a count has wrapped round. */
static bool try_counting_cells(const gathering *task, size_t *ends, shoal_arena scratch)
{
    const classifier by = *task->by;
    const size_t cells = count_cells(&by);
    for (unsigned part = 0; part < task->threads; part++)
        if (!(task->parts[part].counts = arena_take(&scratch, cells * sizeof(uint32_t))))
            return false;
    shoal_parallel_for(task->threads, task->threads, visit_cells, (void *)task);
    uint32_t *counts = task->parts[0].counts;
    for (unsigned part = 1; part < task->threads; part++)
        for (size_t cell = 0; cell < cells; cell++)
            counts[cell] += task->parts[part].counts[cell];
    const bool nan_first = task->job->order.nan_rank == 0;
    memset(ends, 0, cells * sizeof *ends);
    for (size_t cell = 0; cell < cells; cell++)
        ends[place_of_cell(&by, nan_first, cell)] += counts[cell];
    size_t end = 0;
    for (size_t place = 0; place < cells; place++)
        ends[place] = end += ends[place];
    return end == task->n;
}

/* Where a wanted key is: first within its cell's place, and then among the gathered keys. */
typedef struct whereabouts {
    size_t place, offset;
} whereabouts;

/* Gathers the cells that hold a position, unless there is no room. */
static bool try_gathering_cells(gathering task, const shoal_selection *wanted, whereabouts *found)
{
    const classifier by = *task.by;
    const size_t cells = count_cells(&by);
    size_t *ends = arena_take(&task.scratch, cells * sizeof *ends);
    bool *has_position = arena_take(&task.scratch, cells);
    bool *is_wanted = arena_take(&task.scratch, cells);
    if (!ends || !is_wanted || !try_counting_cells(&task, ends, task.scratch))
        return false;
    memset(has_position, false, cells);
    for (size_t i = 0; i < wanted->count; i++) {
        const size_t position = wanted_position(wanted, i);
        const size_t place = range_holding(ends, cells, position);
        found[i] = (whereabouts){place, position - (place ? ends[place - 1] : 0)};
        has_position[place] = true;
    }
    size_t *gathered_before = ends;
    for (size_t place = 0, start = 0, gathered = 0; place < cells; place++) {
        const size_t end = ends[place];
        gathered_before[place] = gathered;
        gathered += has_position[place] * (end - start);
        start = end;
    }
    for (size_t i = 0; i < wanted->count; i++)
        found[i].offset += gathered_before[found[i].place];
    const bool nan_first = task.job->order.nan_rank == 0;
    for (size_t cell = 0; cell < cells; cell++)
        is_wanted[cell] = has_position[place_of_cell(&by, nan_first, cell)];
    task.is_wanted = is_wanted;
    shoal_parallel_for(task.threads, task.threads, visit_cells, &task);
    return true;
}

static bool try_cells(gathering task, const shoal_selection *wanted)
{
    classifier by;
    if (!try_choosing_cells(&task, wanted->count, &by))
        return false;
    task.by = &by;
    whereabouts *found = arena_take(&task.scratch, wanted->count * sizeof *found);
    if (!found || !try_gathering_cells(task, wanted, found))
        return false;
    shoal_cpu_sort(task.gathered, join_gathered(&task), task.job, task.scratch);
    for (size_t i = 0; i < wanted->count; i++)
        store_key(wanted->selected, i, sizeof(word), task.gathered[found[i].offset]);
    return true;
}

static size_t select_need(shoal_shape shape, const shoal_sort_job *job)
{
    return arena_bytes(job->threads * (sizeof(finding) + sizeof(vec))) +
           max_size(arena_bytes(bracket_samples(shape.n) * sizeof(word)),
                    planner_bytes(select_buckets(shape.n)));
}

static bool try_select(const void *keys, size_t n, const shoal_selection *wanted,
                       const shoal_sort_job *job, shoal_arena scratch)
{
    if (n < FEWEST_BRACKETED_KEYS)
        return false;
    gathering task = {.keys = keys, .n = n, .job = job, .map = make_codec(&job->order)};
    task.threads = shoal_job_threads(job, n / SCAN_SPEEDUP);
    task.parts = arena_take(&scratch, task.threads * sizeof(finding));
    task.gathered = arena_take(&scratch, (n + task.threads * LANES) * sizeof(word));
    task.scratch = scratch;
    if (wanted->count <= MOST_BRACKETS)
        return try_brackets(&task, wanted);
    return try_cells(task, wanted);
}

#endif
