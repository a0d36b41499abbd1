/* The shoal command: finds the subcommand and runs it. */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "arguments.h"
#include "config/config.h"
#include "diagnostics.h"
#include "subcommands.h"

static const struct subcommand {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} subcommands[] = {
    {"sort", sort_command, "sort a table, a list of numbers, or a .npy or raw binary file"},
    {"bench", bench_command, "time shoal beside qsort, and verify the results"},
    {"devices", devices_command, "list the devices that can run kernels"},
    {"run", run_command, "compile a kernel and launch it"},
    {"check", check_command, "find a kernel's races and bad accesses"},
    {"profile", profile_command, "time a kernel's copies, launch, blocks and cores"},
    {"tune", tune_command, "find the fastest settings of a kernel, or of a device's sorts"},
    {"compile", compile_command, "write kernels as a C file, for machines with no compiler"},
    {"selftest", selftest_command, "check that each device runs the whole kernel language"},
};

enum { SUBCOMMAND_COUNT = sizeof subcommands / sizeof subcommands[0] };

static const command_syntax *const configurable[] = {
    &bench_syntax,   &check_syntax,     &compile_syntax,
    &profile_syntax, &run_syntax,       &sort_syntax,
    &tune_syntax,    &tune_sort_syntax, NULL,
};

static void print_help(FILE *stream)
{
    (void)fputs("Usage: shoal COMMAND [OPTION]...\n"
                "       shoal --help | --version\n\n"
                "Commands:\n",
                stream);
    for (size_t i = 0; i < SUBCOMMAND_COUNT; i++)
        (void)fprintf(stream, "  %-8s %s\n", subcommands[i].name, subcommands[i].summary);
    (void)fputs("\nExamples:\n"
                "  shoal sort prices.npy -o sorted.npy\n"
                "  shoal run add.cu --items 4 x=iota:4 y=iota:4 z=out:4 n=4 --print z\n"
                "  shoal sort --help\n\n"
                "Environment:\n"
                "  SHOAL_THREADS  the most threads to use, unless --threads is given\n"
                "  SHOAL_ISA      the best instruction set to use: scalar, avx2, avx512 or neon\n"
                "  SHOAL_CHECK    1 checks every launch on the CPU, as 'shoal check' does\n"
                "  SHOAL_TRACE    a file for a trace of all calls and launches, for Perfetto\n\n"
                "Exit codes: 0 done; 1 a negative verdict; 2 wrong usage or bad input;\n"
                "3 a device or the system failed.\n",
                stream);
}

static int start(const struct subcommand *command, int argc, char **argv)
{
    set_subcommand_name(command->name);
    int code = exit_code_of(shoal_environment_status());
    for (size_t i = 0; code == EXIT_DONE && configurable[i] != NULL; i++) {
        if (strcmp(command->name, configurable[i]->name) == 0)
            code = expand_config(configurable[i], configurable, &argc, &argv);
    }
    return code != EXIT_DONE ? code : command->run(argc, argv);
}

static int run_subcommand(int argc, char **argv)
{
    for (size_t i = 0; i < SUBCOMMAND_COUNT; i++) {
        if (strcmp(argv[0], subcommands[i].name) == 0)
            return start(&subcommands[i], argc, argv);
    }
    for (size_t i = 0; i < SUBCOMMAND_COUNT; i++) {
        if (resembles(argv[0], subcommands[i].name))
            return fail_usage("unknown command '%s'; did you mean '%s'?", argv[0],
                              subcommands[i].name);
    }
    return fail_usage("unknown %s '%s'", argv[0][0] == '-' ? "option" : "command", argv[0]);
}

static int run(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0 ||
        strcmp(argv[1], "help") == 0) {
        if (argc > 2)
            return run_subcommand(2, (char *[]){argv[2], (char[]){"--help"}, NULL});
        print_help(stdout);
        return EXIT_DONE;
    }
    if (strcmp(argv[1], "--version") == 0) {
        printf("shoal %s\n", shoal_version());
        return EXIT_DONE;
    }
    return run_subcommand(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
    reserve_closed_streams();
    /* A write beyond the file size limit then fails with an error that we can report. */
    (void)signal(SIGXFSZ, SIG_IGN);

    const int code = run(argc, argv);
    if (fflush(stdout) != 0 || ferror(stdout))
        return fail(EXIT_SYSTEM, "standard output: can't write: %s", strerror(errno));
    return code;
}
