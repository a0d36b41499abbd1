/* How many threads this process has. */
#ifndef TESTS_SUPPORT_THREADS_H
#define TESTS_SUPPORT_THREADS_H

#include <sys/stat.h>

#include "support/testing.h"

/* Each thread is a subfolder, and so a link. */
static inline nlink_t count_threads(void)
{
    struct stat tasks;
    assert_int_equal(stat("/proc/self/task", &tasks), 0);
    return tasks.st_nlink - 2;
}

#endif
