/* shoal tune sort */
#include <inttypes.h>
#include <stdio.h>

#include "cli/clock.h"
#include "cli/diagnostics.h"
#include "cli/json.h"
#include "cli/kernel/supervise.h"
#include "progress.h"
#include "request.h"
#include "table.h"

#define DEFAULT_BUDGET 60.0

enum { JSON_VERSION = 1, CLASSES = 2 /* keys alone, and with values */ };

typedef struct sort_tuning {
    const tune_request *request;
    double start, budget;
} sort_tuning;

/* Two ways to sort, and the size from which the second is the faster. */
typedef struct crossing {
    const char *small, *large;
    uint64_t from;
    size_t count;
    const shoal_tune_sort_timing *timings;
    bool may_be_unknown; /* which a `from` of 0 then means */
} crossing;

static bool goes_on(const shoal_tune_report *so_far, void *context)
{
    const sort_tuning *run = context;
    show_progress(so_far, host_seconds() - run->start, run->budget);
    return true;
}

static cell spell_number(const void *context, size_t sweep, int64_t value)
{
    (void)context, (void)sweep;
    cell made;
    (void)snprintf(made.text, sizeof made.text, "%" PRId64, value);
    return made;
}

static void print_parameters_json(const void *context, const int64_t *values)
{
    const shoal_tune_report *report = context;
    printf("\"parameters\": {");
    for (size_t i = 0; i < report->sweep_count; i++) {
        print_json_string(i > 0 ? ", " : "", report->names[i]);
        printf(": %" PRId64, values[i]);
    }
    putchar('}');
}

static void print_algorithm(bool as_json, const char *name, uint64_t n,
                            const shoal_tune_report *report)
{
    const search_view view = {report, report->names, spell_number, print_parameters_json, report};
    if (as_json) {
        printf(",\n      \"%s\": {\n        \"n\": %" PRIu64, name, n);
        print_search_json(&view, "        ");
        printf("\n      }");
    } else {
        printf("\nThe %s sort of %" PRIu64 " keys: ", name, n);
        print_search(&view);
    }
}

static void print_crossing_json(crossing ways)
{
    printf(",\n      \"%s_from\": ", ways.large);
    if (ways.from == UINT64_MAX)
        printf("null");
    else
        printf("%" PRIu64, ways.from);
    printf(",\n      \"%s_timings\": [", ways.large);
    for (size_t i = 0; i < ways.count; i++)
        printf("%s\n        {\"n\": %" PRIu64 ", \"%s_seconds\": %.6g, \"%s_seconds\": %.6g}",
               i > 0 ? "," : "", ways.timings[i].n, ways.small, ways.timings[i].small_seconds,
               ways.large, ways.timings[i].large_seconds);
    printf("\n      ]");
}

static void print_crossing(const char *title, crossing ways)
{
    printf("\n%s:\n\n  %10s  %8s  %8s  the share of their total that %s took\n", title, "keys",
           ways.small, ways.large, ways.large);
    for (size_t i = 0; i < ways.count; i++) {
        const shoal_tune_sort_timing *timing = &ways.timings[i];
        const cell small = time_cell(timing->small_seconds);
        const cell large = time_cell(timing->large_seconds);
        printf("  %10" PRIu64 "  %8s  %8s  ", timing->n, small.text, large.text);
        print_bar(timing->large_seconds / (timing->small_seconds + timing->large_seconds));
    }
    if (ways.from == UINT64_MAX)
        printf("\nCrossover: none; %s is faster.\n", ways.small);
    else if (ways.from == 0 && ways.may_be_unknown)
        printf("\nCrossover: beyond these sizes, so an estimate goes on deciding.\n");
    else if (ways.from <= ways.timings[0].n / 2)
        printf("\nCrossover: %s at every size that was timed.\n", ways.large);
    else
        printf("\nCrossover: %s from %" PRIu64 " keys.\n", ways.large, ways.from);
}

static void print_class(const tune_request *request, size_t value_size,
                        const shoal_tune_sort_report *report)
{
    const bool as_json = request->launch.wants_json;
    const char *type = shoal_type_name(request->type);
    const crossing algorithms = {
        "bitonic", "radix", report->radix_from, report->radix_timing_count, report->radix_timings,
        false};
    const crossing places = {
        "cpu", "device", report->device_from, report->device_timing_count, report->device_timings,
        true};
    if (as_json)
        printf(
            "%s\n    {\n      \"type\": \"%s\",\n      \"value_size\": %zu,\n      \"saved\": %s",
            value_size > 0 ? "," : "", type, value_size, json_bool(report->is_saved));
    else
        printf("\n== %s keys%s ==\n", type, value_size > 0 ? " with values" : "");
    print_algorithm(as_json, "radix", report->n, report->radix);
    print_algorithm(as_json, "bitonic", report->bitonic_n, report->bitonic);
    if (as_json) {
        print_crossing_json(algorithms);
        print_crossing_json(places);
        printf("\n    }");
        return;
    }
    print_crossing("Sorts of a buffer", algorithms);
    print_crossing("Sorts of host memory, copies included", places);
    if (report->is_saved)
        printf("Saved for this device's sorts of %zu-bit keys%s.\n",
               8 * shoal_type_size(request->type), value_size > 0 ? " with values or indices" : "");
}

static void print_reports(const sort_tuning *run, const shoal_device_info *device,
                          shoal_tune_sort_report *const reports[CLASSES])
{
    const bool as_json = run->request->launch.wants_json;
    const double seconds = host_seconds() - run->start;
    if (as_json) {
        printf("{\n  \"version\": %d", JSON_VERSION);
        print_json_string(",\n  \"device\": ", device->selector);
        printf(",\n  \"seconds\": %.6g,\n  \"sorts\": [", seconds);
    } else if (reports[0] == NULL) {
        printf("The cpu device's sorts have nothing to tune. Without another device, auto always "
               "uses them.\n");
    } else {
        printf("Tuned the sorts of %s (%s) for %.1f s.\n", device->selector, device->name, seconds);
    }
    for (size_t i = 0; i < CLASSES && reports[i] != NULL; i++)
        print_class(run->request, i * sizeof(uint32_t), reports[i]);
    if (as_json)
        printf("\n  ]\n}\n");
}

static int open_device(const tune_request *request, shoal_device **device)
{
    if (request->has_device)
        return exit_code_of(shoal_device_open(request->launch.device, device));
    if (shoal_device_open("gpu", device) == SHOAL_OK ||
        shoal_device_open("opencl", device) == SHOAL_OK)
        return EXIT_DONE;
    return exit_code_of(shoal_device_open("cpu", device));
}

static int tune_class(sort_tuning *run, shoal_device *device, size_t index,
                      shoal_tune_sort_report **report)
{
    const double least = 1e-9; /* 0 would ask for the default */
    const tune_request *request = run->request;
    const double left = run->budget - (host_seconds() - run->start);
    const shoal_status status = shoal_tune_sort(
        device, request->type, index * sizeof(uint32_t), request->launch.size.items,
        SHOAL_TUNE_OPTIONS(.flags = request->saves ? 0 : SHOAL_TUNE_NO_SAVE,
                           .budget = left > 0 ? left / (double)(CLASSES - index) : least,
                           .progress = goes_on, .context = run),
        report);
    end_progress();
    if (status == SHOAL_OK && request->saves && !(*report)->is_saved && index == 0)
        fail(EXIT_DONE, "warning: nothing was saved; set SHOAL_CACHE_DIR to a private folder");
    return exit_code_of(status);
}

static int tune_device(void *context)
{
    sort_tuning *run = context;
    shoal_device *device = NULL;
    int code = open_device(run->request, &device);
    if (code != EXIT_DONE)
        return code;
    const shoal_device_info *info = shoal_device_describe(device);
    blame_crashes_on("a sort on %s", info->selector);
    shoal_tune_sort_report *reports[CLASSES] = {NULL};
    for (size_t i = 0; i < CLASSES && code == EXIT_DONE && info->backend != SHOAL_BACKEND_CPU; i++)
        code = tune_class(run, device, i, &reports[i]);
    if (code == EXIT_DONE)
        print_reports(run, info, reports);
    for (size_t i = 0; i < CLASSES; i++)
        shoal_tune_sort_report_release(reports[i]);
    shoal_device_release(device);
    return code;
}

int tune_sorts(const tune_request *request)
{
    sort_tuning run = {request, host_seconds(),
                       request->budget > 0 ? request->budget : DEFAULT_BUDGET};
    return supervise(tune_device, &run);
}
