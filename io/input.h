/* A file or pipe, read once from front to back in pieces of the caller's choosing. */
#ifndef SHOAL_IO_INPUT_H
#define SHOAL_IO_INPUT_H

#include "error.h"

enum {
    IO_START_BYTES = 8,
    IO_SPARE_BYTES = 64 /* lets a parser end the last line, and load whole vectors near the end */
};

typedef struct io_input {
    const char *name; /* for messages */
    int descriptor;
    bool has_ended;
    unsigned threads;     /* the most that read a large regular file; 1 until the caller sets it */
    size_t expected_size; /* of a regular file when it was opened, else 0; only a hint */
    size_t offset;        /* bytes handed out so far */
    size_t start_size;    /* below IO_START_BYTES only if the input is that short */
    char start[IO_START_BYTES]; /* the first bytes, which tell the format */
} io_input;

typedef struct io_bytes {
    char *data; /* followed by IO_SPARE_BYTES zeros; release with free() */
    size_t size;
} io_bytes;

/* "-" is standard input. `path` must outlive the input. A failure leaves nothing to close. */
bool io_input_open(io_input *input, const char *path, io_error *error);

void io_input_close(io_input *input);

bool io_input_starts_with(const io_input *input, const char *signature);

/* Reads `capacity` bytes, or fewer if the input ends, and sets `*size` to how many. */
bool io_input_read(io_input *input, void *buffer, size_t capacity, size_t *size, io_error *error);

/* The same into new memory. It grows with the bytes that arrive, so `limit` may be a size that a
 * header merely claims. A failure leaves nothing to free. */
bool io_input_take(io_input *input, size_t limit, io_bytes *bytes, io_error *error);

/* The same onto the end of `bytes`, which may be all zeros, and is to be freed after a failure too.
 */
bool io_input_append(io_input *input, size_t limit, io_bytes *bytes, io_error *error);

#endif
