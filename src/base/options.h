/* Reading a caller's options, which may have been compiled against another version. */
#ifndef SHOAL_BASE_OPTIONS_H
#define SHOAL_BASE_OPTIONS_H

#include <shoal/base.h>

/* Fills every field of `*options` from `given`, which is not NULL, and checks their values. */
shoal_status shoal_read_options(const char *function, const shoal_options *given,
                                shoal_options *options);

#endif
