/* A text file as a table in memory, whose rows are kept byte for byte. A list of numbers is a table
 * of one column. Beside the text it takes at most 24 bytes a row, and the library's scratch. */
#ifndef SHOAL_IO_TABLE_H
#define SHOAL_IO_TABLE_H

#include "column.h"
#include "scratch.h"

/* A row: its offset in the body, then its length, then two flags that sorting uses. */
typedef uint64_t io_place;

enum {
    IO_FLAG_BITS = 2,
    IO_LENGTH_BITS = 16,
    IO_LONG_ROW = (1 << IO_LENGTH_BITS) - 1 /* stands for this length and any greater one */
};

enum { IO_LEAST_PART_ROWS = 1 << 14 }; /* that are worth a thread's while */

/* Memory that one sort leaves for the next, which spares the system clearing new pages. */
typedef struct io_spares {
    io_place *rows;
    int64_t *keys;
    io_scratch scratch;
} io_spares;

typedef struct io_table {
    io_text text;
    io_layout layout;
    io_column columns[IO_MOST_KEYS];
    size_t column_count; /* of those that are sorted by */
    size_t column_indices[IO_MOST_KEYS];
    unsigned threads;
    bool is_too_large;      /* for the budget; the input is then as if it had not been read */
    bool may_end_in_quotes; /* the body is a piece, which is shortened to whole rows */
    size_t row_count;
    io_place *rows;
    int64_t *keys;        /* of the first column at depth 0, one a row, until they are sorted */
    bool has_deeper_keys; /* some of them are odd */
    io_place *milestones; /* see io_table_number_rows */
    size_t milestone_count;
    io_spares *spares; /* or NULL */
} io_table;

/* Reads to the end of the input, and judges the keys' columns; or sets `is_too_large`. `options`
 * must outlive the table, which must not move, and needs io_table_free even after a failure. */
bool io_table_read(io_input *input, const io_table_options *options, io_table *table,
                   io_error *error);

void io_table_free(io_table *table);

/* Called before sorting, this makes io_table_write write each row's number from 0 instead. */
bool io_table_number_rows(io_table *table, io_error *error);

/* Puts the rows in order, and keeps at most `first` of them. It fails if a column can be read in
 * another way that would give another order. */
bool io_table_sort(io_table *table, size_t first, io_error *error);

/* Whether some row belongs before its predecessor. If so, `message` names the first. */
bool io_table_describe_descent(const io_table *table, io_error *message);

/* Writes the top, the rows and the footer. */
bool io_table_write(const io_table *table, io_output *output, io_error *error);

/* Steps of the above, for tables that pass through memory in pieces. */

/* An empty table. */
void io_table_start(io_table *table, const io_table_options *options);

/* Finds the keys' columns, once the layout is known. */
bool io_table_start_columns(io_table *table, bool *has_rows, io_error *error);

/* Fails if the first row of the body is faulty. */
bool io_table_check_first_row(const io_table *table, bool *has_rows, io_error *error);

/* Resizes `rows` and `keys`. */
bool io_table_hold_rows(io_table *table, size_t count, io_error *error);

/* Replaces the rows by those of the body, and adds them to the surveys. */
bool io_table_parse(io_table *table, io_error *error);

/* Finds the first keys again, after the first column's reading has changed. */
void io_table_renew_keys(io_table *table);

/* Whether some column has a rival reading. */
bool io_table_is_in_doubt(const io_table *table);

/* Whether such a rival would order the sorted rows differently. If so, this adds a sentence to
 * `message`. A mild doubt earns a note, and any other is an error. */
bool io_table_describe_doubt(const io_table *table, bool is_mild, io_error *message);

/* For whole rows, which may lie outside the table's text. */
bool io_table_row_precedes(const io_table *table, io_span left, io_span right);

typedef enum io_row_form { IO_AS_TEXT, IO_AS_NUMBERS, IO_WITH_LABELS } io_row_form;

bool io_table_write_rows(const io_table *table, io_row_form form, io_output *output,
                         io_error *error);

static inline io_place io_place_of(size_t offset, size_t length)
{
    return (offset << IO_LENGTH_BITS | (length < IO_LONG_ROW ? length : IO_LONG_ROW))
           << IO_FLAG_BITS;
}

static inline size_t io_offset_of(io_place place)
{
    return place >> (IO_LENGTH_BITS + IO_FLAG_BITS);
}

static inline size_t io_length_field_of(io_place place)
{
    return place >> IO_FLAG_BITS & IO_LONG_ROW;
}

static inline const char *io_row_at(const io_table *table, io_place place)
{
    return table->layout.body.next + io_offset_of(place);
}

/* Asks for a row's first cache lines, to be read a little later. */
static inline void io_prefetch_row(const io_table *table, io_place place)
{
    __builtin_prefetch(io_row_at(table, place));
    __builtin_prefetch(io_row_at(table, place) + 63);
}

/* Sets keys[i] to the key of rows[i] in one of the table's columns. */
void io_table_find_keys(const io_table *table, const io_column *column, size_t depth,
                        const io_place *rows, size_t count, int64_t *keys, unsigned threads);

#endif
