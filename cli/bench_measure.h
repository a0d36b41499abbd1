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

typedef struct bench_device {
    const char *selector;
    shoal_device *handle;
    shoal_queue *queue; /* NULL unless the keys always travel to the device */
} bench_device;

/* Medians, in nanoseconds a key. The last two are of a sort of a buffer, on the device's clock, and
 * NAN if the device has no queue or can't hold the keys at once. */
typedef struct bench_times {
    double whole; /* the call on host memory */
    double kernel;
    double transfer; /* there and back */
} bench_times;

typedef struct bench_contender {
    const bench_device *device; /* NULL: qsort */
    uint32_t algorithm;
    bench_times times;
} bench_contender;

/* Sets the times of all, which take turns on the same input. Returns an exit code, and has said why
 * unless it is EXIT_DONE. A wrong result is EXIT_VERDICT. */
int bench_measure(const bench_settings *settings, bench_case input, bench_contender *contenders,
                  size_t count);

#endif
