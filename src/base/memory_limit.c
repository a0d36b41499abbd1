#include <pthread.h>
#include <unistd.h>

#include <shoal/base.h>

#include "base/cgroup.h"

size_t shoal_memory_limit(void)
{
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    const uint64_t allowed = shoal_cgroup_memory("");
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
    const uint64_t installed = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    return allowed < installed ? allowed : installed;
}
