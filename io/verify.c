/* Comparing neighbouring rows: to check a table, and to prove that a sorted one would be the same
 * under every reading of its columns. */
#include "label.h"
#include "order.h"
#include "parallel.h"

enum { PREFETCH_ROWS = 16 };

typedef enum question {
    IS_SORTED,           /* by the readings in use */
    IS_BEYOND_DOUBT,     /* also by the rivals that would be an error */
    IS_BEYOND_MILD_DOUBT /* and by those that earn a note */
} question;

/* Neighbours that are out of order, and the rival reading that puts them so. */
typedef struct finding {
    const char *pair[2];
    const io_column *column;
    io_reading rival;
} finding;

typedef struct search {
    const io_table *table;
    question asked;
    size_t parts;
    finding findings[IO_MOST_PARTS];
} search;

/* The library defines the order of keys. With valid arguments it can't fail. */
static bool is_descent(const int64_t keys[2])
{
    size_t length = 2;
    (void)shoal_sorted_until(keys, 2, SHOAL_I64, &length, SHOAL_OPTIONS(.threads = 1));
    return length < 2;
}

/* Sets the first keys in which two cells differ, and tells whether there are any. */
static bool find_difference(const io_column *column, io_reading reading, const io_cell cells[2],
                            int64_t keys[2])
{
    for (size_t depth = 0;; depth++) {
        for (size_t i = 0; i < 2; i++)
            keys[i] = io_column_key(column, reading, &cells[i], depth, &cells[0]);
        if (keys[0] != keys[1] || !io_key_goes_deeper(keys[0]))
            return keys[0] != keys[1];
    }
}

static unsigned readings_for(const io_column *column, question asked)
{
    const bool has_rivals =
        asked >= (column->is_doubt_mild ? IS_BEYOND_MILD_DOUBT : IS_BEYOND_DOUBT);
    return 1U << column->reading | (has_rivals ? column->rivals : 0);
}

/* A later column matters if any reading of the earlier ones makes the rows tie. */
static bool is_out_of_order(const io_table *table, question asked, finding *found)
{
    found->column = NULL;
    for (const io_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        const io_cell cells[2] = {io_column_cell(column, found->pair[0]),
                                  io_column_cell(column, found->pair[1])};
        unsigned tying = 0;
        for (unsigned left = readings_for(column, asked); left != 0; left &= left - 1) {
            const io_reading reading = (io_reading)__builtin_ctz(left);
            int64_t keys[2];
            if (!find_difference(column, reading, cells, keys)) {
                tying |= 1U << reading;
            } else if (is_descent(keys)) {
                if (found->column == NULL)
                    *found = (finding){{found->pair[0], found->pair[1]}, column, reading};
                return true;
            }
        }
        if (tying == 0)
            return false;
        if (found->column == NULL && (tying & 1U << column->reading) == 0)
            *found = (finding){
                {found->pair[0], found->pair[1]}, column, (io_reading)__builtin_ctz(tying)};
    }
    return table->layout.label_bytes > 0
               ? io_label_line(found->pair[0]) > io_label_line(found->pair[1])
               : found->pair[0] > found->pair[1];
}

bool io_table_row_precedes(const io_table *table, io_span left, io_span right)
{
    for (const io_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        const io_cell cells[2] = {io_column_cell_in(column, right),
                                  io_column_cell_in(column, left)};
        int64_t keys[2];
        if (find_difference(column, column->reading, cells, keys))
            return is_descent(keys);
    }
    return false;
}

static bool search_part(void *context, size_t part, io_error *error)
{
    (void)error;
    search *job = context;
    const io_table *table = job->table;
    const int64_t *keys = table->keys;
    const size_t end = io_part_start(table->row_count - 1, job->parts, part + 1);
    size_t i = io_part_start(table->row_count - 1, job->parts, part);
    /* While the first keys are at hand, only ties and the first descent need a closer look. */
    size_t ascending = 0;
    if (keys != NULL)
        (void)shoal_sorted_until(keys + i, end + 1 - i, SHOAL_I64, &ascending,
                                 SHOAL_OPTIONS(.threads = 1));
    for (const size_t descent = i + ascending; i < end; i++) {
        if (keys != NULL && i + 1 < descent &&
            (keys[i] != keys[i + 1] || (table->column_count == 1 && !io_key_goes_deeper(keys[i]))))
            continue;
        if (i + PREFETCH_ROWS < end)
            io_prefetch_row(table, table->rows[i + PREFETCH_ROWS]);
        finding found = {
            .pair = {io_row_at(table, table->rows[i]), io_row_at(table, table->rows[i + 1])}};
        if (is_out_of_order(table, job->asked, &found)) {
            job->findings[part] = found;
            break;
        }
    }
    return true;
}

/* The first finding; its pair is NULL if there is none. */
static finding find_disorder(const io_table *table, question asked)
{
    search job = {table, asked,
                  .parts = io_count_parts(table->threads, table->row_count, IO_LEAST_PART_ROWS)};
    if (table->row_count > 1)
        (void)io_run_parts(table->threads, job.parts, search_part, &job, NULL);
    size_t part = 0;
    while (part + 1 < job.parts && job.findings[part].pair[0] == NULL)
        part++;
    return job.findings[part];
}

static bool has_rivals(const io_table *table, bool are_mild)
{
    for (size_t i = 0; i < table->column_count; i++) {
        if (table->columns[i].rivals != 0 && table->columns[i].is_doubt_mild == are_mild)
            return true;
    }
    return false;
}

bool io_table_is_in_doubt(const io_table *table)
{
    return has_rivals(table, false) || has_rivals(table, true);
}

bool io_table_describe_doubt(const io_table *table, bool is_mild, io_error *message)
{
    if (!has_rivals(table, is_mild))
        return false;
    const finding found = find_disorder(table, is_mild ? IS_BEYOND_MILD_DOUBT : IS_BEYOND_DOUBT);
    const io_column *column = found.column;
    if (column == NULL)
        return false;
    const io_cell first = io_column_cell(column, found.pair[0]);
    const bool is_first_alike = io_column_key(column, column->reading, &first, 0, NULL) ==
                                io_column_key(column, found.rival, &first, 0, NULL);
    io_column_describe_doubt(column, found.pair[is_first_alike], found.rival, message);
    return true;
}

bool io_table_sort(io_table *table, size_t first, io_error *error)
{
    if (!io_order_rows(table, io_table_is_in_doubt(table) ? SIZE_MAX : first, error))
        return false;
    *error = (io_error){.is_system = false};
    if (io_table_describe_doubt(table, false, error))
        return false;
    (void)io_table_describe_doubt(table, true, &table->layout.notes);
    table->row_count = io_least(table->row_count, first);
    return true;
}

bool io_table_describe_descent(const io_table *table, io_error *message)
{
    const io_layout *layout = &table->layout;
    const finding found = find_disorder(table, IS_SORTED);
    if (found.pair[0] == NULL)
        return false;
    const io_excerpt earlier = io_excerpt_of_row(layout, found.pair[0]);
    const io_excerpt later = io_excerpt_of_row(layout, found.pair[1]);
    io_bad_input(message, layout->file, "line %zu: not sorted: '%s' belongs before '%s'",
                 io_line_at(layout, found.pair[1]), later.text, earlier.text);
    return true;
}
