/* Failing with a message. */
#ifndef SHOAL_BASE_STATUS_H
#define SHOAL_BASE_STATUS_H

#include <shoal/base.h>

/* Records a sentence for this thread's shoal_last_error() and returns `status`. */
shoal_status shoal_fail(shoal_status status, const char *format, ...)
    __attribute__((format(printf, 2, 3), cold));

#endif
