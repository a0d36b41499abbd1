#include "bench_report.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "arguments.h"
#include "json.h"

enum { JSON_VERSION = 1 };

static uint32_t thread_limit(const bench_settings *settings)
{
    return settings->options.threads != 0 ? settings->options.threads : shoal_default_threads();
}

static bool is_descending(const bench_settings *settings)
{
    return (settings->options.flags & SHOAL_DESCENDING) != 0;
}

static const char *name_of(const bench_device *device)
{
    return shoal_device_describe(device->handle)->name;
}

static void begin_table(const bench_settings *settings, const bench_devices *devices,
                        bool has_choices)
{
    const uint32_t threads = thread_limit(settings);
    printf("shoal %s (%s, %" PRIu32 " thread%s) beside qsort (1 thread), %s, median of %" PRIu64
           "\n",
           shoal_version(), shoal_isa(), threads, threads == 1 ? "" : "s",
           is_descending(settings) ? "descending" : "ascending", settings->repeats);
    for (size_t i = 0; has_choices && i < devices->count; i++)
        printf("  %-9s %s\n", devices->items[i].selector, name_of(&devices->items[i]));
    printf("\n%-4s  %10s  %-13s  ", "type", "keys", "distribution");
    if (has_choices)
        printf("%-8s  %-9s  %12s  %7s  %8s  %7s", "device", "algorithm", "shoal ns/key", "kernel",
               "transfer", "qsort");
    else
        printf("%12s  %12s", "shoal ns/key", "qsort ns/key");
    printf("  %9s\n", "speed-up");
}

static void print_table_time(int width, double time)
{
    if (isnan(time))
        printf("%*s  ", width, "-");
    else
        printf("%*.2f  ", width, time);
}

static void print_table_row(bench_case input, const bench_contender *contender, double qsort_time,
                            bool has_choices)
{
    printf("%-4s  %10zu  %-13s  ", shoal_type_name(input.type), input.n,
           workload_distribution_name(input.distribution));
    if (has_choices)
        printf("%-8s  %-9s  ", contender->device->selector, algorithm_name(contender->algorithm));
    print_table_time(12, contender->times.whole);
    if (has_choices) {
        print_table_time(7, contender->times.kernel);
        print_table_time(8, contender->times.transfer);
    }
    print_table_time(has_choices ? 7 : 12, qsort_time);
    printf("%8.1fx\n", qsort_time / contender->times.whole);
}

static void end_table(const bench_crossover *crossovers, size_t count, bool is_complete)
{
    for (size_t i = 0; i < count; i++) {
        const bench_crossover *each = &crossovers[i];
        printf("%s%s (%s) %s the CPU %s %zu %s keys (%s), transfers included.\n",
               i == 0 ? "\n" : "", each->contender->device->selector,
               algorithm_name(each->contender->algorithm),
               each->n > 0 ? "overtakes" : "has not overtaken", each->n > 0 ? "from" : "at",
               each->n > 0 ? each->n : each->largest.n, shoal_type_name(each->largest.type),
               workload_distribution_name(each->largest.distribution));
    }
    if (is_complete)
        puts("\nEvery result of shoal was verified, byte for byte, against a plain stable sort.");
}

static void begin_json(const bench_settings *settings, const bench_devices *devices)
{
    printf("{\n  \"version\": %d,\n  \"shoal\": \"%s\",\n  \"isa\": \"%s\",\n", JSON_VERSION,
           shoal_version(), shoal_isa());
    printf("  \"threads\": %" PRIu32 ",\n  \"descending\": %s,\n", thread_limit(settings),
           json_bool(is_descending(settings)));
    printf("  \"repeats\": %" PRIu64 ",\n  \"seed\": %" PRIu64 ",\n  \"devices\": [",
           settings->repeats, settings->seed);
    for (size_t i = 0; i < devices->count; i++) {
        print_json_string(i == 0 ? "\n    {\"selector\": " : ",\n    {\"selector\": ",
                          devices->items[i].selector);
        print_json_string(", \"name\": ", name_of(&devices->items[i]));
        putchar('}');
    }
    printf("\n  ],\n  \"results\": [");
}

static void begin_json_item(bench_case input, const bench_contender *contender, bool is_first)
{
    printf("%s\n    {\"type\": \"%s\", \"n\": %zu, \"distribution\": \"%s\", ", is_first ? "" : ",",
           shoal_type_name(input.type), input.n, workload_distribution_name(input.distribution));
    printf("\"device\": \"%s\", \"algorithm\": \"%s\", ", contender->device->selector,
           algorithm_name(contender->algorithm));
}

static void print_json_time(const char *name, double time)
{
    printf("\"%s_ns_per_key\": ", name);
    if (isnan(time))
        printf("null, ");
    else
        printf("%.5g, ", time);
}

static void print_json_result(bench_case input, const bench_contender *contender, double qsort_time,
                              bool is_first)
{
    begin_json_item(input, contender, is_first);
    print_json_time("shoal", contender->times.whole);
    print_json_time("kernel", contender->times.kernel);
    print_json_time("transfer", contender->times.transfer);
    print_json_time("qsort", qsort_time);
    printf("\"speedup\": %.5g}", qsort_time / contender->times.whole);
}

static void end_json(const bench_crossover *crossovers, size_t count, bool is_complete)
{
    printf("\n  ],\n  \"crossovers\": [");
    for (size_t i = 0; i < count; i++) {
        begin_json_item(crossovers[i].largest, crossovers[i].contender, i == 0);
        if (crossovers[i].n > 0)
            printf("\"overtakes_from\": %zu}", crossovers[i].n);
        else
            printf("\"overtakes_from\": null}");
    }
    printf("%s],\n  \"verified\": %s\n}\n", count > 0 ? "\n  " : "", json_bool(is_complete));
}

void bench_report_begin(const bench_report *report, const bench_settings *settings,
                        const bench_devices *devices)
{
    if (report->is_json)
        begin_json(settings, devices);
    else
        begin_table(settings, devices, report->has_choices);
}

void bench_report_result(bench_report *report, bench_case input, const bench_contender *contender,
                         double qsort_time)
{
    if (report->is_json)
        print_json_result(input, contender, qsort_time, report->results == 0);
    else
        print_table_row(input, contender, qsort_time, report->has_choices);
    report->results++;
}

void bench_report_end(const bench_report *report, const bench_crossover *crossovers, size_t count,
                      bool is_complete)
{
    (report->is_json ? end_json : end_table)(crossovers, count, is_complete);
}
