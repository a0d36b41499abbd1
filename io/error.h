/* Failures of reading and writing. Every function in io/ that takes an io_error returns false
 * after filling it in, and none prints. */
#ifndef SHOAL_IO_ERROR_H
#define SHOAL_IO_ERROR_H

#include <stdbool.h>
#include <stddef.h>

#include <shoal/shoal.h>

typedef struct io_error {
    bool is_system; /* the system failed, rather than the input or a path being wrong */
    char message[8192];
} io_error;

/* The input is wrong. The message is "FILE: " and the formatted text. */
__attribute__((format(printf, 3, 4))) void io_bad_input(io_error *error, const char *file,
                                                        const char *format, ...);

/* Adds to the end of the message. */
__attribute__((format(printf, 2, 3))) void io_append(io_error *error, const char *format, ...);

/* A system call failed with errno. The message is "FILE: can't ACTION: CAUSE". */
void io_failed_call(io_error *error, const char *file, const char *action);

/* Whether a library call succeeded; if not, `error` gets its message. */
bool io_succeeded(shoal_status status, const char *file, io_error *error);

enum { IO_EXCERPT_BYTES = 48 };

typedef struct io_excerpt {
    char text[4 * IO_EXCERPT_BYTES + 4];
} io_excerpt;

/* The start of some input, fit to show in a message: UTF-8, with control characters escaped. */
io_excerpt io_excerpt_of(const char *text, size_t length);

#endif
