/* The library sorts the rows by their first keys. Each run of rows that tie is then sorted by its
 * next keys: deeper ones of the same column, or those of the next column. Runs are marked in the
 * rows' flags, so no keys are kept while they wait. */
#include "order.h"

#include <stdlib.h>

#include "memory.h"
#include "parallel.h"

enum {
    TIED = 1,   /* with the row before, and there is more to compare */
    DEEPER = 2, /* and that is in the same column */
    FLAGS = TIED | DEEPER,
    SHORT_RUN = 256,
    PREFETCH_ROWS = 24,
    SELECT_BELOW_ONE_IN = 8
};

/* Rows, and the keys that they are sorted by. */
typedef struct run {
    const io_table *table;
    io_place *rows;
    size_t count;
    size_t wanted; /* rows beyond this many need no order */
    size_t column;
    size_t depth;
    unsigned threads;
} run;

typedef struct arrangement {
    const io_place *rows;
    const int64_t *keys; /* NULL if ties need no marks */
    uint64_t *order;
    size_t count;
    bool has_next_column;
    size_t parts;
    const int64_t *keys_before; /* of the row before each part */
} arrangement;

static inline unsigned tie_flags(int64_t key, bool has_next_column)
{
    return io_key_goes_deeper(key) ? FLAGS : has_next_column * TIED;
}

static bool arrange_part(void *context, size_t part, io_error *error)
{
    (void)error;
    const arrangement job = *(const arrangement *)context;
    const size_t end = io_part_start(job.count, job.parts, part + 1);
    int64_t key_before = job.keys_before[part];
    for (size_t i = io_part_start(job.count, job.parts, part); i < end; i++) {
        const uint64_t soon = job.order[io_least(i + PREFETCH_ROWS, end - 1)];
        __builtin_prefetch(&job.rows[soon]);
        io_place place = job.rows[job.order[i]];
        if (job.keys != NULL) {
            __builtin_prefetch(&job.keys[soon]);
            const int64_t key = job.keys[job.order[i]];
            place |= key == key_before ? tie_flags(key, job.has_next_column) : 0;
            key_before = key;
        }
        job.order[i] = place;
    }
    return true;
}

/* Replaces each position in `order` by its row, with ties marked. */
static void arrange(const run *own, const int64_t *keys, uint64_t *order, size_t count)
{
    int64_t keys_before[IO_MOST_PARTS];
    arrangement job = {own->rows,
                       keys,
                       .count = count,
                       .has_next_column = own->column + 1 < own->table->column_count,
                       .parts = io_count_parts(own->threads, count, IO_LEAST_PART_ROWS),
                       .keys_before = keys_before};
    job.order = order;
    keys_before[0] = INT64_MIN; /* which is no key */
    for (size_t part = 1; part < job.parts; part++)
        keys_before[part] =
            keys != NULL ? keys[order[io_part_start(count, job.parts, part) - 1]] : 0;
    (void)io_run_parts(own->threads, job.parts, arrange_part, &job, NULL);
}

/* Directions and missing cells are in the keys already. */
static shoal_options options_for(const run *own)
{
    shoal_options options = own->table->layout.options->sort;
    options.flags = 0;
    options.threads = own->threads;
    return options;
}

static bool are_all_equal(const int64_t *keys, size_t count)
{
    return memcmp(keys, keys + 1, (count - 1) * sizeof *keys) == 0;
}

static bool sort_by_keys(const run *own, int64_t *keys, uint64_t *order, io_error *error)
{
    const io_table *table = own->table;
    const shoal_options options = options_for(own);
    io_table_find_keys(table, &table->columns[own->column], own->depth, own->rows, own->count, keys,
                       own->threads);
    if (are_all_equal(keys, own->count)) {
        const unsigned flags = tie_flags(*keys, own->column + 1 < table->column_count);
        for (size_t i = 1; i < own->count; i++)
            own->rows[i] |= flags;
        return true;
    }
    if (!io_succeeded(shoal_argsort(keys, own->count, SHOAL_I64, order, SHOAL_U64, &options),
                      table->layout.file, error))
        return false;
    arrange(own, keys, order, own->count);
    memcpy(own->rows, order, own->count * sizeof *order);
    return true;
}

/* Not inlined, so that the recursion doesn't carry its buffer. */
__attribute__((noinline)) static bool sort_run(const run *own, io_error *error)
{
    uint64_t nearby[2 * SHORT_RUN];
    if (own->count <= SHORT_RUN)
        return sort_by_keys(own, (int64_t *)nearby + SHORT_RUN, nearby, error);
    uint64_t *memory =
        io_resize(NULL, own->count, 2 * sizeof *memory, own->table->layout.file, error);
    const bool succeeded =
        memory != NULL && sort_by_keys(own, (int64_t *)memory + own->count, memory, error);
    free(memory);
    return succeeded;
}

static size_t end_of_tie(const run *outer, size_t position)
{
    while (position < outer->count && (outer->rows[position] & TIED) != 0)
        position++;
    return position;
}

static bool break_ties(const run *sorted, io_error *error);

static bool sort_tie(const run *outer, size_t start, size_t end, unsigned threads, io_error *error)
{
    const bool is_deeper = (outer->rows[start + 1] & DEEPER) != 0;
    const run tie = {outer->table,
                     outer->rows + start,
                     end - start,
                     outer->wanted - start,
                     outer->column + !is_deeper,
                     is_deeper ? outer->depth + 1 : 0,
                     threads};
    for (size_t i = 1; i < tie.count; i++)
        tie.rows[i] &= ~(io_place)FLAGS;
    return sort_run(&tie, error) && break_ties(&tie, error);
}

/* Sorts the ties from `start` up to `end` that have at most `most_rows` rows. */
static bool sort_ties(const run *sorted, size_t start, size_t end, size_t most_rows,
                      unsigned threads, io_error *error)
{
    const run own = {sorted->table, sorted->rows, end, .wanted = io_least(end, sorted->wanted)};
    size_t fetched = start + 1;
    while (start < own.wanted) {
        const size_t tie_end = end_of_tie(&own, start + 1);
        for (fetched = fetched > start ? fetched : start + 1;
             fetched < io_least(start + PREFETCH_ROWS, end); fetched++) {
            if ((own.rows[fetched] & TIED) != 0) {
                io_prefetch_row(own.table, own.rows[fetched - 1]);
                io_prefetch_row(own.table, own.rows[fetched]);
            }
        }
        if (tie_end - start > 1 && tie_end - start <= most_rows &&
            !sort_tie(sorted, start, tie_end, threads, error))
            return false;
        start = tie_end;
    }
    return true;
}

typedef struct shared_ties {
    const run *sorted;
    size_t most_rows;
    size_t *starts;
} shared_ties;

static bool sort_ties_in_part(void *context, size_t part, io_error *error)
{
    const shared_ties *job = context;
    return sort_ties(job->sorted, job->starts[part], job->starts[part + 1], job->most_rows, 1,
                     error);
}

/* Threads share out the short ties, and then work together on each long one. */
__attribute__((noinline)) static bool share_short_ties(const run *sorted, size_t parts,
                                                       io_error *error)
{
    size_t starts[IO_MOST_PARTS + 1] = {0};
    for (size_t part = 1; part <= parts; part++) {
        const size_t even = io_part_start(sorted->count, parts, part);
        starts[part] = even > starts[part - 1] ? end_of_tie(sorted, even) : starts[part - 1];
    }
    shared_ties job = {sorted, sorted->count / parts, starts};
    return io_run_parts(sorted->threads, parts, sort_ties_in_part, &job, error);
}

static bool break_ties(const run *sorted, io_error *error)
{
    const size_t parts = sorted->threads > 1
                             ? io_count_parts(sorted->threads, sorted->count, IO_LEAST_PART_ROWS)
                             : 1;
    if (parts > 1 && !share_short_ties(sorted, parts, error))
        return false;
    return sort_ties(sorted, 0, sorted->count, SIZE_MAX, parts > 1 ? sorted->threads : 1, error);
}

/* Finds the first rows, and with `may_tie` those that could yet displace the last of them. */
static shoal_status select_first(const run *all, bool may_tie, uint64_t *order, size_t *count)
{
    const int64_t *keys = all->table->keys;
    shoal_options options = options_for(all);
    *count = all->count;
    if (all->wanted >= all->count / SELECT_BELOW_ONE_IN) {
        if (all->table->spares != NULL)
            io_lend_scratch(&all->table->spares->scratch, true, all->count, SHOAL_I64, &options);
        return shoal_argsort(keys, all->count, SHOAL_I64, order, SHOAL_U64, &options);
    }
    *count = all->wanted;
    const shoal_status status =
        shoal_argsort_first(keys, all->count, SHOAL_I64, *count, order, SHOAL_U64, &options);
    if (status == SHOAL_OK && may_tie) {
        const uint64_t last = order[*count - 1];
        for (size_t i = last + 1; i < all->count; i++) {
            if (keys[i] == keys[last])
                order[(*count)++] = i;
        }
    }
    return status;
}

bool io_order_rows(io_table *table, size_t first, io_error *error)
{
    run all = {table, table->rows, table->row_count, io_least(first, table->row_count),
               .threads = table->threads};
    if (all.wanted == 0) {
        table->row_count = 0;
        return true;
    }
    const bool may_tie = table->has_deeper_keys || table->column_count > 1;
    io_spares unwanted = {.rows = NULL};
    io_spares *spares = table->spares != NULL ? table->spares : &unwanted;
    uint64_t *order = io_resize(spares->rows, all.count, sizeof *order, table->layout.file, error);
    if (order == NULL)
        return false;
    spares->rows = NULL;
    size_t count = 0;
    if (!io_succeeded(select_first(&all, may_tie, order, &count), table->layout.file, error)) {
        free(order);
        return false;
    }
    arrange(&all, may_tie ? table->keys : NULL, order, count);
    free(spares->keys);
    spares->rows = table->rows;
    spares->keys = table->keys;
    free(unwanted.keys);
    free(unwanted.rows);
    table->keys = NULL;
    table->rows = all.rows = order;
    table->row_count = all.wanted;
    all.count = count;
    return !may_tie || break_ties(&all, error);
}
