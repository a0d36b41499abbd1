/* The activities of a profile. */
#ifndef SHOAL_TRACE_PROFILE_H
#define SHOAL_TRACE_PROFILE_H

#include <shoal/profile.h>

struct shoal_profile {
    char selector[32];
    char device[256];
    uint64_t origin; /* by shoal_nanoseconds */
    size_t count, capacity;
    shoal_activity **activities; /* each is one allocation with all that it points to */
};

/* NULL without memory. */
shoal_profile *shoal_make_profile(const shoal_device_info *device);

/* Adds a copy with its start made relative, its spans in order, and `busy` and `imbalance` set.
 * False without memory. */
bool shoal_add_activity(shoal_profile *profile, const shoal_activity *activity);

#endif
