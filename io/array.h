/* A binary file of numbers, .npy or raw, held in memory in the host's byte order. */
#ifndef SHOAL_IO_ARRAY_H
#define SHOAL_IO_ARRAY_H

#include "npy.h"

typedef struct io_array {
    io_npy_header layout; /* a raw file is little-endian, with one axis */
    bool is_npy;
    void *data; /* release with free() */
} io_array;

/* Reads to the end of the input, and leaves nothing to free after a failure. */
bool io_array_read_npy(io_input *input, const io_npy_header *header, io_array *array,
                       io_error *error);

/* Writes the format and byte order that were read, and leaves the data in that byte order. */
bool io_array_write(io_array *array, io_output *output, io_error *error);

/* The `wanted` bytes that must be all that follows a .npy header, to release with free(). */
bool io_array_read_bytes(io_input *input, size_t wanted, void **data, io_error *error);

/* For data that is read some other way: whether `size` bytes are whole raw keys, and whether they
 * are the `wanted` bytes that a .npy header, which ends at byte `start`, promises. */
bool io_check_raw_size(const char *file, size_t size, shoal_type type, io_error *error);
bool io_check_npy_size(const char *file, size_t start, size_t size, size_t wanted, io_error *error);

/* Changes the byte order of aligned keys. */
void io_swap_bytes(void *keys, size_t count, size_t size);

#endif
