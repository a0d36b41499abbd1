/* One rank's part of a file that all ranks see, read or written with MPI-IO. */
#ifndef SHOAL_MPI_COMMAND_FILE_H
#define SHOAL_MPI_COMMAND_FILE_H

#include <limits.h>

#include "io/output.h"

typedef struct shared_file {
    char path[PATH_MAX]; /* absolute, since ranks may start in different folders */
    size_t data_start;   /* after any header */
} shared_file;

/* Sets file->path to that of a file that exists. `name`, here and below, is for messages. */
bool locate_file(shared_file *file, const char *path, const char *name, io_error *error);

/* `offset` counts bytes from the start of the data. */
bool read_file_part(const shared_file *file, const char *name, size_t offset, void *data,
                    size_t size, io_error *error);
bool write_file_part(const shared_file *file, const char *name, size_t offset, void *data,
                     size_t size, io_error *error);

/* Collective, for a pipe or a device, which takes its bytes in order: the parts pass through the
 * first rank's `output` one after another, a little at a time. */
bool write_parts_in_turn(io_output *output, const void *data, size_t size, io_error *error);

#endif
