#include "bench_report.h"

#include <inttypes.h>
#include <stdio.h>

enum { JSON_VERSION = 1 };

static uint32_t thread_limit(const bench_settings *settings)
{
    return settings->options.threads != 0 ? settings->options.threads : shoal_default_threads();
}

static bool is_descending(const bench_settings *settings)
{
    return (settings->options.flags & SHOAL_DESCENDING) != 0;
}

static void begin_table(const bench_settings *settings)
{
    const uint32_t threads = thread_limit(settings);
    printf("shoal %s (%s, %" PRIu32 " thread%s) beside qsort (1 thread), %s, median of %" PRIu64
           "\n\n",
           shoal_version(), shoal_isa(), threads, threads == 1 ? "" : "s",
           is_descending(settings) ? "descending" : "ascending", settings->repeats);
    printf("%-4s  %10s  %-13s  %12s  %12s  %9s\n", "type", "keys", "distribution", "shoal ns/key",
           "qsort ns/key", "speed-up");
}

static void print_table_row(bench_case input, bench_times times, bool is_first)
{
    (void)is_first;
    printf("%-4s  %10zu  %-13s  %12.2f  %12.2f  %8.1fx\n", shoal_type_name(input.type), input.n,
           workload_distribution_name(input.distribution), times.shoal, times.qsort,
           times.qsort / times.shoal);
}

static void end_table(bool is_complete)
{
    if (is_complete)
        puts("\nEvery result of shoal was verified, byte for byte, against a plain stable sort.");
}

static void begin_json(const bench_settings *settings)
{
    printf("{\n  \"version\": %d,\n  \"shoal\": \"%s\",\n  \"isa\": \"%s\",\n", JSON_VERSION,
           shoal_version(), shoal_isa());
    printf("  \"threads\": %" PRIu32 ",\n  \"descending\": %s,\n", thread_limit(settings),
           is_descending(settings) ? "true" : "false");
    printf("  \"repeats\": %" PRIu64 ",\n  \"seed\": %" PRIu64 ",\n  \"results\": [",
           settings->repeats, settings->seed);
}

static void print_json_result(bench_case input, bench_times times, bool is_first)
{
    printf("%s\n    {\"type\": \"%s\", \"n\": %zu, \"distribution\": \"%s\", ", is_first ? "" : ",",
           shoal_type_name(input.type), input.n, workload_distribution_name(input.distribution));
    printf("\"shoal_ns_per_key\": %.5g, \"qsort_ns_per_key\": %.5g, \"speedup\": %.5g}",
           times.shoal, times.qsort, times.qsort / times.shoal);
}

static void end_json(bool is_complete)
{
    printf("\n  ],\n  \"verified\": %s\n}\n", is_complete ? "true" : "false");
}

const bench_format bench_table = {begin_table, print_table_row, end_table};
const bench_format bench_json = {begin_json, print_json_result, end_json};
