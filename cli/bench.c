/* shoal bench */
#include <stdio.h>
#include <string.h>

#include "arguments.h"
#include "bench_run.h"
#include "diagnostics.h"
#include "subcommands.h"

static const char help[] =
    "Usage: shoal bench [OPTION]...\n"
    "\n"
    "Times shoal beside the C library's qsort, for every combination of the chosen\n"
    "types, sizes, distributions, devices and algorithms. Each repeat has fresh input,\n"
    "and each result is verified against a plain stable sort; a wrong one ends the run\n"
    "with exit code 1. For OpenCL and CUDA it shows the kernels' and the transfers'\n"
    "time apart, and halves the largest size to find where each overtakes the CPU.\n"
    "\n"
    "Options (a LIST is separated by commas):\n"
    "      --types LIST          all, or any of (default: f32)\n"
    "                            u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64\n"
    "      --sizes LIST          keys in an array, as 1000, 50e6 or 2^22 (default: 2^22)\n"
    "      --distributions LIST  all, or any of (default: uniform)\n"
    "                            uniform normal log-uniform zipf 16-distinct 16-of-each\n"
    "                            sorted reversed nearly-sorted organ-pipe sawtooth\n"
    "                            all-equal some-nan half-zeros outlier random-bits\n"
    "      --device LIST         all, or any of cpu, opencl[:N], cuda[:N], gpu and auto\n"
    "                            (default: cpu)\n"
    "      --algorithm LIST      all, or any of auto, bitonic and radix (default: auto)\n"
    "  -r, --reverse             put the largest first\n"
    "      --threads N           give shoal at most N threads (default: SHOAL_THREADS,\n"
    "                            or all cores); qsort has one\n"
    "      --repeats N           report the median of N timings (default: 3)\n"
    "      --seed S              the seed of the first repeat's input (default: 1)\n"
    "      --json                print JSON instead of a table\n"
    "      --config FILE         read settings from a JSON file; flags override them\n"
    "  -h, --help                show this help\n"
    "\n"
    "Examples:\n"
    "  shoal bench\n"
    "  shoal bench --types u32,f64 --sizes 100,1e4,1e6 --threads 1\n"
    "  shoal bench --device all --algorithm all\n"
    "  shoal bench --sizes 2^20 --distributions all --json > times.json\n";

/* Keeps every count of bytes within a size_t. */
#define MAX_KEYS (SIZE_MAX / 64)

typedef struct request {
    bench_plan plan;
    char *selectors; /* NULL without --device */
    bool wants_help;
} request;

typedef bool item_parser(const char *text, uint64_t *item);

static bool parse_type_item(const char *text, uint64_t *item)
{
    shoal_type type = SHOAL_F32;
    const bool is_known = parse_type("--types", text, &type);
    *item = type;
    return is_known;
}

static bool parse_size_item(const char *text, uint64_t *item)
{
    return parse_count("--sizes", text, 1, MAX_KEYS, item);
}

static bool parse_algorithm_item(const char *text, uint64_t *item)
{
    uint32_t algorithm = SHOAL_ALGORITHM_AUTO;
    const bool is_known = parse_algorithm(text, &algorithm);
    *item = algorithm;
    return is_known;
}

static bool parse_distribution_item(const char *text, uint64_t *item)
{
    workload_distribution distribution = WORKLOAD_UNIFORM;
    if (workload_find_distribution(text, &distribution)) {
        *item = distribution;
        return true;
    }
    for (; distribution < WORKLOAD_DISTRIBUTION_COUNT; distribution++) {
        const char *name = workload_distribution_name(distribution);
        if (resembles(text, name)) {
            fail_usage("--distributions: unknown distribution '%s'; did you mean '%s'?", text,
                       name);
            return false;
        }
    }
    fail_usage("--distributions: unknown distribution '%s'", text);
    return false;
}

/* Cuts `text` up in place. */
static bool parse_list(char *text, item_parser *parse_item, bench_list *parsed)
{
    for (parsed->length = 0; text != NULL; parsed->length++) {
        if (parsed->length == BENCH_MAX_LIST_LENGTH) {
            fail_usage("a list may have at most %d entries", BENCH_MAX_LIST_LENGTH);
            return false;
        }
        if (!parse_item(strsep(&text, ","), &parsed->items[parsed->length]))
            return false;
    }
    return true;
}

/* As parse_list, but "all" stands for the values from `first` to `last`. */
static bool parse_names(char *text, item_parser *parse_item, uint64_t first, uint64_t last,
                        bench_list *parsed)
{
    if (strcmp(text, "all") != 0)
        return parse_list(text, parse_item, parsed);
    for (parsed->length = 0; first + parsed->length <= last; parsed->length++)
        parsed->items[parsed->length] = first + parsed->length;
    return true;
}

enum {
    OPTION_ALGORITHM = FIRST_LONG_OPTION,
    OPTION_DEVICE,
    OPTION_DISTRIBUTIONS,
    OPTION_JSON,
    OPTION_REPEATS,
    OPTION_SEED,
    OPTION_SIZES,
    OPTION_THREADS,
    OPTION_TYPES
};

static const struct option long_options[] = {
    {"algorithm", required_argument, NULL, OPTION_ALGORITHM},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"distributions", required_argument, NULL, OPTION_DISTRIBUTIONS},
    {"help", no_argument, NULL, 'h'},
    {"json", no_argument, NULL, OPTION_JSON},
    {"repeats", required_argument, NULL, OPTION_REPEATS},
    {"reverse", no_argument, NULL, 'r'},
    {"seed", required_argument, NULL, OPTION_SEED},
    {"sizes", required_argument, NULL, OPTION_SIZES},
    {"threads", required_argument, NULL, OPTION_THREADS},
    {"types", required_argument, NULL, OPTION_TYPES},
    {NULL, 0, NULL, 0},
};

const command_syntax bench_syntax = {"bench", ":hr", long_options, NO_OPERANDS};

static bool apply_option(int option, request *asked)
{
    bench_plan *plan = &asked->plan;
    bench_settings *settings = &plan->settings;
    switch (option) {
    case 'h': asked->wants_help = true; return true;
    case 'r': settings->options.flags |= SHOAL_DESCENDING; return true;
    case OPTION_ALGORITHM:
        plan->report.has_choices = true;
        return parse_names(optarg, parse_algorithm_item, SHOAL_ALGORITHM_AUTO,
                           SHOAL_ALGORITHM_RADIX, &plan->algorithms);
    case OPTION_DEVICE:
        plan->report.has_choices = true;
        asked->selectors = optarg;
        return true;
    case OPTION_DISTRIBUTIONS:
        return parse_names(optarg, parse_distribution_item, 0, WORKLOAD_DISTRIBUTION_COUNT - 1,
                           &plan->distributions);
    case OPTION_JSON: plan->report.is_json = true; return true;
    case OPTION_REPEATS:
        return parse_count("--repeats", optarg, 1, BENCH_MAX_REPEATS, &settings->repeats);
    case OPTION_SEED: return parse_count("--seed", optarg, 0, UINT64_MAX, &settings->seed);
    case OPTION_SIZES: return parse_list(optarg, parse_size_item, &plan->sizes);
    case OPTION_THREADS: return parse_threads(optarg, &settings->options.threads);
    case OPTION_TYPES:
        return parse_names(optarg, parse_type_item, SHOAL_U8, SHOAL_F64, &plan->types);
    default: return false;
    }
}

int bench_command(int argc, char **argv)
{
    request asked = {
        .plan.types = {{SHOAL_F32}, 1},
        .plan.sizes = {{1U << 22}, 1},
        .plan.distributions = {{WORKLOAD_UNIFORM}, 1},
        .plan.algorithms = {{SHOAL_ALGORITHM_AUTO}, 1},
        .plan.settings = {.options = SHOAL_OPTIONS_INIT, .repeats = 3, .seed = 1},
    };
    for (int option;
         (option = next_option(argc, argv, bench_syntax.letters, long_options)) != OPTIONS_END;) {
        if (!apply_option(option, &asked))
            return EXIT_BAD_INPUT;
    }
    if (asked.wants_help) {
        (void)fputs(help, stdout);
        return EXIT_DONE;
    }
    if (optind < argc)
        return fail_usage("unexpected argument '%s'", argv[optind]);

    char cpu[] = "cpu";
    int code =
        bench_open_devices(asked.selectors != NULL ? asked.selectors : cpu, &asked.plan.devices);
    if (code == EXIT_DONE)
        code = bench_run(&asked.plan);
    bench_close_devices(&asked.plan.devices);
    return code;
}
