/* Between tables and batches of labelled rows. A view is a table whose body is a batch. */
#ifndef SHOAL_IO_TABLE_BATCH_H
#define SHOAL_IO_TABLE_BATCH_H

#include "label.h"
#include "table.h"

/* Copies the rows of a parsed table into an empty batch. Its first row has this number. */
bool io_label_rows(const io_table *table, size_t line_count, size_t number, size_t label_bytes,
                   io_batch *batch, io_error *error);

/* Gives a view the dialect and the columns that `source` has at present. The view starts as zeros,
 * and needs io_view_free. */
void io_view_start(io_table *view, const io_table *source, size_t label_bytes);

/* Makes the batch's records the view's rows. */
bool io_view_batch(io_table *view, const io_batch *batch, io_error *error);

/* The same in the order of their lines, with keys by the view's readings; the labels follow. */
bool io_view_batch_afresh(io_table *view, io_batch *batch, io_error *error);

void io_view_free(io_table *view);

#endif
