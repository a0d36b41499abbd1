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

enum { SHOAL_MESSAGE_BYTES = 256 };

typedef struct shoal_saved_error {
    char start[SHOAL_MESSAGE_BYTES];
    char *whole;
} shoal_saved_error;

/* Around work that may get past failures, which mustn't replace the caller's latest. The second
 * returns `outcome`, and unless that is a failure puts the message back, at its old address. */
void shoal_save_error(shoal_saved_error *saved);
shoal_status shoal_restore_error(const shoal_saved_error *saved, shoal_status outcome);

#define RETURN_IF_FAILED(step)                                                                     \
    do {                                                                                           \
        shoal_status failure = (step);                                                             \
        if (UNLIKELY(failure != SHOAL_OK))                                                         \
            return failure;                                                                        \
    } while (0)

#endif
