/* Text that is written piece by piece, in memory. */
#ifndef SHOAL_SHIP_STREAM_H
#define SHOAL_SHIP_STREAM_H

#include <stdio.h>

#include "base/status.h"

/* It starts zeroed. `bytes` is for its owner to free, after shoal_close_stream. */
typedef struct shoal_stream {
    FILE *file;
    char *bytes;
    size_t length;
    bool has_failed;
} shoal_stream;

/* A lack of memory shows only when the stream is closed. */
void shoal_add(shoal_stream *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void shoal_add_bytes(shoal_stream *out, const char *bytes, size_t length);

/* As a C string literal, a line of it for each of its own. */
void shoal_add_literal(shoal_stream *out, const char *bytes, size_t length);

/* Returns `outcome` if that is a failure. After success `bytes` is not NULL, and ends in a NUL. */
shoal_status shoal_close_stream(shoal_stream *stream, shoal_status outcome);

#endif
