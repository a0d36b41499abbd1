/* Rows are argsorted by their first chunk, then each run of ties by its next, and so on. A run that
 * holds most of its parent's rows is taken up by a loop rather than a call, so the depth of calls
 * is at most log2(n) however long the keys are. */
#include "sort/records/rows.h"

#include <string.h>

#include "base/types.h"
#include "sort/records/chunk.h"
#include "sort/records/column.h"
#include "sort/records/permute.h"
#include "sort/records/ranges.h"
#include "sort/records/two_keys.h"
#include "sort/sort.h"

enum { FEW_ROWS = 4, SHORT_RUN = 16, PARTS_EACH = 8 };

/* Each array has an entry for each position in the order. */
typedef struct table {
    const shoal_row_keys *keys;
    stored_u64 *order;
    uint64_t *chunk_room;
    uint8_t *tied; /* 1 where a row's latest chunk was its predecessor's too */
    const shoal_sort_limits *limits;
} table;

typedef struct span {
    size_t first, end;
} span;

/* The threads that work on one run, and their memory. */
typedef struct workers {
    unsigned threads;
    shoal_arena scratch;
} workers;

static inline size_t length_of(span run)
{
    return run.end - run.first;
}

static inline bool is_start(key_cursor cursor)
{
    return cursor.column == 0 && cursor.offset == 0;
}

static inline bool is_last_chunk(const table *all, chunk_end end)
{
    return end.next.column == all->keys->count;
}

static bool row_belongs_after(const shoal_row_keys *keys, key_cursor at, size_t a, size_t b)
{
    for (; at.column < keys->count; at = (key_cursor){at.column + 1, 0}) {
        shoal_column column = column_at(keys, at.column);
        int verdict = compare_keys(&column, order_of_column(&column), a, b, at.offset);
        if (verdict != 0)
            return verdict > 0;
    }
    return false;
}

/* Settles a few rows by all their remaining keys, without the cost of reading chunks. */
NEVER_INLINE void sort_few_rows(const table *all, span run, key_cursor cursor)
{
    stored_u64 *rows = all->order + run.first;
    for (size_t i = 1; i < length_of(run); i++)
        for (size_t at = i; at > 0 && row_belongs_after(all->keys, cursor, rows[at - 1], rows[at]);
             at--)
            swap_keys(rows, at - 1, at, sizeof *rows);
}

static void insert_rows(const table *all, span run, const row_chunks *chunks)
{
    uint64_t ranks[SHORT_RUN];
    stored_u64 *rows = all->order + run.first;
    const size_t n = length_of(run);
    for (size_t i = 0; i < n; i++) {
        uint64_t row = rows[i];
        uint64_t rank = load_rank(chunks->keys, i, chunks->key_bytes, chunks->order);
        size_t at = i;
        while (at > 0 && rank < ranks[at - 1]) {
            rows[at] = rows[at - 1];
            ranks[at] = ranks[at - 1];
            at--;
        }
        rows[at] = row;
        ranks[at] = rank;
    }
    for (size_t i = 1; i < n; i++)
        all->tied[run.first + i] = ranks[i] == ranks[i - 1];
}

typedef struct marking {
    const row_chunks *chunks;
    const stored_u64 *sorted;
    uint8_t *tied;
} marking;

static void mark_ties(void *context, size_t first, size_t end)
{
    const marking own = *(const marking *)context;
    const row_chunks chunks = *own.chunks;
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the need function leaves it room */
    uint64_t previous = load_rank(chunks.keys, own.sorted[first], chunks.key_bytes, chunks.order);
    for (size_t i = first + 1; i <= end; i++) {
        prefetch_past(chunks.keys, own.sorted[min_size(i + GATHER_AHEAD, end)] * chunks.key_bytes);
        uint64_t rank = load_rank(chunks.keys, own.sorted[i], chunks.key_bytes, chunks.order);
        own.tied[i] = rank == previous;
        previous = rank;
    }
}

/* Orders a run by one chunk, and marks the ties within it if another chunk follows. */
NEVER_INLINE chunk_end sort_by_chunk(const table *all, span run, key_cursor cursor, workers crew)
{
    size_t n = length_of(run);
    stored_u64 *rows = all->order + run.first;
    bool is_first = is_start(cursor);
    row_list list = {is_first ? NULL : rows, n, cursor};
    row_chunks chunks =
        shoal_read_chunks(all->keys, list, all->chunk_room + run.first, crew.threads);
    if (n <= SHORT_RUN) {
        insert_rows(all, run, &chunks);
        return chunks.end;
    }
    shoal_sort_job job = {chunks.order, chunks.key_bytes, crew.threads, all->limits};
    stored_u64 *sorted = is_first ? rows : arena_take(&crew.scratch, n * sizeof *sorted);
    shoal_cpu_argsort(chunks.keys, n, sorted, sizeof *sorted, &job, crew.scratch);
    if (!is_last_chunk(all, chunks.end))
        for_ranges(crew.threads, n - 1, mark_ties,
                   &(marking){&chunks, sorted, all->tied + run.first});
    if (!is_first)
        shoal_permute(sorted, n, rows, sizeof *rows, crew.threads, NO_SCRATCH);
    return chunks.end;
}

static bool try_two_keys(const table *all, size_t n, workers crew)
{
    const shoal_sort_job job = word_job(all->limits, crew.threads);
    return shoal_try_order_by_two_keys(all->keys, n, all->order, all->tied, &job, crew.scratch);
}

/* The first position in [first, end) with this mark, or `end`. */
static size_t find_mark(const table *all, size_t first, size_t end, uint8_t mark)
{
    if (first < end && all->tied[first] == mark)
        return first;
    const uint8_t *found = first < end ? memchr(all->tied + first, mark, end - first) : NULL;
    return found ? (size_t)(found - all->tied) : end;
}

static void sort_run(const table *all, span run, key_cursor cursor, workers crew);

static void sort_tie(const table *all, span tie, chunk_end end, workers crew)
{
    sort_run(all, tie, shoal_cursor_after(all->keys, end, all->order[tie.first]), crew);
}

/* Sorts the ties among whole runs, but for one of more than `most` rows, which it returns. */
static span sort_ties_alone(const table *all, span runs, chunk_end end, size_t most,
                            shoal_arena scratch)
{
    span longest = {0, 0};
    for (span tie = {0, runs.first};;) {
        size_t second = find_mark(all, tie.end + 1, runs.end, 1);
        if (second == runs.end)
            return longest;
        tie = (span){second - 1, find_mark(all, second + 1, runs.end, 0)};
        if (length_of(tie) > most)
            longest = tie;
        else
            sort_tie(all, tie, end, (workers){1, scratch});
    }
}

/* The longest tie that is left to one thread. It is longer than a part, so only the last tie that
 * starts in a part can be longer still. */
static size_t longest_alone(size_t n, unsigned threads, const shoal_sort_limits *limits)
{
    return max_size(n / (2 * (size_t)threads), 2 * limits->thread_keys);
}

typedef struct sharing {
    const table *all;
    span run;
    chunk_end end;
    workers crew;
    size_t most_alone;
    size_t part_count;
    span *parts; /* the whole runs that start in each; afterwards the one left for all threads */
} sharing;

static void find_first_run(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const sharing *task = context;
    shoal_range range = shoal_split(length_of(task->run), task->part_count, part, 1);
    size_t first = task->run.first + range.offset;
    size_t end = first + range.length;
    task->parts[part] = (span){part == 0 ? first : find_mark(task->all, first, end, 0), end};
}

static void sort_ties_in_part(void *context, size_t part, unsigned worker)
{
    const sharing *task = context;
    task->parts[part] =
        sort_ties_alone(task->all, task->parts[part], task->end, task->most_alone,
                        arena_share(task->crew.scratch, task->crew.threads, worker));
}

/* Sorts the ties in a run, but for one that holds most of its rows, which it returns. */
static span sort_ties_together(const table *all, span run, chunk_end end, workers crew)
{
    size_t count = (size_t)crew.threads * PARTS_EACH;
    span *parts = arena_take(&crew.scratch, count * sizeof *parts);
    sharing task = {
        all,   run,  end, crew, longest_alone(length_of(run), crew.threads, all->limits),
        count, parts};
    shoal_parallel_for(crew.threads, count, find_first_run, &task);
    for (size_t part = count, next_start = run.end; part-- > 0;) {
        size_t start = length_of(parts[part]) > 0 ? parts[part].first : next_start;
        parts[part] = (span){start, next_start};
        next_start = start;
    }
    shoal_parallel_for(crew.threads, count, sort_ties_in_part, &task);

    span longest = {0, 0};
    for (size_t part = 0; part < count; part++)
        if (length_of(parts[part]) > length_of(run) / 2)
            longest = parts[part];
        else if (length_of(parts[part]) > 0)
            sort_tie(all, parts[part], end, crew);
    return longest;
}

static void sort_run(const table *all, span run, key_cursor cursor, workers crew)
{
    while (cursor.column < all->keys->count) {
        if (length_of(run) <= FEW_ROWS) {
            sort_few_rows(all, run, cursor);
            return;
        }
        if (crew.threads > 1)
            crew.threads = shoal_job_threads(
                &(shoal_sort_job){.threads = crew.threads, .limits = all->limits}, length_of(run));
        chunk_end end = is_start(cursor) && try_two_keys(all, length_of(run), crew)
                            ? (chunk_end){.next.column = 2}
                            : sort_by_chunk(all, run, cursor, crew);
        if (is_last_chunk(all, end))
            return;
        run = crew.threads > 1 ? sort_ties_together(all, run, end, crew)
                               : sort_ties_alone(all, run, end, length_of(run) / 2, crew.scratch);
        if (length_of(run) == 0)
            return;
        cursor = shoal_cursor_after(all->keys, end, all->order[run.first]);
    }
}

/* For sort_by_chunk, with chunks of any width. */
static size_t run_bytes(size_t n, unsigned threads, const shoal_sort_limits *limits)
{
    size_t most = 0;
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        shoal_sort_job job = {shoal_order_of(type, 0), shoal_types[type].size, threads, limits};
        most = max_size(most, shoal_argsort_need((shoal_shape){n, sizeof(uint64_t), 0}, &job));
    }
    return arena_bytes(n * sizeof(uint64_t)) + most;
}

size_t shoal_order_rows_need(shoal_shape shape, const shoal_sort_job *job)
{
    size_t n = shape.n;
    size_t for_table = arena_bytes(n * sizeof(uint64_t)) + arena_bytes(n);
    if (n <= SHORT_RUN)
        return for_table;
    size_t for_runs = run_bytes(n, job->threads, job->limits);
    if (job->threads == 1)
        return for_table + for_runs;
    /* Fewer threads take longer ties each, so every count has to be tried. */
    for (unsigned threads = 2; threads <= job->threads; threads++) {
        size_t alone = min_size(n, longest_alone(n, threads, job->limits));
        for_runs = max_size(for_runs, threads * run_bytes(alone, 1, job->limits));
    }
    size_t for_parts = arena_bytes((size_t)job->threads * PARTS_EACH * sizeof(span));
    return for_table + for_runs + bit_width(n) * for_parts;
}

void shoal_order_rows(const shoal_row_keys *keys, size_t n, stored_u64 *order,
                      const shoal_sort_job *job, shoal_arena scratch)
{
    table all = {.keys = keys, .order = order, .limits = job->limits};
    all.chunk_room = arena_take(&scratch, n * sizeof *all.chunk_room);
    all.tied = arena_take(&scratch, n);
    if (!all.tied)
        __builtin_unreachable(); /* the need allows for it */
    if (n <= SHORT_RUN)
        shoal_identity_order(order, n, 1);
    sort_run(&all, (span){0, n}, (key_cursor){0, 0}, (workers){shoal_job_threads(job, n), scratch});
}
