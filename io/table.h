/* A text file as rows, kept byte for byte. A row is one line, and holds one cell. */
#ifndef SHOAL_IO_TABLE_H
#define SHOAL_IO_TABLE_H

#include "input.h"
#include "output.h"

typedef struct io_table {
    const char *name; /* for messages */
    io_bytes text;    /* with its last line ended */
    size_t row_count;
    size_t *row_starts; /* row_count + 1 offsets; the text before the first stays on top */
    size_t first_line;  /* the line number of row 0 */
} io_table;

typedef struct io_row {
    const char *text;
    size_t length; /* without the line's end */
} io_row;

/* Reads to the end of the input. The first line that isn't blank is a header if it is a word. A
 * failure leaves nothing to free. */
bool io_table_read(io_input *input, io_table *table, io_error *error);

void io_table_free(io_table *table);

/* Writes the top of the text, then the rows that `order` lists. */
bool io_table_write(const io_table *table, const size_t *order, size_t count, io_output *output,
                    io_error *error);

static inline io_row io_table_row(const io_table *table, size_t row)
{
    const char *text = table->text.data + table->row_starts[row];
    const size_t length = table->row_starts[row + 1] - table->row_starts[row] - 1;
    return (io_row){text, length - (length > 0 && text[length - 1] == '\r')};
}

#endif
