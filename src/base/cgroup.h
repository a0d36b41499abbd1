/* The limits of this process's control groups. */
#ifndef SHOAL_BASE_CGROUP_H
#define SHOAL_BASE_CGROUP_H

#include <stdint.h>

#define SHOAL_NO_QUOTA UINT32_MAX

/* The least quota of our cgroup and its visible ancestors, version 1 or 2, rounded up to whole
 * CPUs; SHOAL_NO_QUOTA if none can be read. `root` goes before every path: "" but in tests. */
uint32_t shoal_cgroup_quota(const char *root);

/* Their least limit on memory, in bytes; UINT64_MAX if none can be read. */
uint64_t shoal_cgroup_memory(const char *root);

#endif
