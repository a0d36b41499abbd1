/* shoal profile */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "diagnostics.h"
#include "kernel/command.h"
#include "kernel/results.h"
#include "kernel/supervise.h"
#include "output_file.h"
#include "profile_report.h"
#include "subcommands.h"

static const char help_start[] =
    "Usage: shoal profile KERNEL_FILE [OPTION]... ARG=VALUE...\n"
    "\n"
    "Copies the arguments to the device, launches the kernel and copies its results\n"
    "back. Gives the time of each step, without compiling, and its bandwidth beside\n"
    "the device's measured copy rate. On the CPU it adds the times of the blocks, the\n"
    "imbalance, and each core's idle share.\n"
    "\n";

static const char help_end[] =
    "\n"
    "For profile alone:\n"
    "      --repeats N            do it all N times, and report on the median launch\n"
    "                             (default: 1)\n"
    "      --traffic BYTES        what the kernel reads plus what it writes (default:\n"
    "                             each buffer once)\n"
    "      --trace FILE           write Chrome trace JSON, for Perfetto\n"
    "      --svg FILE             write a timeline\n"
    "\n"
    "Examples:\n"
    "  shoal profile add.cu --items 2^24 x=random:2^24 y=random:2^24 z=out:2^24 n=2^24\n"
    "  shoal profile --config add.json --repeats 5 --svg add.svg\n"
    "\n"
    "To trace any program that uses shoal, set SHOAL_TRACE=FILE. Exit codes are those\n"
    "of shoal run.\n";

enum { OPTION_REPEATS = FIRST_OWN_OPTION, OPTION_SVG, OPTION_TRACE, OPTION_TRAFFIC };

static const struct option options[] = {
    KERNEL_LONG_OPTIONS,
    {"repeats", required_argument, NULL, OPTION_REPEATS},
    {"svg", required_argument, NULL, OPTION_SVG},
    {"trace", required_argument, NULL, OPTION_TRACE},
    {"traffic", required_argument, NULL, OPTION_TRAFFIC},
    {NULL, 0, NULL, 0},
};

const command_syntax profile_syntax = {"profile", KERNEL_OPTION_LETTERS, options, KERNEL_OPERANDS};

typedef struct profile_request {
    kernel_request kernel;
    uint64_t repeats;
    uint64_t traffic; /* 0 unless it is given */
    const char *svg_path;
    const char *trace_path;
} profile_request;

static int save_as(const char *path, size_t (*format)(const shoal_profile *, char *, size_t),
                   const shoal_profile *profile)
{
    if (path == NULL)
        return EXIT_DONE;
    const size_t length = format(profile, NULL, 0);
    char *text = malloc(length + 1);
    if (text == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    const int code = save_bytes(path, text, format(profile, text, length + 1));
    free(text);
    return code;
}

static int report(const profile_request *asked, const kernel_results *results,
                  const measurements *found)
{
    const shoal_profile *profile = found->median->profile;
    int code = save_as(asked->trace_path, shoal_profile_trace, profile);
    if (code == EXIT_DONE)
        code = save_as(asked->svg_path, shoal_profile_svg, profile);
    if (code != EXIT_DONE)
        return code;
    (asked->kernel.wants_json ? print_profile_json : print_profile)(found);
    code = report_results(results);
    if (asked->kernel.wants_json)
        printf("\n}\n");
    return code;
}

static int profile_job(const profile_request *asked, kernel_job *job)
{
    kernel_results results;
    measurements found = {.job = job, .repeats = asked->repeats, .traffic = asked->traffic};
    int code = plan_results(&results, job);
    if (code == EXIT_DONE)
        code = measure_job(&found);
    if (code == EXIT_DONE)
        code = collect_results(&results);
    if (code == EXIT_DONE)
        code = report(asked, &results, &found);
    free_measurements(&found);
    free_results(&results);
    return code;
}

static int serve(void *request)
{
    const profile_request *asked = request;
    kernel_job job;
    int code = open_job(&job, &asked->kernel);
    if (code == EXIT_DONE)
        code = profile_job(asked, &job);
    close_job(&job);
    return code;
}

static bool apply_option(void *context, int option, const char *value)
{
    profile_request *asked = context;
    switch (option) {
    case OPTION_REPEATS: return parse_count("--repeats", value, 1, MOST_REPEATS, &asked->repeats);
    case OPTION_SVG: asked->svg_path = value; return true;
    case OPTION_TRACE: asked->trace_path = value; return true;
    case OPTION_TRAFFIC: return parse_count("--traffic", value, 1, INT64_MAX, &asked->traffic);
    default: return false;
    }
}

static int check_output(const char *option, const char *path)
{
    if (path != NULL && (*path == '\0' || strcmp(path, "-") == 0))
        return fail_usage("%s needs a file's name; the report goes to standard output", option);
    return path != NULL ? probe_output(path) : EXIT_DONE;
}

static int check_outputs(const profile_request *asked)
{
    if (saves_to_output(&asked->kernel))
        return check_output("--save", "-");
    if (asked->svg_path != NULL && asked->trace_path != NULL &&
        strcmp(asked->svg_path, asked->trace_path) == 0)
        return fail_usage("--svg and --trace name the same file");
    const int code = check_output("--trace", asked->trace_path);
    return code == EXIT_DONE ? check_output("--svg", asked->svg_path) : code;
}

static int carry_out(void *asked)
{
    const int code = check_outputs(asked);
    return code == EXIT_DONE ? supervise(serve, asked) : code;
}

int profile_command(int argc, char **argv)
{
    static const kernel_command command = {&profile_syntax, help_start, help_end, apply_option,
                                           carry_out};
    profile_request asked = {.repeats = 1};
    return serve_kernel_command(&command, argc, argv, &asked.kernel, &asked);
}
