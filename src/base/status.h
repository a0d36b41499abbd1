/* Failing with a message. */
#ifndef SHOAL_BASE_STATUS_H
#define SHOAL_BASE_STATUS_H

#include <shoal/base.h>

#include "base/compiler.h"

/* Records a message of any length for this thread's shoal_last_error(), which may be an argument.
 */
void shoal_set_error(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* `return shoal_fail(status, format, ...)`. As a macro, it lets compilers see the status. */
#define shoal_fail(status, ...) (shoal_set_error(__VA_ARGS__), (status))

#define RETURN_IF_FAILED(step)                                                                     \
    do {                                                                                           \
        shoal_status failure = (step);                                                             \
        if (UNLIKELY(failure != SHOAL_OK))                                                         \
            return failure;                                                                        \
    } while (0)

#endif
