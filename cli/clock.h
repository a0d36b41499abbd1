/* The host's steady clock. */
#ifndef SHOAL_CLI_CLOCK_H
#define SHOAL_CLI_CLOCK_H

#include <time.h>

static inline double host_seconds(void)
{
    struct timespec now = {0, 0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
