/* A whole run of shoal bench: every combination, and where each device overtakes the CPU. */
#ifndef SHOAL_CLI_BENCH_RUN_H
#define SHOAL_CLI_BENCH_RUN_H

#include "bench_report.h"

enum { BENCH_MAX_LIST_LENGTH = 64 };

typedef struct bench_list {
    uint64_t items[BENCH_MAX_LIST_LENGTH];
    size_t length;
} bench_list;

typedef struct bench_plan {
    bench_list types;
    bench_list sizes;
    bench_list distributions;
    bench_list algorithms;
    bench_devices devices;
    bench_settings settings;
    bench_report report;
} bench_plan;

/* Prints the report, and returns an exit code. */
int bench_run(bench_plan *plan);

#endif
