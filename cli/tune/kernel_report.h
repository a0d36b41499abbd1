/* What `shoal tune` prints for a kernel. */
#ifndef SHOAL_CLI_TUNE_KERNEL_REPORT_H
#define SHOAL_CLI_TUNE_KERNEL_REPORT_H

#include "space.h"

typedef struct kernel_outcome {
    char kernel[2 * VALUE_BYTES];
    device_facts device;
    double seconds;
    int64_t fastest[SHOAL_MAX_SWEEPS]; /* the best choice, after its sizes have met their rivals */
    bool is_saved;
} kernel_outcome;

/* With --json it leaves the object open. */
void print_kernel_report(const search_space *space, const shoal_tune_report *report,
                         const kernel_outcome *outcome);

#endif
