/* A table that doesn't fit its budget. The output, the notes and the verdicts are those of table.h.
 */
#ifndef SHOAL_IO_LARGE_TABLE_H
#define SHOAL_IO_LARGE_TABLE_H

#include "layout.h"

typedef struct io_large_table io_large_table;

/* `options` has a budget. It and the input must outlive the table. Returns NULL after a failure. */
io_large_table *io_large_table_open(io_input *input, const io_table_options *options,
                                    io_error *error);

/* Call one of these two. The first does all but write, and so meets every fault of the input. */
bool io_large_table_sort(io_large_table *large, size_t first, bool numbers_rows, io_error *error);

/* The message of `descent` becomes empty if the table is sorted. */
bool io_large_table_check(io_large_table *large, io_error *descent, io_error *error);

/* After either. */
const io_error *io_large_table_notes(const io_large_table *large);

bool io_large_table_write(io_large_table *large, io_output *output, io_error *error);

/* Takes NULL too. */
void io_large_table_close(io_large_table *large);

#endif
