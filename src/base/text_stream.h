/* Text that is written piece by piece, in memory. This is no FILE: glibc's open_memstream leaves
 * out what it has no memory for and sets no error, and exit flushes a FILE that is still in use. */
#ifndef SHOAL_BASE_TEXT_STREAM_H
#define SHOAL_BASE_TEXT_STREAM_H

#include <stdbool.h>
#include <stddef.h>

/* It starts zeroed. `bytes` is for its owner to free. */
typedef struct shoal_stream {
    char *bytes;
    size_t length, capacity;
    bool has_failed;
} shoal_stream;

/* A lack of memory shows only at the end. */
void shoal_add(shoal_stream *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void shoal_add_bytes(shoal_stream *out, const char *bytes, size_t length);

/* Gives `bytes`, which ends in a NUL. If any piece found no memory, it is freed and NULL. */
char *shoal_finish_text(shoal_stream *out);

#endif
