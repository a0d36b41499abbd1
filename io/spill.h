/* A temporary file without a name, so that the system removes it however the process ends. */
#ifndef SHOAL_IO_SPILL_H
#define SHOAL_IO_SPILL_H

#include <sys/types.h>

#include "budget.h"
#include "input.h"
#include "output.h"

typedef struct io_spill {
    io_output output;
    char name[PATH_MAX]; /* for messages */
} io_spill;

/* Returns NULL after a failure. */
io_spill *io_spill_open(const io_budget *budget, io_error *error);

/* Takes NULL too. */
void io_spill_close(io_spill *file);

/* These two flush the output, and then tell or set where it goes on. */
bool io_spill_tell(io_spill *file, off_t *position, io_error *error);
bool io_spill_seek(io_spill *file, off_t position, io_error *error);

/* Reads what has been flushed. */
bool io_spill_read(const io_spill *file, off_t position, void *buffer, size_t size,
                   io_error *error);

/* Starts the input over; the file starts with all that has been read, and is still to be closed. */
bool io_spill_replay(io_spill *file, io_input *input, io_error *error);

#endif
