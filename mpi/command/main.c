/* The shoal-mpi command: starts MPI and reads the arguments. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/diagnostics.h"
#include "ranks.h"
#include "sort.h"

/* help.txt, from which the man page is made too. */
extern const char help_text[];

enum { OPTION_ARGSORT = FIRST_LONG_OPTION, OPTION_NAN_FIRST, OPTION_THREADS, OPTION_TYPE };

static const struct option options[] = {
    {"argsort", no_argument, NULL, OPTION_ARGSORT},
    {"help", no_argument, NULL, 'h'},
    {"nan-first", no_argument, NULL, OPTION_NAN_FIRST},
    {"output", required_argument, NULL, 'o'},
    {"reverse", no_argument, NULL, 'r'},
    {"threads", required_argument, NULL, OPTION_THREADS},
    {"type", required_argument, NULL, OPTION_TYPE},
    {NULL, 0, NULL, 0},
};

static int print_help(void)
{
    (void)fputs(help_text, stdout);
    return EXIT_DONE;
}

static bool apply_option(int option, sort_request *asked)
{
    switch (option) {
    case 'o': asked->output_path = optarg; return true;
    case 'r': asked->options.flags |= SHOAL_DESCENDING; return true;
    case OPTION_ARGSORT: asked->wants_indices = true; return true;
    case OPTION_NAN_FIRST: asked->options.flags |= SHOAL_NAN_FIRST; return true;
    case OPTION_THREADS: return parse_threads(optarg, &asked->options.threads);
    case OPTION_TYPE: return parse_type("--type", optarg, &asked->raw_type);
    default: return false;
    }
}

static int parse_sort(int argc, char **argv, sort_request *asked)
{
    set_subcommand_name(argv[0]);
    int option = 0;
    while ((option = next_option(argc, argv, ":ho:r", options)) != OPTIONS_END) {
        if (option == 'h')
            return print_help();
        if (!apply_option(option, asked))
            return EXIT_BAD_INPUT;
    }
    if (argc - optind != 1)
        return fail_usage("give one file to sort, and -o before the one to write");
    if (asked->output_path == NULL || asked->output_path[0] == '\0')
        return fail_usage("give -o and the name of the file to write");
    asked->input_path = argv[optind];
    return exit_code_of(shoal_environment_status());
}

static int parse(int argc, char **argv, sort_request *asked)
{
    if (argc < 2) {
        (void)fputs(help_text, stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "sort") == 0)
        return parse_sort(argc - 1, argv + 1, asked);
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0)
        return print_help();
    if (strcmp(argv[1], "--version") != 0)
        return fail_usage("unknown command '%s'; the only one is 'sort'", argv[1]);
    printf("shoal-mpi %s\n", shoal_version());
    return EXIT_DONE;
}

/* The first rank parses before the others do, so that help or a complaint is printed once. */
static int run(int argc, char **argv)
{
    sort_request asked = {.options = SHOAL_OPTIONS_INIT};
    int code = is_first_rank() ? parse(argc, argv, &asked) : EXIT_DONE;
    bool goes_on = code == EXIT_DONE && asked.input_path != NULL;
    share_from_first(&goes_on, sizeof goes_on);
    if (goes_on && !is_first_rank())
        code = parse(argc, argv, &asked);
    MPI_Allreduce(MPI_IN_PLACE, &code, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    if (!goes_on || code != EXIT_DONE)
        return code;

    const uint32_t share = threads_for_rank();
    if (asked.options.threads == 0)
        asked.options.threads = share;
    return sort_file(&asked);
}

int main(int argc, char **argv)
{
    reserve_closed_streams();
    /* A write beyond the file size limit then fails with an error that we can report. */
    (void)signal(SIGXFSZ, SIG_IGN);
    set_program_name("shoal-mpi");

    int provided = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    const int code = run(argc, argv);
    MPI_Finalize();
    return code;
}
