/* Reading a table. Threads parse parts of the body at once. Inside quotes a line end is no row's
 * end, so where a part starts is a guess: if the part before it ends elsewhere, it is parsed again.
 */
#include "table.h"

#include <stdlib.h>

#include "memory.h"
#include "parallel.h"

enum {
    LEAST_PART_BYTES = 1 << 16,
    BYTES_A_ROW = 25,         /* beside the text, with the library's scratch */
    PREFETCH_BYTES = 1 << 10, /* processors don't look past a page's end by themselves */
    GUESS_BYTES = 1 << 16,    /* how far a guess at a part's start looks, */
    GUESS_LINES = 64,         /* how many lines it tries, */
    GUESS_ROWS = 4            /* and how many good rows convince it */
};

typedef struct part {
    io_span text; /* has the starts of its rows */
    size_t first_slot;
    size_t slots;
    size_t row_count;
    const char *end; /* of its last row; or the start of a faulty one */
    io_row_fault fault;
    size_t misfit_cells; /* if not 0, a row has this many, and shouldn't */
    bool has_deeper_keys;
    io_survey *surveys;
} part;

typedef struct parse {
    io_table *table;
    part parts[IO_MOST_PARTS];
    size_t part_count;
} parse;

/* Empty cells beyond the last column do no harm. Nor do absent ones, unless blanks separate the
 * cells: then nothing tells which is absent. */
static bool is_width_harmless(const io_layout *layout, const char *row, size_t cell_count)
{
    const io_dialect *dialect = &layout->dialect;
    if (layout->options->is_ragged)
        return true;
    if (cell_count < layout->column_count)
        return dialect->split == IO_SPLIT_AT_BYTE;
    io_cells cells = io_cells_of(dialect, (io_span){row, layout->body.end});
    for (io_span raw; io_next_cell(&cells, &raw);) {
        if (cells.row.cell_count > layout->column_count &&
            !io_is_empty(io_unwrap(raw, dialect->quote).text))
            return false;
    }
    return true;
}

static inline int64_t survey_cell(const io_column *column, io_survey *survey, const char *row,
                                  const io_span *raw)
{
    const io_cell cell = io_unwrap(*raw, column->layout->dialect.quote);
    int64_t key = 0;
    if (survey->short_point != '\0' &&
        io_short_number_key(cell.text.next, survey->short_point, &key) == cell.text.end)
        return column->sign * key;
    return io_survey_cell(column, survey, row, &cell);
}

/* The fast way for a list: a row that is a short number and a line end. Returns its end, or NULL.
 */
static inline const char *parse_bare_number(const char *row, char point, int64_t *key)
{
    const char *end = io_short_number_key(row, point, key);
    if (end == NULL)
        return NULL;
    end += *end == '\r';
    return *end == '\n' ? end + 1 : NULL;
}

/* Returns the row's end, or NULL after noting its fault. */
static inline const char *parse_row(const io_table *table, part *own, io_survey *surveys,
                                    const char *start, int64_t *key)
{
    const io_layout *layout = &table->layout;
    const io_column *columns = table->columns;
    const io_span text = {start, layout->body.end};
    io_span raw[IO_MOST_KEYS];
    const io_row row = table->column_count == 1
                           ? io_scan_row(&layout->dialect, text, columns->index, raw)
                           : io_scan_row_for(&layout->dialect, text, table->column_indices,
                                             table->column_count, raw);
    if (row.fault != IO_ROW_WHOLE || (row.cell_count != layout->column_count &&
                                      !is_width_harmless(layout, start, row.cell_count))) {
        own->fault = row.fault;
        own->misfit_cells = row.fault == IO_ROW_WHOLE ? row.cell_count : 0;
        return NULL;
    }
    *key = survey_cell(columns, surveys, start, &raw[0]);
    for (size_t i = 1; i < table->column_count; i++)
        (void)survey_cell(&columns[i], &surveys[i], start, &raw[i]);
    return row.end;
}

/* Before the table has memory for its rows, this only surveys them. */
static void parse_rows(const io_table *table, part *own)
{
    const io_layout *layout = &table->layout;
    const io_span body = layout->body;
    const bool is_list = layout->dialect.split == IO_SPLIT_NOWHERE && table->column_count == 1;
    const int64_t sign = table->columns->sign;
    io_survey surveys[IO_MOST_KEYS];
    surveys[0] = table->columns->survey;
    for (size_t i = 1; i < table->column_count; i++)
        surveys[i] = table->columns[i].survey;
    own->fault = IO_ROW_WHOLE;
    own->misfit_cells = 0;

    size_t slot = own->first_slot;
    int64_t all_keys = 0;
    const char *start = own->text.next;
    for (const char *end = NULL, *limit = own->text.end; start < limit; start = end) {
        int64_t key = 0;
        __builtin_prefetch(start + PREFETCH_BYTES);
        __builtin_prefetch(start + PREFETCH_BYTES + 64);
        if (is_list && surveys->short_point != '\0' &&
            (end = parse_bare_number(start, surveys->short_point, &key)) != NULL)
            key *= sign;
        else if ((end = io_skip_blank_row(&layout->dialect, (io_span){start, body.end})) != NULL)
            continue;
        else if ((end = parse_row(table, own, surveys, start, &key)) == NULL)
            break;
        if (table->rows != NULL) {
            table->rows[slot] = io_place_of((size_t)(start - body.next), (size_t)(end - start));
            table->keys[slot++] = key;
        }
        all_keys |= key;
    }
    own->end = start;
    own->row_count = slot - own->first_slot;
    own->has_deeper_keys = io_key_goes_deeper(all_keys);
    memcpy(own->surveys, surveys, table->column_count * sizeof *surveys);
}

static bool has_stray_quote(io_span raw, char quote)
{
    const io_cell cell = io_unwrap(raw, quote);
    return cell.quote == '\0' && !io_is_empty(cell.text) &&
           (*cell.text.next == quote || cell.text.end[-1] == quote);
}

static bool starts_good_rows(const io_layout *layout, io_span text)
{
    for (int rows = 0; rows < GUESS_ROWS && !io_is_empty(text); rows++) {
        io_cells cells = io_cells_of(&layout->dialect, text);
        for (io_span raw; io_next_cell(&cells, &raw);) {
            if (has_stray_quote(raw, layout->dialect.quote))
                return false;
        }
        if (cells.row.fault != IO_ROW_WHOLE || cells.row.cell_count != layout->column_count)
            return false;
        text.next = cells.row.end;
    }
    return true;
}

/* The start of a line after `position`, which is probably the start of a row. */
static const char *guess_row_start(const io_layout *layout, const char *position)
{
    const char *first = io_skip_line(&layout->dialect, (io_span){position, layout->body.end});
    io_span window = {first, first + io_least((size_t)(layout->body.end - first), GUESS_BYTES)};
    for (int lines = 0; lines < GUESS_LINES && !io_is_empty(window); lines++) {
        if (starts_good_rows(layout, window))
            return window.next;
        window.next = io_skip_line(&layout->dialect, window);
    }
    return first;
}

static size_t least_part_bytes(const io_layout *layout)
{
    return layout->options->least_part_bytes > 0 ? layout->options->least_part_bytes
                                                 : LEAST_PART_BYTES;
}

static void divide_body(parse *job)
{
    const io_layout *layout = &job->table->layout;
    const io_span body = layout->body;
    const char *start = body.next;
    for (size_t i = 0; i < job->part_count; i++) {
        const char *even_end = body.next + io_part_start(io_length(body), job->part_count, i + 1);
        const char *end = even_end > start ? guess_row_start(layout, even_end) : start;
        job->parts[i].text = (io_span){start, end};
        start = end;
    }
}

/* A part has no more rows than lines. */
static bool count_slots(void *context, size_t index, io_error *error)
{
    (void)error;
    parse *job = context;
    job->parts[index].slots =
        io_count_line_ends(&job->table->layout.dialect, job->parts[index].text);
    return true;
}

static bool parse_part(void *context, size_t index, io_error *error)
{
    (void)error;
    parse *job = context;
    parse_rows(job->table, &job->parts[index]);
    return true;
}

static bool check_part(const io_layout *layout, const part *own, io_error *error)
{
    if (own->fault == IO_ROW_WHOLE && own->misfit_cells == 0)
        return true;
    const io_excerpt row = io_excerpt_of_row(layout, own->end);
    io_bad_input(error, layout->file, "line %zu: '%s'", io_line_at(layout, own->end), row.text);
    if (own->fault != IO_ROW_WHOLE)
        io_append(error, ": %s", io_row_fault_text(own->fault));
    else
        io_append(
            error,
            " has %zu cell%s, but %s %zu; check --separator and --header, or give --ragged to "
            "count cells from the left anyway",
            own->misfit_cells, own->misfit_cells > 1 ? "s" : "",
            layout->names != NULL ? "the header has" : "most rows have", layout->column_count);
    return false;
}

/* Mends wrong guesses, and closes the gaps that blank rows and quoted line ends have left. */
static bool join_parts(parse *job, io_error *error)
{
    io_table *table = job->table;
    const char *start = table->layout.body.next;
    for (part *own = job->parts; own < job->parts + job->part_count; own++) {
        if (own->text.next != start) {
            own->text.next = start;
            parse_rows(table, own);
        }
        if (own->fault == IO_ROW_IN_QUOTES && table->may_end_in_quotes) {
            table->layout.body.end = own->end;
            job->part_count = (size_t)(own - job->parts) + 1;
        } else if (!check_part(&table->layout, own, error)) {
            return false;
        }
        if (own->first_slot != table->row_count) {
            memmove(table->rows + table->row_count, table->rows + own->first_slot,
                    own->row_count * sizeof *table->rows);
            memmove(table->keys + table->row_count, table->keys + own->first_slot,
                    own->row_count * sizeof *table->keys);
        }
        table->row_count += own->row_count;
        table->has_deeper_keys |= own->has_deeper_keys;
        start = own->end;
    }
    for (size_t i = 0; i < job->part_count; i++) {
        for (size_t column = 0; column < table->column_count; column++)
            io_survey_merge(&table->columns[column].survey, &job->parts[i].surveys[column]);
    }
    return true;
}

bool io_table_hold_rows(io_table *table, size_t count, io_error *error)
{
    io_place *rows = io_resize(table->rows, count, sizeof *rows, table->layout.file, error);
    if (rows == NULL)
        return false;
    table->rows = rows;
    int64_t *keys = io_resize(table->keys, count, sizeof *keys, table->layout.file, error);
    if (keys != NULL)
        table->keys = keys;
    return keys != NULL;
}

/* The first rows nearly always show how the column is to be read, so that keys are found once. */
static bool survey_first_rows(io_table *table, io_error *error)
{
    const io_span body = table->layout.body;
    io_survey surveys[IO_MOST_KEYS];
    part first = {.text = {body.next,
                           body.next + io_least(io_length(body), least_part_bytes(&table->layout))},
                  .surveys = surveys};
    parse_rows(table, &first);
    for (size_t i = 0; i < table->column_count; i++) {
        table->columns[i].survey = surveys[i];
        table->columns[i].reading = io_column_likely_reading(&table->columns[i]);
    }
    return check_part(&table->layout, &first, error);
}

/* With more than `most_rows` lines, this only notes that the table is too large. */
static bool parse_body(io_table *table, size_t most_rows, io_error *error)
{
    const io_layout *layout = &table->layout;
    table->row_count = 0;
    parse job = {table, .part_count = io_count_parts(table->threads, io_length(layout->body),
                                                     least_part_bytes(layout))};
    io_survey *surveys =
        io_resize(NULL, job.part_count * table->column_count, sizeof *surveys, layout->file, error);
    if (surveys == NULL)
        return false;
    divide_body(&job);
    (void)io_run_parts(table->threads, job.part_count, count_slots, &job, error);
    size_t slots = 0;
    for (size_t i = 0; i < job.part_count; i++) {
        job.parts[i].first_slot = slots;
        job.parts[i].surveys = surveys + i * table->column_count;
        slots += job.parts[i].slots;
    }
    table->is_too_large = slots > most_rows;
    const bool succeeded =
        table->is_too_large ||
        (io_table_hold_rows(table, slots, error) &&
         io_run_parts(table->threads, job.part_count, parse_part, &job, error) &&
         join_parts(&job, error) && io_table_hold_rows(table, table->row_count, error));
    free(surveys);
    return succeeded;
}

bool io_table_parse(io_table *table, io_error *error)
{
    return parse_body(table, SIZE_MAX, error);
}

static bool start_columns(io_table *table, io_error *error)
{
    const io_table_options *options = table->layout.options;
    table->column_count = options->key_count > 0 ? options->key_count : 1;
    for (size_t i = 0; i < table->column_count; i++) {
        if (!io_column_start(&table->layout, options->key_count > 0 ? &options->keys[i] : NULL,
                             &table->columns[i], error))
            return false;
        table->column_indices[i] = table->columns[i].index;
    }
    return true;
}

bool io_table_check_first_row(const io_table *table, bool *has_rows, io_error *error)
{
    const io_layout *layout = &table->layout;
    const io_span rest = io_skip_blank_rows(&layout->dialect, layout->body);
    *has_rows = !io_is_empty(rest);
    io_span raw;
    const part first = {.end = rest.next,
                        .fault = io_scan_row(&layout->dialect, rest, 0, &raw).fault};
    return !*has_rows || check_part(layout, &first, error);
}

/* A fault in the first row leaves no columns to be found, and is the better thing to report. */
bool io_table_start_columns(io_table *table, bool *has_rows, io_error *error)
{
    const io_layout *layout = &table->layout;
    if (!io_table_check_first_row(table, has_rows, error))
        return false;
    const bool has_names_to_find = layout->names != NULL && layout->options->key_count > 0;
    return (!*has_rows && !has_names_to_find) || start_columns(table, error);
}

static bool judge_columns(io_table *table, io_error *error)
{
    const io_reading presumed = table->columns->reading;
    for (size_t i = 0; i < table->column_count; i++) {
        if (!io_column_judge(&table->columns[i], &table->layout.notes, error))
            return false;
    }
    if (table->columns->reading != presumed)
        io_table_renew_keys(table);
    return true;
}

void io_table_start(io_table *table, const io_table_options *options)
{
    *table = (io_table){.threads = options->sort.threads > 0 ? options->sort.threads
                                                             : shoal_default_threads()};
}

bool io_table_read(io_input *input, const io_table_options *options, io_table *table,
                   io_error *error)
{
    io_table_start(table, options);
    const size_t budget = options->budget != NULL ? options->budget->bytes : SIZE_MAX;
    if (!io_text_read(input, options->encoding, budget, &table->text, error))
        return false;
    table->is_too_large = !input->has_ended || table->text.bytes.size >= budget;
    if (!table->is_too_large) {
        const size_t row_bytes = BYTES_A_ROW + io_algorithm_bytes(true, SHOAL_I64, &options->sort);
        const size_t most_rows = (budget - table->text.bytes.size) / row_bytes;
        bool has_rows = false;
        if (!io_find_layout(&table->text.bytes, input->name, options, &table->layout, error) ||
            !io_table_start_columns(table, &has_rows, error))
            return false;
        if (!has_rows)
            return true;
        if (!survey_first_rows(table, error) || !parse_body(table, most_rows, error))
            return false;
    }
    return table->is_too_large ? io_text_put_back(input, &table->text, options->budget, error)
                               : judge_columns(table, error);
}

void io_table_free(io_table *table)
{
    io_text_free(&table->text);
    free(table->layout.names);
    free(table->rows);
    free(table->keys);
    free(table->milestones);
}
