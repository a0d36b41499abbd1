/* Buffered output. A regular file is replaced whole or not at all, following symbolic links and
 * keeping its mode; standard output, pipes and devices are written directly. */
#ifndef SHOAL_IO_OUTPUT_H
#define SHOAL_IO_OUTPUT_H

#include <limits.h>

#include "error.h"

enum { IO_OUTPUT_BUFFER_BYTES = 1 << 17 };

typedef struct io_output {
    const char *name; /* for messages */
    int descriptor;
    char replaced_path[PATH_MAX]; /* with links followed; "" when writing directly */
    size_t buffered;
    char buffer[IO_OUTPUT_BUFFER_BYTES];
} io_output;

/* "-" is standard output. `path` must outlive the output. After a success, end the output with
 * io_output_commit or io_output_discard. Only one output at a time can replace a file. */
bool io_output_open(io_output *output, const char *path, io_error *error);

bool io_output_write(io_output *output, const void *data, size_t size, io_error *error);

bool io_output_flush(io_output *output, io_error *error);

/* Puts the file in its place; a failure discards it. */
bool io_output_commit(io_output *output, io_error *error);

void io_output_discard(io_output *output);

#endif
