/* What shoal profile measures. */
#ifndef SHOAL_CLI_PROFILE_MEASURE_H
#define SHOAL_CLI_PROFILE_MEASURE_H

#include "kernel/job.h"

enum { MOST_REPEATS = 100 };

/* The writes, the launch and the reads, done once. */
typedef struct timed_round {
    shoal_profile *profile;
    const shoal_activity *launch;
} timed_round;

typedef struct measurements {
    kernel_job *job;
    size_t repeats;
    uint64_t traffic; /* the launch's; with 0, measure_job takes the buffers' size */
    bool is_traffic_given;
    size_t copy_bytes;
    double copy_rate;
    const char **subjects;            /* each activity's argument or kernel */
    timed_round rounds[MOST_REPEATS]; /* from the fastest launch to the slowest */
    const timed_round *median;
} measurements;

/* The caller sets the first three fields, and calls free_measurements whatever the exit code. The
 * buffers are left as after one launch. */
int measure_job(measurements *found);
void free_measurements(measurements *found);

#endif
