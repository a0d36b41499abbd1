/* Checking a launch whose arguments are bound. */
#ifndef SHOAL_CHECK_CHECK_H
#define SHOAL_CHECK_CHECK_H

#include "check/findings.h"

typedef struct shoal_inspection {
    double time_limit;
    bool is_output[SHOAL_MOST_PARAMETERS];
    bool tells_size;  /* as in findings.h */
    bool is_kept;     /* the buffers get what the kernel wrote, and what it prints is shown */
    bool was_stopped; /* an answer: it crashed or ran out of time */
} shoal_inspection;

/* Adds to `findings`. */
shoal_status shoal_inspect(const shoal_launch_plan *plan, shoal_inspection *inspection,
                           shoal_findings *findings);

/* For a plan with no sizes yet: checks it at `size`, or at several if that leaves the block open.
 */
shoal_status shoal_inspect_sizes(shoal_launch_plan *plan, shoal_launch_size size,
                                 shoal_inspection *inspection, shoal_findings *findings);

/* What SHOAL_CHECK knows to be unwritten in a buffer, or NULL if nothing is. In watch.c. */
uint64_t *shoal_blank_bytes(shoal_buffer *buffer);

#endif
