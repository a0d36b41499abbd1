/* shoal sort, on text. */
#include "diagnostics.h"
#include "io/large_table.h"
#include "io/memory.h"
#include "io/table.h"
#include "sort.h"

static void print_notes(const io_error *notes)
{
    for (const char *note = notes->message; *note != '\0'; note += *note == '\n') {
        const int length = (int)strcspn(note, "\n");
        fail(EXIT_DONE, "note: %.*s", length, note);
        note += length;
    }
}

static int give_verdict(const io_error *notes, const io_error *descent)
{
    print_notes(notes);
    return descent->message[0] == '\0' ? EXIT_DONE : fail(EXIT_VERDICT, "%s", descent->message);
}

static int check_table(io_table *table)
{
    io_error error;
    io_error descent = {.is_system = false};
    (void)io_table_describe_descent(table, &descent);
    /* Asked for no rows, this only looks for other readings that would change the order. */
    if (!io_table_sort(table, 0, &error))
        return fail_io(&error);
    return give_verdict(&table->layout.notes, &descent);
}

static int write_sorted(const sort_request *asked, io_table *table, io_output *output)
{
    io_error error;
    if ((asked->wants_indices && !io_table_number_rows(table, &error)) ||
        !io_table_sort(table, asked->first, &error))
        return fail_io(&error);
    print_notes(&table->layout.notes);
    return io_table_write(table, output, &error) ? EXIT_DONE : fail_io(&error);
}

static int check_large_table(io_large_table *large)
{
    io_error error;
    io_error descent;
    if (!io_large_table_check(large, &descent, &error))
        return fail_io(&error);
    return give_verdict(io_large_table_notes(large), &descent);
}

static int write_large_table(const sort_request *asked, io_large_table *large, io_output *output)
{
    io_error error;
    if (!io_large_table_sort(large, asked->first, asked->wants_indices, &error))
        return fail_io(&error);
    print_notes(io_large_table_notes(large));
    return io_large_table_write(large, output, &error) ? EXIT_DONE : fail_io(&error);
}

static int sort_large_table(const sort_request *asked, io_input *input, io_output *output)
{
    io_error error;
    io_keep_memory_tight();
    io_large_table *large = io_large_table_open(input, &asked->table, &error);
    if (large == NULL)
        return fail_io(&error);
    const int code =
        output == NULL ? check_large_table(large) : write_large_table(asked, large, output);
    io_large_table_close(large);
    return code;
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
    else if (table.is_too_large)
        code = sort_large_table(asked, input, output);
    else
        code = output == NULL ? check_table(&table) : write_sorted(asked, &table, output);
    io_table_free(&table);
    return code;
}
