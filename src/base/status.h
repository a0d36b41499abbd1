/* Failing with a message. */
#ifndef SHOAL_BASE_STATUS_H
#define SHOAL_BASE_STATUS_H

#include <shoal/base.h>

/* Records a sentence for this thread's shoal_last_error(). */
void shoal_set_error(const char *format, ...) __attribute__((format(printf, 1, 2), cold));

/* `return shoal_fail(status, format, ...)`. As a macro, it lets compilers see the status. */
#define shoal_fail(status, ...) (shoal_set_error(__VA_ARGS__), (status))

#endif
