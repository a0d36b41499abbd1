/* shoal selftest */
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "arguments.h"
#include "conformance/suite.h"
#include "diagnostics.h"
#include "json.h"
#include "kernel/supervise.h"
#include "subcommands.h"

static const char help[] =
    "Usage: shoal selftest [--device SELECTOR] [--json] [CASE]...\n"
    "\n"
    "Runs the conformance suite: the whole kernel language, buffers and queues. It\n"
    "names each case that fails, and each that is skipped because the device lacks\n"
    "a feature. With CASE, it runs only those whose names start so.\n"
    "\n"
    "Options:\n"
    "      --device SELECTOR  test only this device (default: all of 'shoal devices')\n"
    "      --json             print every case as JSON\n"
    "  -h, --help             show this help\n"
    "\n"
    "Examples:\n"
    "  shoal selftest\n"
    "  shoal selftest --device opencl:0 atomics tiles/bytes\n"
    "\n"
    "Exit codes: 0 no case failed; 1 some did; 2 wrong usage; 3 a device can't run\n"
    "kernels, or crashed.\n";

enum { JSON_VERSION = 1 };

typedef struct selftest {
    const char *selector; /* NULL: every device */
    bool wants_json;
    char **prefixes; /* ended by a NULL */
    bool shows_progress;
    size_t devices_tested;
    const shoal_device_info *device; /* the one under test, as are the counts */
    size_t counts[3];                /* by conformance_outcome */
} selftest;

static bool starts_with(const char *name, const char *prefix)
{
    return strncmp(name, prefix, strlen(prefix)) == 0;
}

static bool begin_case(void *context, const char *name)
{
    const selftest *test = context;
    bool is_chosen = test->prefixes[0] == NULL;
    for (char **prefix = test->prefixes; *prefix != NULL; prefix++)
        is_chosen |= starts_with(name, *prefix);
    if (!is_chosen)
        return false;
    blame_crashes_on("the case %s on %s", name, test->device->selector);
    (void)fflush(stdout);
    if (test->shows_progress)
        (void)fprintf(stderr, "  %s\r", name);
    return true;
}

static void end_case(void *context, const char *name, conformance_outcome outcome,
                     const char *detail)
{
    static const char *const outcome_names[] = {[CONFORMANCE_PASSED] = "passed",
                                                [CONFORMANCE_FAILED] = "failed",
                                                [CONFORMANCE_SKIPPED] = "skipped"};
    selftest *test = context;
    const bool is_first = test->counts[0] + test->counts[1] + test->counts[2] == 0;
    test->counts[outcome]++;
    if (test->shows_progress)
        (void)fprintf(stderr, "  %*s\r", (int)strlen(name), "");
    if (test->wants_json) {
        print_json_string(is_first ? "\n      {\"name\": " : ",\n      {\"name\": ", name);
        print_json_string(", \"outcome\": ", outcome_names[outcome]);
        if (outcome != CONFORMANCE_PASSED)
            print_json_string(", \"detail\": ", detail);
        putchar('}');
    } else if (outcome != CONFORMANCE_PASSED) {
        printf("  %s %s: %s\n", outcome == CONFORMANCE_FAILED ? "FAILED " : "skipped", name,
               detail);
    }
}

static int run_suite(selftest *test, shoal_device *device)
{
    memset(test->counts, 0, sizeof test->counts);
    if (test->wants_json) {
        printf("%s", test->devices_tested++ == 0 ? "" : ",");
        print_json_string("\n    {\"selector\": ", test->device->selector);
        print_json_string(", \"name\": ", test->device->name);
        printf(", \"cases\": [");
    } else {
        printf("%s: %s\n", test->device->selector, test->device->name);
    }
    conformance_run(device, &(conformance_listener){test, begin_case, end_case});
    const size_t failed = test->counts[CONFORMANCE_FAILED];
    printf(test->wants_json ? "\n    ], \"passed\": %zu, \"failed\": %zu, \"skipped\": %zu}"
                            : "  %zu passed, %zu failed, %zu skipped\n",
           test->counts[CONFORMANCE_PASSED], failed, test->counts[CONFORMANCE_SKIPPED]);
    return failed > 0 ? EXIT_VERDICT : EXIT_DONE;
}

static int test_device(selftest *test, const char *selector)
{
    shoal_device *device = NULL;
    int code = exit_code_of(shoal_device_open(selector, &device));
    if (code == EXIT_DONE) {
        test->device = shoal_device_describe(device);
        code = exit_code_of(shoal_backend_status(test->device->backend));
    }
    if (code == EXIT_DONE)
        code = run_suite(test, device);
    shoal_device_release(device);
    return code;
}

static int test_devices(void *context)
{
    selftest *test = context;
    if (test->wants_json)
        printf("{\n  \"version\": %d,\n  \"devices\": [", JSON_VERSION);
    int worst = test->selector != NULL ? test_device(test, test->selector) : EXIT_DONE;
    for (size_t i = 0; test->selector == NULL && i < shoal_device_count(); i++) {
        const int code = test_device(test, shoal_device_at(i)->selector);
        worst = code > worst ? code : worst;
    }
    if (test->wants_json)
        printf("\n  ],\n  \"ok\": %s\n}\n", json_bool(worst == EXIT_DONE));
    return worst;
}

/* Runs no case, and forgets the prefix at `context` once a name has it. */
static bool look_for_prefix(void *context, const char *name)
{
    const char **prefix = context;
    if (*prefix != NULL && starts_with(name, *prefix))
        *prefix = NULL;
    return false;
}

int selftest_command(int argc, char **argv)
{
    enum { OPTION_DEVICE = FIRST_LONG_OPTION, OPTION_JSON };
    static const struct option options[] = {
        {"device", required_argument, NULL, OPTION_DEVICE},
        {"help", no_argument, NULL, 'h'},
        {"json", no_argument, NULL, OPTION_JSON},
        {NULL, 0, NULL, 0},
    };
    selftest test = {0};
    for (int option; (option = next_option(argc, argv, ":h", options)) != OPTIONS_END;) {
        switch (option) {
        case 'h': (void)fputs(help, stdout); return EXIT_DONE;
        case OPTION_DEVICE: test.selector = optarg; break;
        case OPTION_JSON: test.wants_json = true; break;
        default: return EXIT_BAD_INPUT;
        }
    }
    for (int i = optind; i < argc; i++) {
        const char *unknown = argv[i];
        conformance_run(NULL, &(conformance_listener){&unknown, look_for_prefix, NULL});
        if (unknown != NULL)
            return fail_usage("no case's name starts with '%s'", unknown);
    }
    test.prefixes = argv + optind;
    test.shows_progress = !test.wants_json && isatty(STDERR_FILENO);
    return supervise(test_devices, &test);
}
