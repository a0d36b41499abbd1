/* Timing shoal and qsort on one kind of input. */
#ifndef SHOAL_CLI_BENCH_MEASURE_H
#define SHOAL_CLI_BENCH_MEASURE_H

#include <shoal/shoal.h>

#include "workload/generate.h"

enum { BENCH_MAX_REPEATS = 1000 };

typedef struct bench_settings {
    shoal_options options;
    uint64_t repeats;
    uint64_t seed; /* of the first repeat; each later one adds 1 */
} bench_settings;

typedef struct bench_case {
    shoal_type type;
    size_t n;
    workload_distribution distribution;
} bench_case;

/* Medians, in nanoseconds a key. */
typedef struct bench_times {
    double shoal;
    double qsort;
} bench_times;

/* Returns an exit code, and has said why unless it is EXIT_DONE. A wrong result is EXIT_VERDICT. */
int bench_measure(const bench_settings *settings, bench_case input, bench_times *times);

#endif
