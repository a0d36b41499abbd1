/* shoal sort, on text. */
#include <stdlib.h>

#include "diagnostics.h"
#include "io/column.h"
#include "sort.h"

static io_excerpt excerpt_of_row(const io_table *table, size_t index)
{
    const io_row row = io_table_row(table, index);
    return io_excerpt_of(row.text, row.length);
}

static int check_column(const io_column *column)
{
    const io_table *table = column->table;
    io_error error;
    size_t row = 0;
    if (!io_column_sorted_until(column, &row, &error))
        return fail_io(&error);
    if (row == table->row_count)
        return EXIT_DONE;
    const io_excerpt later = excerpt_of_row(table, row);
    const io_excerpt earlier = excerpt_of_row(table, row - 1);
    return fail(EXIT_VERDICT, "%s: line %zu: not sorted: '%s' belongs before '%s'", table->name,
                table->first_line + row, later.text, earlier.text);
}

static int sort_column(const io_column *column, io_output *output)
{
    io_error error;
    size_t *order = io_column_argsort(column, &error);
    const bool succeeded =
        order != NULL &&
        io_table_write(column->table, order, column->table->row_count, output, &error);
    free(order);
    return succeeded ? EXIT_DONE : fail_io(&error);
}

int sort_table(const sort_request *asked, io_input *input, io_output *output)
{
    io_error error;
    io_table table;
    if (!io_table_read(input, &table, &error))
        return fail_io(&error);
    io_column column;
    int code = EXIT_DONE;
    if (io_column_parse(&table, &asked->options, &column, &error)) {
        code = output == NULL ? check_column(&column) : sort_column(&column, output);
        free(column.keys);
    } else {
        code = fail_io(&error);
    }
    io_table_free(&table);
    return code;
}
