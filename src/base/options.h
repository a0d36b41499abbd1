/* Reading a caller's options, which may have been compiled against another version. */
#ifndef SHOAL_BASE_OPTIONS_H
#define SHOAL_BASE_OPTIONS_H

#include <shoal/base.h>

#include "base/compiler.h"

#define SHOAL_KNOWN_FLAGS (SHOAL_DESCENDING | SHOAL_NAN_FIRST)

shoal_status shoal_read_unusual_options(const char *function, const shoal_options *given,
                                        shoal_options *options);

/* Options that are known to be right at a glance, and name no device or scratch. */
ALWAYS_INLINE bool are_usual_options(const shoal_options *given)
{
    return given->struct_size == sizeof *given && !(given->flags & ~SHOAL_KNOWN_FLAGS) &&
           given->threads <= SHOAL_MAX_THREADS && !given->algorithm && !given->device &&
           !given->scratch_size;
}

/* Fills every field of `*options` from `given`, and checks their values. */
ALWAYS_INLINE shoal_status read_options(const char *function, const shoal_options *given,
                                        shoal_options *options)
{
    if (!given) {
        *options = (shoal_options)SHOAL_OPTIONS_INIT;
        return SHOAL_OK;
    }
    if (UNLIKELY(!are_usual_options(given)))
        return shoal_read_unusual_options(function, given, options);
    *options = *given;
    return SHOAL_OK;
}

#endif
