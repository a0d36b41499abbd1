/* shoal sort */
#include "sort.h"

#include <unistd.h>

#include "diagnostics.h"
#include "io/npy.h"
#include "subcommands.h"

/* With no output, this checks. */
static int run_on_format(const sort_request *asked, io_input *input, io_output *output)
{
    if (asked->is_raw && io_input_starts_with(input, IO_NPY_SIGNATURE))
        return fail_usage("%s: is a .npy file, which names its own type; leave out --type",
                          input->name);
    if (!asked->is_raw && !io_is_npy(input))
        return sort_table(asked, input, output);
    if (asked->has_text_option)
        return fail_usage("%s: is binary, but an option for text was given", input->name);
    if (output != NULL && asked->output_path == NULL && isatty(STDOUT_FILENO))
        return fail_usage("the output is binary and would garble the terminal; give -o FILE");
    return sort_array(asked, input, output);
}

static int run_on_input(const sort_request *asked, io_output *output)
{
    io_error error;
    io_input input;
    if (!io_input_open(&input, asked->input_path, &error))
        return fail_io(&error);
    input.threads = asked->table.sort.threads;
    const int code = run_on_format(asked, &input, output);
    io_input_close(&input);
    return code;
}

/* The output is opened first, so that a wrong path shows before a long input is consumed. */
static int run_with_output(sort_request *asked)
{
    io_error error;
    io_output output;
    if (!io_output_open(&output, asked->output_path != NULL ? asked->output_path : "-", &error))
        return fail_io(&error);
    if (asked->budget.report != NULL && isatty(output.descriptor))
        asked->budget.report = show_passes_until_output;
    const int code = run_on_input(asked, &output);
    if (code != EXIT_DONE) {
        io_output_discard(&output);
        return code;
    }
    return io_output_commit(&output, &error) ? EXIT_DONE : fail_io(&error);
}

static int run_on_device(sort_request *asked)
{
    shoal_device **device = &asked->table.sort.device;
    int code = asked->selector != NULL ? exit_code_of(shoal_device_open(asked->selector, device))
                                       : EXIT_DONE;
    if (code == EXIT_DONE)
        code = asked->wants_check ? run_on_input(asked, NULL) : run_with_output(asked);
    shoal_device_release(*device);
    return code;
}

int sort_command(int argc, char **argv)
{
    sort_request asked;
    int code = parse_sort_request(argc, argv, &asked);
    if (code != EXIT_DONE)
        return code;
    if (asked.wants_help) {
        print_sort_help();
        return EXIT_DONE;
    }
    asked.budget.report = isatty(STDERR_FILENO) ? show_passes : NULL;
    code = settle_budget(&asked);
    return code == EXIT_DONE ? run_on_device(&asked) : code;
}
