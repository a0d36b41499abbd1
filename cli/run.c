/* shoal run */
#include <stdio.h>
#include <unistd.h>

#include "diagnostics.h"
#include "json.h"
#include "kernel/command.h"
#include "kernel/results.h"
#include "kernel/supervise.h"
#include "subcommands.h"

static const char help_start[] = "Usage: shoal run KERNEL_FILE [OPTION]... ARG=VALUE...\n"
                                 "\n"
                                 "Compiles a kernel and launches it once, with no host program.\n"
                                 "\n";

static const char help_end[] =
    "  -g, --debug                for gdb: unoptimised CPU code, run in this very process\n"
    "\n"
    "Examples:\n"
    "  shoal run add.cu --items 4 x=iota:4 y=list:5,6,7,8 z=out:4 n=4 --print z\n"
    "  shoal run add.cu --device opencl --items 1e6 x=x.npy y=y.npy z=out:1e6 n=1e6 \\\n"
    "      --expect z=sum.npy\n"
    "  shoal run image.cu --kernel blur --grid 32,32 --block 16,16 -D RADIUS=2 \\\n"
    "      in=photo.npy out=out:2^18 --save out=blurred.npy\n"
    "\n"
    "Exit codes: 0 done; 1 not as expected; 2 wrong usage, bad input or a compile\n"
    "error; 3 the kernel crashed or wrote outside a buffer, or the device failed.\n";

static const char letters[] = KERNEL_OPTION_LETTERS "g";

static const struct option options[] = {
    KERNEL_LONG_OPTIONS, {"debug", no_argument, NULL, 'g'}, {NULL, 0, NULL, 0}};

const command_syntax run_syntax = {"run", letters, options, KERNEL_OPERANDS};

enum { JSON_VERSION = 1 };

typedef struct timed_job {
    kernel_job *job;
    double seconds;
} timed_job;

static int launch(void *context)
{
    timed_job *timed = context;
    return launch_job(timed->job, &timed->seconds);
}

static int report(const kernel_results *results, double seconds)
{
    const kernel_job *job = results->job;
    const kernel_request *request = job->request;
    const char *selector = shoal_device_describe(job->device)->selector;
    if (request->wants_json) {
        printf("{\n  \"version\": %d", JSON_VERSION);
        print_json_string(",\n  \"kernel\": ", job->kernel->name);
        print_json_string(",\n  \"device\": ", selector);
        printf(",\n  \"seconds\": %.6g", seconds);
    }
    const int code = report_results(results);
    if (request->wants_json)
        printf("\n}\n");
    else if (request->prints.count + request->saves.count + request->expects.count == 0 &&
             isatty(STDERR_FILENO))
        (void)fprintf(stderr, "%s ran on %s. To see a buffer, add --print ARG.\n",
                      job->kernel->name, selector);
    return code;
}

static int run_job(kernel_job *job)
{
    kernel_results results;
    timed_job timed = {job, 0};
    int code = plan_results(&results, job);
    if (code == EXIT_DONE)
        code = job->request->wants_json ? with_output_aside(launch, &timed) : launch(&timed);
    if (code == EXIT_DONE)
        code = collect_results(&results);
    if (code == EXIT_DONE)
        code = report(&results, timed.seconds);
    free_results(&results);
    return code;
}

static int run_request(void *request)
{
    kernel_job job;
    int code = open_job(&job, request);
    if (code == EXIT_DONE)
        code = run_job(&job);
    close_job(&job);
    return code;
}

static int carry_out(void *context)
{
    kernel_request *request = context;
    return request->wants_debugging ? run_request(request) : supervise(run_request, request);
}

int run_command(int argc, char **argv)
{
    static const kernel_command command = {&run_syntax, help_start, help_end, NULL, carry_out};
    kernel_request request;
    return serve_kernel_command(&command, argc, argv, &request, &request);
}
