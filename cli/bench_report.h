/* The output of shoal bench, written a result at a time. */
#ifndef SHOAL_CLI_BENCH_REPORT_H
#define SHOAL_CLI_BENCH_REPORT_H

#include "bench_device.h"

/* Where a device, transfers included, overtakes the CPU's default sort. */
typedef struct bench_crossover {
    bench_case largest; /* where the search began */
    const bench_contender *contender;
    size_t n; /* the device won at each size from here up; 0 if it lost at the largest */
} bench_crossover;

typedef struct bench_report {
    bool is_json;
    bool has_choices; /* of device or algorithm, which give a table more columns */
    size_t results;   /* so far */
} bench_report;

void bench_report_begin(const bench_report *report, const bench_settings *settings,
                        const bench_devices *devices);
void bench_report_result(bench_report *report, bench_case input, const bench_contender *contender,
                         double qsort_time);

/* Not complete: a failure cut the run short. */
void bench_report_end(const bench_report *report, const bench_crossover *crossovers, size_t count,
                      bool is_complete);

#endif
