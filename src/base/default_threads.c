#include <pthread.h>
#include <sched.h>

#include <shoal/base.h>

#include "base/cgroup.h"
#include "base/environment.h"

/* The kernel refuses a mask smaller than its own, which may be larger than a cpu_set_t. */
enum { MOST_CPUS = 16384 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static uint32_t limit;

static void read_limit(void)
{
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    uint32_t quota = shoal_cgroup_quota("");
    limit = quota < SHOAL_MAX_THREADS ? quota : SHOAL_MAX_THREADS;
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
}

/* Not remembered: each thread has a mask of its own, and may change it. */
static uint32_t cpus_in_affinity_mask(void)
{
    cpu_set_t mask[MOST_CPUS / CPU_SETSIZE];
    for (size_t size = sizeof *mask; size <= sizeof mask; size *= 2) {
        if (sched_getaffinity(0, size, mask) == 0)
            return (uint32_t)CPU_COUNT_S(size, mask);
    }
    return 1;
}

uint32_t shoal_default_threads(void)
{
    uint32_t asked = shoal_get_environment()->threads;
    if (asked != 0)
        return asked;
    (void)pthread_once(&once, read_limit);
    uint32_t cpus = cpus_in_affinity_mask();
    return cpus < limit ? cpus : limit;
}
