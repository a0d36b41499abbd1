/* shoal tune */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "diagnostics.h"
#include "subcommands.h"
#include "tune/request.h"

static const char help_start[] =
    "Usage: shoal tune KERNEL_FILE [OPTION]... ARG=VALUE...\n"
    "       shoal tune sort [--device SELECTOR] [--type TYPE] [--items N]\n"
    "                       [--budget SECONDS] [--no-save] [--json]\n"
    "\n"
    "Finds the fastest settings that give the same output as 'shoal run' does, and saves\n"
    "the sizes for later launches that leave them open, unless the untuned ones are\n"
    "faster. Without --sweep it searches the memory kind and those of block and grid\n"
    "that are left out, or else both.\n"
    "\n"
    "'shoal tune sort' tunes a device's sorts of N keys of that width (default: f32, on\n"
    "the best GPU, or else with OpenCL), and finds the sizes from which each is fastest.\n"
    "\n"
    "Tuning:\n"
    "      --sweep NAME=VALUE,... search these values of block, grid, memory or a macro,\n"
    "                             and only what is swept. A size may be 16x16. With no\n"
    "                             values, the first three get the usual ones\n"
    "      --ignore ARG           don't compare this buffer, which depends on order\n"
    "      --budget SECONDS       for the whole search (default: 30; for sorts, 60)\n"
    "      --time-limit SECONDS   reject a candidate that takes this long to compile\n"
    "                             and run (default: 10 or more)\n"
    "      --no-save              leave later launches as they are\n"
    "      --write-config FILE    write the best settings as a file for --config\n"
    "\n";

static const char help_end[] =
    "\n"
    "--tolerance also holds between candidates. --expect replaces the reference's\n"
    "output. --print and --save give the best candidate's.\n"
    "\n"
    "Examples:\n"
    "  shoal tune add.cu --items 1e7 x=random:1e7 y=random:1e7 z=out:1e7 n=1e7\n"
    "  shoal tune sum.cu --sweep grid --sweep block=64,128,256 --sweep TILE=256,1024 \\\n"
    "      --tolerance 1e-5 x=x.npy n=1e7 total=zeros:1 --write-config sum.json\n"
    "  shoal tune sort --device opencl\n"
    "\n"
    "Exit codes: 0 done; 1 every candidate was rejected, or the output doesn't repeat;\n"
    "2 wrong usage, bad input or a compile error; 3 the reference or the device failed.\n";

enum {
    OPTION_BUDGET = FIRST_OWN_OPTION,
    OPTION_IGNORE,
    OPTION_NO_SAVE,
    OPTION_SWEEP,
    OPTION_TIME_LIMIT,
    OPTION_TYPE,
    OPTION_WRITE_CONFIG
};

static const struct option options[] = {
    KERNEL_LONG_OPTIONS,
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"ignore", required_argument, NULL, OPTION_IGNORE},
    {"no-save", no_argument, NULL, OPTION_NO_SAVE},
    {"sweep", required_argument, NULL, OPTION_SWEEP},
    {"time-limit", required_argument, NULL, OPTION_TIME_LIMIT},
    {"type", required_argument, NULL, OPTION_TYPE},
    {"write-config", required_argument, NULL, OPTION_WRITE_CONFIG},
    {NULL, 0, NULL, 0},
};

const command_syntax tune_syntax = {"tune", KERNEL_OPTION_LETTERS, options, KERNEL_OPERANDS};

/* Those of them that apply to `shoal tune sort`. */
static const struct option sort_options[] = {
    {"budget", required_argument, NULL, OPTION_BUDGET},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"items", required_argument, NULL, OPTION_ITEMS},
    {"json", no_argument, NULL, OPTION_JSON},
    {"no-save", no_argument, NULL, OPTION_NO_SAVE},
    {"type", required_argument, NULL, OPTION_TYPE},
    {NULL, 0, NULL, 0},
};

const command_syntax tune_sort_syntax = {"tune sort", ":", sort_options, NO_OPERANDS};

static bool apply_option(tune_request *request, int option, const char *value)
{
    request->has_device |= option == OPTION_DEVICE;
    request->has_memory_kind |= option == OPTION_MEMORY_KIND;
    switch (option) {
    case OPTION_BUDGET: return parse_seconds("--budget", value, &request->budget);
    case OPTION_IGNORE: request->ignored.words[request->ignored.count++] = value; return true;
    case OPTION_NO_SAVE: request->saves = false; return true;
    case OPTION_SWEEP: request->sweeps.words[request->sweeps.count++] = value; return true;
    case OPTION_TIME_LIMIT: return parse_seconds("--time-limit", value, &request->time_limit);
    case OPTION_TYPE: return parse_type("--type", value, &request->type);
    case OPTION_WRITE_CONFIG: request->config_path = value; return true;
    default: return apply_kernel_option(&request->launch, option, value);
    }
}

static bool is_for_sorts(int option)
{
    const struct option *each = sort_options;
    while (each->name != NULL && each->val != option)
        each++;
    return each->name != NULL;
}

static int refuse_for_sorts(int option)
{
    const struct option *each = options;
    while (each->val != option)
        each++;
    return fail_usage("--%s is for kernels, not for 'shoal tune sort'", each->name);
}

static int parse_and_tune(int argc, char **argv, tune_request *request)
{
    int option = 0;
    int kernels_option = 0;
    while ((option = next_option(argc, argv, KERNEL_OPTION_LETTERS, options)) != OPTIONS_END) {
        if (!apply_option(request, option, optarg))
            return EXIT_BAD_INPUT;
        if (!is_for_sorts(option))
            kernels_option = option;
    }
    if (request->launch.wants_help) {
        printf("%s%s%s", help_start, kernel_options_help, help_end);
        return EXIT_DONE;
    }
    if (optind < argc && strcmp(argv[optind], "sort") == 0) {
        if (optind + 1 < argc)
            return fail_usage("'shoal tune sort' makes its own keys, so leave out '%s'",
                              argv[optind + 1]);
        return kernels_option != 0 ? refuse_for_sorts(kernels_option) : tune_sorts(request);
    }
    if (!take_kernel_operands(&request->launch, argc - optind, argv + optind))
        return EXIT_BAD_INPUT;
    return tune_kernel(request);
}

int tune_command(int argc, char **argv)
{
    tune_request request = {.sweeps.words = calloc((size_t)argc, sizeof(char *)),
                            .ignored.words = calloc((size_t)argc, sizeof(char *)),
                            .type = SHOAL_F32,
                            .saves = true};
    int code = begin_kernel_request(&request.launch, argc);
    if (code == EXIT_DONE && (request.sweeps.words == NULL || request.ignored.words == NULL))
        code = fail(EXIT_SYSTEM, "out of memory");
    else if (code == EXIT_DONE)
        code = parse_and_tune(argc, argv, &request);
    end_kernel_request(&request.launch);
    free(request.sweeps.words);
    free(request.ignored.words);
    return code;
}
