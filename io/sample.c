#include "sample.h"

enum {
    ENOUGH_BYTES = 1 << 18,
    LEAST_ROWS = 4,
    FIRST_YEAR = 1800,
    LAST_YEAR = 2200,
    YEAR_DIGITS = 4
};

/* A small number is a position, and finding it in a cell would say nothing. */
static uint64_t keys_that_are_names(const io_table_options *options)
{
    uint64_t keys = 0;
    for (size_t i = 0; i < options->key_count; i++) {
        const size_t number = io_number_in_key(&options->keys[i]);
        keys |= (uint64_t)(number == 0 && !io_is_word(options->keys[i].name, "0")) << i;
    }
    return keys;
}

/* Returns -1 for anything but a short whole number. */
static int small_integer_in(io_span text)
{
    const io_span digits = io_take_digits(&text);
    if (!io_is_empty(text) || io_is_empty(digits) || io_length(digits) > YEAR_DIGITS)
        return -1;
    int value = 0;
    for (const char *digit = digits.next; digit < digits.end; digit++)
        value = 10 * value + (*digit - '0');
    return value;
}

typedef struct counting {
    int last;
    size_t steps;
    bool is_broken;
} counting;

static void follow_counting(counting *count, const io_sample_row *row, io_span text, size_t column)
{
    const int number = small_integer_in(text);
    const bool is_year = number >= FIRST_YEAR && number <= LAST_YEAR && number > count->last;
    const bool is_column_number = row->has_empty_start && number == (int)column - 1;
    count->is_broken |= !is_year && !is_column_number;
    count->steps++;
    count->last = number;
}

static io_row describe_row(const io_table_options *options, const io_dialect *dialect, io_span text,
                           io_sample_row *row)
{
    const uint64_t named_keys = keys_that_are_names(options);
    uint64_t unfound_keys = named_keys;
    counting count = {.last = -1};
    *row = (io_sample_row){.cell_count = 0};
    io_cells cells = io_cells_of(dialect, text);
    for (io_span raw; io_next_cell(&cells, &raw);) {
        const io_span cell = io_unwrap(raw, dialect->quote).text;
        const size_t column = cells.row.cell_count - 1;
        row->filled_count += !io_is_empty(cell);
        row->has_empty_start |= column == 0 && io_is_empty(cell);
        for (uint64_t keys = unfound_keys; keys != 0; keys &= keys - 1) {
            const int key = __builtin_ctzll(keys);
            if (io_key_names(&options->keys[key], cell, options->encoding == IO_LATIN1))
                unfound_keys &= ~((uint64_t)1 << key);
        }
        if (column >= IO_SAMPLE_COLUMNS || io_is_missing(cell, options->missing_words))
            continue;
        const io_fits fits = io_try_readings(cell, IO_VALUE_READINGS);
        if (fits.readings != 0 || fits.is_too_long) {
            row->values |= (uint64_t)1 << column;
            follow_counting(&count, row, cell, column);
        } else {
            row->words |= (uint64_t)1 << column;
        }
    }
    row->text = (io_span){text.next, cells.row.end};
    row->cell_count = cells.row.fault == IO_ROW_WHOLE ? cells.row.cell_count : 0;
    row->has_keys = named_keys != 0 && unfound_keys == 0;
    row->lacks_keys = unfound_keys != 0;
    row->counts_up = count.steps >= 2 && !count.is_broken;
    return cells.row;
}

const char *io_skip_rule(const io_dialect *dialect, io_span text)
{
    size_t strokes = 0;
    for (; !io_is_empty(text) && !io_is_line_end(dialect, *text.next); text.next++) {
        const bool is_stroke = *text.next == '-' || *text.next == '=';
        if (!is_stroke && !io_is_blank(*text.next) && *text.next != '+' && *text.next != '|' &&
            *text.next != ':')
            return NULL;
        if (strokes < 3)
            strokes = is_stroke ? strokes + 1 : 0;
    }
    return strokes == 3 && !io_is_empty(text) ? io_after_line_end(text) : NULL;
}

/* Among equals the later row wins, because titles come first. */
static size_t commonest_width(const io_sample *sample)
{
    size_t width = 1;
    size_t most = 0;
    for (size_t i = 0; i < sample->count; i++) {
        size_t alike = 0;
        for (size_t j = 0; j <= i; j++)
            alike += sample->rows[j].cell_count == sample->rows[i].cell_count;
        if (alike >= most) {
            most = alike;
            width = sample->rows[i].cell_count;
        }
    }
    return width;
}

void io_take_sample(const io_sample_source *source, const io_dialect *dialect, io_sample *sample)
{
    (void)describe_row(source->options, dialect, source->comment, &sample->comment);
    sample->count = 0;
    io_span rest = source->text;
    bool is_in_quotes = false;
    while (!io_is_empty(rest) && sample->count < IO_SAMPLE_ROWS &&
           (sample->count < LEAST_ROWS || rest.next - source->text.next < ENOUGH_BYTES)) {
        const char *next = io_skip_blank_row(dialect, rest);
        if (next != NULL && sample->count > 0)
            sample->rows[sample->count - 1].precedes_blank_row = true;
        if (next == NULL)
            next = io_skip_rule(dialect, rest);
        if (next == NULL) {
            const io_row row =
                describe_row(source->options, dialect, rest, &sample->rows[sample->count]);
            is_in_quotes = row.fault == IO_ROW_IN_QUOTES;
            if (row.fault != IO_ROW_WHOLE)
                break;
            sample->count++;
            next = row.end;
        }
        rest.next = next;
    }
    sample->has_met_end = is_in_quotes || io_is_empty(rest);
    sample->width = commonest_width(sample);
}
