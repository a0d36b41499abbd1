/* Finding the keys of rows that have been parsed before, and may lie anywhere in the text. */
#include "parallel.h"
#include "table.h"

/* Rows are prefetched this many at once, so that the translations of their addresses overlap. With
 * many more, the processor drops some. */
enum { BURST_ROWS = 8 };

typedef struct key_search {
    const io_table *table;
    const io_column *column;
    size_t depth;
    io_cell pivot;
    const io_place *rows;
    size_t count;
    int64_t *keys;
    size_t parts;
} key_search;

static bool find_keys_in_part(void *context, size_t index, io_error *error)
{
    (void)error;
    const key_search *job = context;
    const io_column *column = job->column;
    const size_t end = io_part_start(job->count, job->parts, index + 1);
    const size_t start = io_part_start(job->count, job->parts, index);
    for (size_t i = start, fetched = start; i < end; i++) {
        if (fetched < i + BURST_ROWS) {
            for (; fetched < io_least(i + 2 * (size_t)BURST_ROWS, end); fetched++)
                io_prefetch_row(job->table, job->rows[fetched]);
        }
        const io_cell cell = io_column_cell(column, io_row_at(job->table, job->rows[i]));
        job->keys[i] = io_column_key(column, column->reading, &cell, job->depth, &job->pivot);
    }
    return true;
}

void io_table_find_keys(const io_table *table, const io_column *column, size_t depth,
                        const io_place *rows, size_t count, int64_t *keys, unsigned threads)
{
    key_search job = {table,
                      column,
                      depth,
                      .rows = rows,
                      .count = count,
                      .keys = keys,
                      .parts = io_count_parts(threads, count, IO_LEAST_PART_ROWS)};
    if (depth > 0 && column->reading == IO_BYTES) {
        /* As in quicksort, a pivot that follows no pattern keeps the depth logarithmic. */
        const uint64_t scrambled = (rows[0] + count + depth) * 0x9E3779B97F4A7C15U >> 24;
        job.pivot = io_column_cell(column, io_row_at(table, rows[scrambled % count]));
    }
    (void)io_run_parts(threads, job.parts, find_keys_in_part, &job, NULL);
}

void io_table_renew_keys(io_table *table)
{
    io_table_find_keys(table, table->columns, 0, table->rows, table->row_count, table->keys,
                       table->threads);
    table->has_deeper_keys = true;
}
