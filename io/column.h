/* A table's numbers as keys, and the order that the library finds for them. */
#ifndef SHOAL_IO_COLUMN_H
#define SHOAL_IO_COLUMN_H

#include "table.h"

typedef struct io_column {
    const io_table *table;
    shoal_options options;
    int64_t *keys;        /* one a row, at depth 0 (see number.h); release with free() */
    bool has_deeper_keys; /* some of them are odd */
} io_column;

/* Missing cells get the place that `options` gives NaNs. Any other word is an error, which leaves
 * nothing to free. The table must outlive the column. */
bool io_column_parse(const io_table *table, const shoal_options *options, io_column *column,
                     io_error *error);

/* Returns every row's index in stable order of exact value, to release with free(); or NULL. */
size_t *io_column_argsort(const io_column *column, io_error *error);

/* Sets `*row` to the first row that belongs before its predecessor, or to the count of rows. */
bool io_column_sorted_until(const io_column *column, size_t *row, io_error *error);

#endif
