/* A file or pipe, read from front to back in pieces of the caller's choosing. */
#ifndef SHOAL_IO_INPUT_H
#define SHOAL_IO_INPUT_H

#include <sys/types.h>

#include "error.h"

enum {
    IO_START_BYTES = 8,
    IO_SPARE_BYTES = 64 /* lets a parser end the last line, and load whole vectors near the end */
};

typedef struct io_input {
    const char *name; /* for messages */
    int descriptor;
    bool has_ended;
    bool is_replaying; /* `replay` is open, and is read before `descriptor` */
    int replay;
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

/* Whether the input is a file that can simply be read again. */
static inline bool io_input_can_rewind(const io_input *input)
{
    return input->expected_size > 0;
}

/* Both start over from the first byte. The second takes over a file with all that has been read. */
bool io_input_rewind(io_input *input, io_error *error);
bool io_input_replay(io_input *input, int descriptor, io_error *error);

bool io_input_starts_with(const io_input *input, const char *signature);

/* Reads `capacity` bytes, or fewer if the input ends, and sets `*size` to how many. */
bool io_input_read(io_input *input, void *buffer, size_t capacity, size_t *size, io_error *error);

/* The same into new memory. It grows with the bytes that arrive, so `limit` may be a size that a
 * header merely claims. A failure leaves nothing to free. */
bool io_input_take(io_input *input, size_t limit, io_bytes *bytes, io_error *error);

/* Reads exactly `size` bytes from a place in a regular file. */
bool io_read_at(int descriptor, const char *file, off_t position, void *buffer, size_t size,
                io_error *error);

#endif
