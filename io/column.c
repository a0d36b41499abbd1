#include "column.h"

#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "memory.h"

_Static_assert(sizeof(size_t) == sizeof(uint64_t), "rows are sorted as 64-bit indices");

enum { PREFETCH_KEYS = 32 };

static const char *cause_of(io_cell_kind kind, io_row row)
{
    if (kind == IO_CELL_TOO_LONG)
        return "has too many digits, or too large an exponent";
    if (kind == IO_CELL_OTHER_SPELLING)
        return "is not a plain number: write one decimal number a line, with '.' as its point and "
               "no separators or units";
    bool has_separator = false;
    for (size_t i = 0; i < row.length; i++) {
        has_separator |= row.text[i] == ',' || row.text[i] == ';' || row.text[i] == '\t';
        if (row.text[i] == '\r')
            return "is not a number: the file mixes different line ends";
        if (io_is_control_byte(row.text[i]))
            return "is not text: raw binary needs --type, and UTF-16 must be converted to UTF-8";
    }
    return has_separator ? "is not a number; if the file has several columns, cut one out first"
                         : "is not a number, and only the first line may be a header";
}

static bool parse_row(const io_table *table, size_t index, int64_t missing_key, int64_t *key,
                      io_error *error)
{
    const io_row row = io_table_row(table, index);
    if (io_short_number_key(row.text, key) == row.text + row.length)
        return true;
    io_number number;
    const io_cell_kind kind = io_parse_cell(row.text, row.length, &number);
    if (kind == IO_CELL_NUMBER || kind == IO_CELL_MISSING) {
        *key = kind == IO_CELL_NUMBER ? io_number_key(&number, 0) : missing_key;
        return true;
    }
    const io_excerpt excerpt = io_excerpt_of(row.text, row.length);
    io_bad_input(error, table->name, "line %zu: '%s' %s", table->first_line + index, excerpt.text,
                 cause_of(kind, row));
    return false;
}

bool io_column_parse(const io_table *table, const shoal_options *options, io_column *column,
                     io_error *error)
{
    const bool missing_is_largest =
        ((options->flags & SHOAL_DESCENDING) != 0) == ((options->flags & SHOAL_NAN_FIRST) != 0);
    const int64_t missing_key = missing_is_largest ? IO_KEY_BEYOND_NUMBERS : -IO_KEY_BEYOND_NUMBERS;
    int64_t *keys = io_resize(NULL, table->row_count, sizeof *keys, table->name, error);
    if (keys == NULL)
        return false;
    bool has_deeper_keys = false;
    for (size_t row = 0; row < table->row_count; row++) {
        if (!parse_row(table, row, missing_key, &keys[row], error)) {
            free(keys);
            return false;
        }
        has_deeper_keys |= io_key_goes_deeper(keys[row]);
    }
    *column = (io_column){table, *options, keys, has_deeper_keys};
    return true;
}

static int64_t deeper_key_of(const io_column *column, size_t index, size_t depth)
{
    const io_row row = io_table_row(column->table, index);
    io_number number;
    (void)io_parse_cell(row.text, row.length, &number);
    return io_number_key(&number, depth);
}

static size_t *argsort(const io_column *column, const int64_t *keys, size_t count, io_error *error)
{
    const char *name = column->table->name;
    size_t *order = io_resize(NULL, count, sizeof *order, name, error);
    if (order == NULL ||
        io_succeeded(shoal_argsort(keys, count, SHOAL_I64, order, SHOAL_U64, &column->options),
                     name, error))
        return order;
    free(order);
    return NULL;
}

/* Some rows, sorted by their keys at one depth. */
typedef struct sorted_rows {
    size_t *rows;
    size_t count;
    size_t depth;
    const int64_t *keys;
    const size_t *order; /* rows[i] has the key keys[order[i]] */
} sorted_rows;

static bool break_ties(const io_column *column, const sorted_rows *sorted, io_error *error);

/* Sorts rows whose keys are equal and odd at every depth before this one. */
/* NOLINTNEXTLINE(misc-no-recursion): IO_MOST_DIGITS bounds the depth */
static bool sort_tied_rows(const io_column *column, size_t *rows, size_t count, size_t depth,
                           io_error *error)
{
    int64_t *keys = io_resize(NULL, count, sizeof *keys + sizeof *rows, column->table->name, error);
    if (keys == NULL)
        return false;
    size_t *rows_before = memcpy(keys + count, rows, count * sizeof *rows);
    for (size_t i = 0; i < count; i++)
        keys[i] = deeper_key_of(column, rows[i], depth);
    size_t *order = argsort(column, keys, count, error);
    bool succeeded = order != NULL;
    if (succeeded) {
        for (size_t i = 0; i < count; i++)
            rows[i] = rows_before[order[i]];
        succeeded = break_ties(column, &(sorted_rows){rows, count, depth, keys, order}, error);
    }
    free(order);
    free(keys);
    return succeeded;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static bool break_ties(const io_column *column, const sorted_rows *sorted, io_error *error)
{
    const int64_t *keys = sorted->keys;
    const size_t *order = sorted->order;
    size_t end = 0;
    for (size_t start = 0; start < sorted->count; start = end) {
        const int64_t key = keys[order[start]];
        do {
            if (end + PREFETCH_KEYS < sorted->count)
                __builtin_prefetch(&keys[order[end + PREFETCH_KEYS]]);
            end++;
        } while (end < sorted->count && keys[order[end]] == key);
        if (end - start > 1 && io_key_goes_deeper(key) &&
            !sort_tied_rows(column, sorted->rows + start, end - start, sorted->depth + 1, error))
            return false;
    }
    return true;
}

size_t *io_column_argsort(const io_column *column, io_error *error)
{
    const size_t count = column->table->row_count;
    size_t *order = argsort(column, column->keys, count, error);
    if (order == NULL || !column->has_deeper_keys ||
        break_ties(column, &(sorted_rows){order, count, 0, column->keys, order}, error))
        return order;
    free(order);
    return NULL;
}

static bool sorted_until(const io_column *column, const int64_t *keys, size_t count, size_t *length,
                         io_error *error)
{
    return io_succeeded(shoal_sorted_until(keys, count, SHOAL_I64, length, &column->options),
                        column->table->name, error);
}

bool io_column_sorted_until(const io_column *column, size_t *row, io_error *error)
{
    if (!sorted_until(column, column->keys, column->table->row_count, row, error))
        return false;
    /* Neighbours that tie at depth 0 may still be out of order further down. */
    for (size_t i = 1; column->has_deeper_keys && i < *row; i++) {
        int64_t pair[2] = {column->keys[i - 1], column->keys[i]};
        size_t depth = 0;
        while (pair[0] == pair[1] && io_key_goes_deeper(pair[0])) {
            depth++;
            pair[0] = deeper_key_of(column, i - 1, depth);
            pair[1] = deeper_key_of(column, i, depth);
        }
        size_t length = 2;
        if (depth > 0 && !sorted_until(column, pair, 2, &length, error))
            return false;
        if (length < 2)
            *row = i;
    }
    return true;
}
