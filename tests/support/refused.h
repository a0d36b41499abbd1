/* Checking that a call refused its arguments, and said why. */
#ifndef TESTS_SUPPORT_REFUSED_H
#define TESTS_SUPPORT_REFUSED_H

#include <string.h>

#include <shoal/base.h>

#include "support/testing.h"

static inline void assert_refused(shoal_status status, const char *cause)
{
    if (status != SHOAL_ERROR_ARGUMENT || !strstr(shoal_last_error(), cause))
        fail_msg("wanted a refusal with \"%s\"; got status %d, \"%s\"", cause, status,
                 shoal_last_error());
}

#endif
