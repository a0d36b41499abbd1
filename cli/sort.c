/* shoal sort */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "arguments.h"
#include "diagnostics.h"
#include "io/array.h"
#include "io/column.h"
#include "subcommands.h"

static const char help[] =
    "Usage: shoal sort [FILE|-] [OPTION]...\n"
    "\n"
    "Sorts the numbers in FILE or standard input, stably, and writes them in the same\n"
    "format: text with one number a line, a one-dimensional .npy array, or raw binary.\n"
    "Lines are written as they were read. A first line that is a word stays on top.\n"
    "NaN, NA and empty lines come last in both directions.\n"
    "\n"
    "Options:\n"
    "  -o, --output OUT  write to OUT, which may be FILE; it is replaced whole or not\n"
    "                    at all (default: standard output)\n"
    "  -r, --reverse     put the largest first\n"
    "      --nan-first   put NaN, NA and empty lines first\n"
    "      --type TYPE   the input is raw little-endian binary of this type:\n"
    "                    u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64\n"
    "  -c, --check       write nothing; if the input is not sorted, name the first\n"
    "                    place out of order and exit with 1\n"
    "      --threads N   use at most N threads (default: SHOAL_THREADS, or all cores)\n"
    "  -h, --help        show this help\n"
    "\n"
    "Examples:\n"
    "  shoal sort prices.npy -o sorted.npy\n"
    "  cut -d, -f3 readings.csv | shoal sort -r | head\n"
    "  shoal sort --type f32 samples.bin -o samples.bin\n"
    "  shoal sort --check sorted.npy && echo sorted\n";

typedef struct request {
    const char *input_path;
    const char *output_path; /* NULL without -o */
    bool wants_help;
    bool wants_check;
    bool is_raw;
    shoal_type raw_type;
    shoal_options options;
} request;

enum { OPTION_NAN_FIRST = FIRST_LONG_OPTION, OPTION_THREADS, OPTION_TYPE };

static bool apply_option(int option, request *asked)
{
    switch (option) {
    case 'c': asked->wants_check = true; return true;
    case 'h': asked->wants_help = true; return true;
    case 'o': asked->output_path = optarg; return true;
    case 'r': asked->options.flags |= SHOAL_DESCENDING; return true;
    case OPTION_NAN_FIRST: asked->options.flags |= SHOAL_NAN_FIRST; return true;
    case OPTION_THREADS: return parse_threads(optarg, &asked->options.threads);
    case OPTION_TYPE: asked->is_raw = true; return parse_type("--type", optarg, &asked->raw_type);
    default: return false;
    }
}

static int parse_request(int argc, char **argv, request *asked)
{
    static const struct option options[] = {
        {"check", no_argument, NULL, 'c'},
        {"help", no_argument, NULL, 'h'},
        {"nan-first", no_argument, NULL, OPTION_NAN_FIRST},
        {"output", required_argument, NULL, 'o'},
        {"reverse", no_argument, NULL, 'r'},
        {"threads", required_argument, NULL, OPTION_THREADS},
        {"type", required_argument, NULL, OPTION_TYPE},
        {NULL, 0, NULL, 0},
    };
    int option = 0;
    while ((option = next_option(argc, argv, ":cho:r", options)) != OPTIONS_END) {
        if (!apply_option(option, asked))
            return EXIT_BAD_INPUT;
    }
    if (argc - optind > 1)
        return fail_usage("only one file can be sorted; to write to '%s', put -o before it",
                          argv[optind + 1]);
    if (optind < argc)
        asked->input_path = argv[optind];
    if (asked->output_path != NULL && asked->wants_check)
        return fail_usage("--check writes nothing, so it can't go with -o");
    if (asked->output_path != NULL && asked->output_path[0] == '\0')
        return fail_usage("-o needs a file name, not an empty string");
    return EXIT_DONE;
}

static bool read_array(const request *asked, io_input *input, io_array *array, io_error *error)
{
    if (asked->is_raw)
        return io_array_read_raw(input, asked->raw_type, array, error);
    io_npy_header header;
    if (!io_npy_read_header(input, &header, error))
        return false;
    if (header.axes != 1) {
        const io_npy_shape_text shape = io_npy_shape_of(&header);
        io_bad_input(error, input->name,
                     "the array has shape %s, but only one-dimensional arrays can be sorted",
                     shape.text);
        return false;
    }
    return io_array_read_npy(input, &header, array, error);
}

static int check_array(const request *asked, const char *name, const io_array *array)
{
    const io_npy_header *layout = &array->layout;
    size_t length = 0;
    const int code = exit_code_of(
        shoal_sorted_until(array->data, layout->count, layout->type, &length, &asked->options));
    if (code != EXIT_DONE || length == layout->count)
        return code;
    return fail(EXIT_VERDICT, "%s: index %zu: not sorted: this key belongs before the one at %zu",
                name, length, length - 1);
}

static int sort_array(const request *asked, io_array *array, io_output *output)
{
    const int code = exit_code_of(
        shoal_sort(array->data, array->layout.count, array->layout.type, &asked->options));
    io_error error;
    return code != EXIT_DONE || io_array_write(array, output, &error) ? code : fail_io(&error);
}

static int run_on_array(const request *asked, io_input *input, io_output *output)
{
    io_error error;
    io_array array;
    if (!read_array(asked, input, &array, &error))
        return fail_io(&error);
    const int code = output == NULL ? check_array(asked, input->name, &array)
                                    : sort_array(asked, &array, output);
    free(array.data);
    return code;
}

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

static int run_on_text(const request *asked, io_input *input, io_output *output)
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

/* With no output, this checks. */
static int run_on_format(const request *asked, io_input *input, io_output *output)
{
    if (asked->is_raw && io_input_starts_with(input, IO_NPY_SIGNATURE))
        return fail_usage("%s: is a .npy file, which names its own type; leave out --type",
                          input->name);
    if (!asked->is_raw && !io_is_npy(input))
        return run_on_text(asked, input, output);
    if (output != NULL && asked->output_path == NULL && isatty(STDOUT_FILENO))
        return fail_usage("the output is binary and would garble the terminal; give -o FILE");
    return run_on_array(asked, input, output);
}

static int run_on_input(const request *asked, io_output *output)
{
    io_error error;
    io_input input;
    if (!io_input_open(&input, asked->input_path, &error))
        return fail_io(&error);
    const int code = run_on_format(asked, &input, output);
    io_input_close(&input);
    return code;
}

/* The output is opened first, so that a wrong path shows before a long input is consumed. */
static int run_with_output(const request *asked)
{
    io_error error;
    io_output output;
    if (!io_output_open(&output, asked->output_path != NULL ? asked->output_path : "-", &error))
        return fail_io(&error);
    const int code = run_on_input(asked, &output);
    if (code != EXIT_DONE) {
        io_output_discard(&output);
        return code;
    }
    return io_output_commit(&output, &error) ? EXIT_DONE : fail_io(&error);
}

int sort_command(int argc, char **argv)
{
    request asked = {.input_path = "-", .options = SHOAL_OPTIONS_INIT};
    const int code = parse_request(argc, argv, &asked);
    if (code != EXIT_DONE)
        return code;
    if (asked.wants_help) {
        (void)fputs(help, stdout);
        return EXIT_DONE;
    }
    return asked.wants_check ? run_on_input(&asked, NULL) : run_with_output(&asked);
}
