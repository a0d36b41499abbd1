/* Reading a table a batch at a time. The layout is guessed from the start of the file, and the
 * columns are judged by all their cells, as in memory. So a batch's keys follow the readings that
 * were likely at the time, which later rows may overturn. */
#ifndef SHOAL_IO_TABLE_STREAM_H
#define SHOAL_IO_TABLE_STREAM_H

#include "batch.h"
#include "witnesses.h"

typedef struct io_table_stream {
    io_input *input;
    io_table table;       /* its text is the start of the file, and its body the latest piece */
    io_text pending;      /* has the pieces, and at last the footer */
    io_landmark next;     /* the first line in `pending` that is in no batch */
    const char *safe_end; /* of the lines that are known to belong to the body */
    size_t piece_bytes;   /* that are expected to fill a batch */
    size_t label_bytes;
    size_t row_count;
    size_t batch_count;
    size_t stale_batches; /* so many of the first were made under other readings */
    bool has_started;
    io_witnesses witnesses;
} io_table_stream;

/* What an algorithm that the options name adds to a row's part of each share of the budget. */
size_t io_algorithm_overhead(const io_table_options *options);

/* `options` has a budget. The stream must not move, and needs io_stream_free even after a failure.
 */
bool io_stream_open(io_table_stream *stream, io_input *input, const io_table_options *options,
                    bool numbers_rows, io_error *error);

/* Fills an empty batch with labelled rows. At the end it leaves the batch empty, and the table has
 * its footer and its notes, and its columns are judged. */
bool io_stream_read(io_table_stream *stream, io_batch *batch, io_error *error);

/* Whether the readings are final, and without rivals, unless the table is refused. */
bool io_stream_is_settled(const io_table_stream *stream);

void io_stream_free(io_table_stream *stream);

#endif
