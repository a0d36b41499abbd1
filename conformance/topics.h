/* The kernels and the cases of each topic. A list of cases ends with one that has no name. */
#ifndef SHOAL_CONFORMANCE_TOPICS_H
#define SHOAL_CONFORMANCE_TOPICS_H

#include "trial.h"

typedef struct trial_case {
    const char *name;
    void (*run)(trial *t);
} trial_case;

/* Defines a case that runs a shared check on one choice. */
#define DEFINE_CASE(name, check, chosen)                                                           \
    static void name(trial *t)                                                                     \
    {                                                                                              \
        check(t, chosen);                                                                          \
    }

extern const char ascend_source[], atomics_source[], blocks_source[], language_source[],
    launches_source[], pointers_source[], queues_source[], reals_source[], ring_source[],
    tiles_source[], warps_source[];

extern const trial_case ascend_cases[], atomics_cases[], blocks_cases[], language_cases[],
    launches_cases[], pointers_cases[], queues_cases[], reals_cases[], ring_cases[], sorts_cases[],
    tiles_cases[], warps_cases[];

#endif
