/* The output of shoal bench, written a result at a time. */
#ifndef SHOAL_CLI_BENCH_REPORT_H
#define SHOAL_CLI_BENCH_REPORT_H

#include "bench_measure.h"

typedef struct bench_format {
    void (*begin)(const bench_settings *settings);
    void (*result)(bench_case input, bench_times times, bool is_first);
    void (*end)(bool is_complete); /* not complete: a failure cut the run short */
} bench_format;

extern const bench_format bench_table;
extern const bench_format bench_json;

#endif
