/* A caller's shoal_build_options. */
#ifndef SHOAL_API_BUILD_OPTIONS_H
#define SHOAL_API_BUILD_OPTIONS_H

#include "lang/lang.h"

/* Checks `given`, which may be NULL, and adds it to a source that has its text or its file. */
shoal_status shoal_read_build_options(const char *function, const shoal_build_options *given,
                                      shoal_source *source, uint32_t *flags);

#endif
