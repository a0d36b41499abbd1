/* shoal check */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "diagnostics.h"
#include "json.h"
#include "kernel/command.h"
#include "kernel/results.h"
#include "subcommands.h"

static const char help_start[] =
    "Usage: shoal check KERNEL_FILE [OPTION]... ARG=VALUE...\n"
    "\n"
    "Runs a kernel on the CPU with every access observed. It finds races, accesses\n"
    "out of bounds, reads of what was never written, elements of out:N that nobody\n"
    "wrote, divergent barriers and endless loops. Where --block may be left out and\n"
    "is, it checks several sizes.\n"
    "\n";

static const char help_end[] =
    "\n"
    "Options of check:\n"
    "      --time-limit SECONDS   of processor time for a launch (default: 10 for\n"
    "                             each block)\n"
    "\n"
    "Examples:\n"
    "  shoal check add.cu --items 1000 x=iota:1000 y=iota:1000 z=out:1000 n=1000\n"
    "  shoal check sum.cu --kernel total --grid 8 --block 256 x=random:2048 sum=out:8\n"
    "  SHOAL_CHECK=1 ./my_program    # checks every CPU launch of a host program\n"
    "\n"
    "Exit codes: 0 no fault; 1 faults, or not as expected; 2 wrong usage, bad input\n"
    "or a compile error; 3 the system failed.\n";

enum { OPTION_TIME_LIMIT = FIRST_OWN_OPTION, JSON_VERSION = 1 };

static const struct option options[] = {
    KERNEL_LONG_OPTIONS,
    {"time-limit", required_argument, NULL, OPTION_TIME_LIMIT},
    {NULL, 0, NULL, 0},
};

const command_syntax check_syntax = {"check", KERNEL_OPTION_LETTERS, options, KERNEL_OPERANDS};

typedef struct check {
    kernel_request request;
    kernel_job job;
    double time_limit;
    shoal_findings *findings;
} check;

static int launch(void *context)
{
    check *asked = context;
    const kernel_job *job = &asked->job;
    const size_t count = job->kernel->parameter_count;
    const char **outputs = calloc(count + 1, sizeof *outputs);
    if (outputs == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    for (size_t i = 0, used = 0; i < count; i++) {
        if (job->values[i].is_output)
            outputs[used++] = job->kernel->parameters[i]->name;
    }
    size_t argument_count = 0;
    const shoal_argument *arguments = launch_arguments(job, &argument_count);
    const shoal_status status = shoal_check_launch(
        job->queue, job->program, job->kernel->name, &job->request->size, arguments, argument_count,
        SHOAL_CHECK_OPTIONS(.time_limit = asked->time_limit, .outputs = outputs), &asked->findings);
    free(outputs);
    return kernel_exit_code(status);
}

static void print_json_place(const char *before, const char *file, uint32_t line)
{
    print_json_string(before, file);
    printf(", \"line\": %u", line);
}

static void print_json_triple(const char *name, const uint32_t triple[3])
{
    printf(", \"%s\": [%u, %u, %u]", name, triple[0], triple[1], triple[2]);
}

static void print_json_finding(const shoal_finding *finding)
{
    printf("{\"kind\": \"%s\", \"severity\": \"%s\"", shoal_finding_kind_name(finding->kind),
           finding->is_fault ? "error" : "note");
    print_json_place(", \"file\": ", finding->file, finding->line);
    if (finding->name != NULL) {
        print_json_string(", \"name\": ", finding->name);
        printf(", \"index\": %" PRId64, finding->index);
    }
    printf(", \"count\": %" PRIu64, finding->count);
    print_json_triple("block_size", finding->block_size);
    print_json_string(",\n     \"message\": ", finding->message);
    print_json_string(",\n     \"hint\": ", finding->hint);
    printf(",\n     \"parties\": [");
    for (size_t i = 0; i < finding->party_count; i++) {
        const shoal_party *party = finding->parties[i];
        printf("%s\n       {\"action\": \"%s\"", i == 0 ? "" : ",", party->action);
        print_json_place(", \"file\": ", party->file, party->line);
        print_json_triple("block", party->block);
        print_json_triple("thread", party->thread);
        putchar('}');
    }
    printf("],\n     \"ranges\": [");
    for (size_t i = 0; i < finding->range_count; i++)
        printf("%s{\"offset\": %zu, \"length\": %zu}", i == 0 ? "" : ", ",
               finding->ranges[i].offset, finding->ranges[i].length);
    printf("]}");
}

static void begin_json(const check *done)
{
    const shoal_findings *findings = done->findings;
    printf("{\n  \"version\": %d", JSON_VERSION);
    print_json_string(",\n  \"kernel\": ", done->job.kernel->name);
    printf(",\n  \"block_threads\": [");
    for (size_t i = 0; shoal_findings_block_threads(findings, i) > 0; i++)
        printf("%s%u", i == 0 ? "" : ", ", shoal_findings_block_threads(findings, i));
    printf("],\n  \"faults\": %zu,\n  \"findings\": [", shoal_findings_fault_count(findings));
    for (size_t i = 0; i < shoal_findings_count(findings); i++) {
        printf("%s\n    ", i == 0 ? "" : ",");
        print_json_finding(shoal_findings_at(findings, i));
    }
    printf("%s]", shoal_findings_count(findings) > 0 ? "\n  " : "");
}

static void print_text(const check *done)
{
    FILE *stream = saves_to_output(done->job.request) ? stderr : stdout;
    for (size_t i = 0; i < shoal_findings_count(done->findings); i++)
        (void)fputs(shoal_findings_at(done->findings, i)->text, stream);
    (void)fflush(stream);
    if (!isatty(STDERR_FILENO))
        return;
    const size_t faults = shoal_findings_fault_count(done->findings);
    (void)fprintf(stderr, "%s: %zu fault%s, with blocks of", done->job.kernel->name, faults,
                  faults == 1 ? "" : "s");
    for (size_t i = 0; shoal_findings_block_threads(done->findings, i) > 0; i++)
        (void)fprintf(stderr, "%s %u", i == 0 ? "" : ",",
                      shoal_findings_block_threads(done->findings, i));
    (void)fputs(".\n", stderr);
}

static bool has_ended(const shoal_findings *findings)
{
    const shoal_finding *last = shoal_findings_at(findings, shoal_findings_count(findings) - 1);
    return last == NULL ||
           (last->kind != SHOAL_FINDING_TIMEOUT && last->kind != SHOAL_FINDING_CRASH);
}

/* A kernel that didn't end has no results to print, save or compare. */
static int report(const check *done, kernel_results *results)
{
    const bool wants_json = done->job.request->wants_json;
    if (!wants_json)
        print_text(done);
    int code = has_ended(done->findings) ? collect_results(results) : EXIT_DONE;
    if (code != EXIT_DONE)
        return code;
    if (wants_json)
        begin_json(done);
    results->has_faults = shoal_findings_fault_count(done->findings) > 0;
    code = wants_json || has_ended(done->findings) ? report_results(results) : EXIT_VERDICT;
    if (wants_json)
        printf("\n}\n");
    return code;
}

static int check_job(check *asked)
{
    kernel_results results;
    const kernel_request *request = asked->job.request;
    int code = plan_results(&results, &asked->job);
    if (code == EXIT_DONE)
        code = request->wants_json || saves_to_output(request) ? with_output_aside(launch, asked)
                                                               : launch(asked);
    if (code == EXIT_DONE)
        code = report(asked, &results);
    shoal_findings_release(asked->findings);
    free_results(&results);
    return code;
}

static bool apply_time_limit(void *context, int option, const char *value)
{
    (void)option;
    return parse_seconds("--time-limit", value, &((check *)context)->time_limit);
}

static int carry_out(void *context)
{
    check *asked = context;
    kernel_request *request = &asked->request;
    /* Not an error, so that a command line or a --config that is meant for `run` serves here. */
    if (strcmp(request->device, "cpu") != 0)
        fail(EXIT_DONE, "note: checking on the CPU, not on %s", request->device);
    request->device = "cpu";
    request->is_checked = true;
    int code = open_job(&asked->job, request);
    if (code == EXIT_DONE)
        code = check_job(asked);
    close_job(&asked->job);
    return code;
}

int check_command(int argc, char **argv)
{
    static const kernel_command command = {&check_syntax, help_start, help_end, apply_time_limit,
                                           carry_out};
    check asked = {0};
    return serve_kernel_command(&command, argc, argv, &asked.request, &asked);
}
