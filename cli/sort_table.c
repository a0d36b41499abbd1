/* shoal sort, on text. */
#include "diagnostics.h"
#include "io/table.h"
#include "sort.h"

static void print_notes(const io_table *table)
{
    for (const char *note = table->layout.notes.message; *note != '\0'; note += *note == '\n') {
        const int length = (int)strcspn(note, "\n");
        fail(EXIT_DONE, "note: %.*s", length, note);
        note += length;
    }
}

static int check_table(io_table *table)
{
    const io_layout *layout = &table->layout;
    io_error error;
    const char *pair[2];
    io_table_find_descent(table, pair);
    /* Asked for no rows, this only looks for other readings that would change the order. */
    if (!io_table_sort(table, 0, &error))
        return fail_io(&error);
    print_notes(table);
    if (pair[0] == NULL)
        return EXIT_DONE;
    const io_excerpt earlier = io_excerpt_of_row(layout, pair[0]);
    const io_excerpt later = io_excerpt_of_row(layout, pair[1]);
    return fail(EXIT_VERDICT, "%s: line %zu: not sorted: '%s' belongs before '%s'", layout->file,
                io_line_at(layout, pair[1]), later.text, earlier.text);
}

static int write_sorted(const sort_request *asked, io_table *table, io_output *output)
{
    io_error error;
    if ((asked->wants_indices && !io_table_number_rows(table, &error)) ||
        !io_table_sort(table, asked->first, &error))
        return fail_io(&error);
    print_notes(table);
    return io_table_write(table, output, &error) ? EXIT_DONE : fail_io(&error);
}

int sort_table(const sort_request *asked, io_input *input, io_output *output)
{
    if (asked->has_axis)
        return fail_usage(
            "%s: is text, and --axis is for .npy arrays; to choose a column, give --by",
            input->name);
    io_error error;
    io_table table;
    int code = EXIT_DONE;
    if (!io_table_read(input, &asked->table, &table, &error))
        code = fail_io(&error);
    else
        code = output == NULL ? check_table(&table) : write_sorted(asked, &table, output);
    io_table_free(&table);
    return code;
}
