/* Batches of labelled rows are sorted as tables in memory are. Runs that were made before a
 * column's reading changed are put back in their lines' order and sorted again. Where a column has
 * a rival reading, a merge that writes nothing looks for neighbours that the rival would exchange.
 */
#include "large_table.h"

#include <stdlib.h>

#include "memory.h"
#include "order.h"
#include "parallel.h"
#include "runs.h"
#include "table_batch.h"
#include "table_stream.h"

/* A merge holds 60 bytes of places, keys and offsets a row, which all shares of the budget divide.
 */
enum { ROW_OVERHEAD = 60 / (IO_SLOTS + 1) };

struct io_large_table {
    io_input *input;
    const io_table_options *options;
    io_table_stream stream;
    io_runs runs;
    io_table views[IO_SLOTS];
    io_spares spares; /* of whichever view is being sorted */
    size_t first;
    bool numbers_rows;
    bool keeps_rows; /* a check saves them, though the input could be read again */
    io_output *output;
    /* The last row of one batch, and then the first of the next. */
    io_batch seam;
    io_table seam_view;
    io_error *descent;
    bool has_mild_doubt;
};

static const io_table *form_of(const io_large_table *large)
{
    return &large->stream.table;
}

static void start_view(io_large_table *large, io_table *view)
{
    io_view_start(view, form_of(large), large->stream.label_bytes);
    view->spares = &large->spares;
}

/* Once the input is read: gives every view the final readings. */
static void settle_views(io_large_table *large)
{
    for (size_t slot = 0; slot < IO_SLOTS; slot++) {
        io_view_free(&large->views[slot]);
        start_view(large, &large->views[slot]);
    }
    large->seam.count = 0;
}

static bool read_rows(io_large_table *large, io_batch *batch, io_error *error)
{
    if (!io_stream_read(&large->stream, batch, error))
        return false;
    start_view(large, &large->views[batch->slot]);
    return true;
}

/* Rows beyond the first are needed as long as the order may change or be doubted. */
static bool read_to_sort(void *context, io_batch *batch, io_error *error)
{
    io_large_table *large = context;
    if (!read_rows(large, batch, error))
        return false;
    const bool is_settled = io_stream_is_settled(&large->stream);
    batch->kept = is_settled ? io_least(batch->count, large->first) : batch->count;
    return true;
}

static bool sort_batch(void *context, io_batch *batch, io_error *error)
{
    io_table *view = &((io_large_table *)context)->views[batch->slot];
    return io_view_batch(view, batch, error) && io_order_rows(view, batch->kept, error);
}

static bool sort_batch_again(void *context, io_batch *batch, io_error *error)
{
    io_table *view = &((io_large_table *)context)->views[batch->slot];
    return io_view_batch_afresh(view, batch, error) && io_order_rows(view, batch->kept, error);
}

static bool precedes(void *context, const char *left, const char *right, bool *answer,
                     io_error *error)
{
    (void)error;
    const io_large_table *large = context;
    const size_t label_bytes = large->stream.label_bytes;
    *answer = io_table_row_precedes(form_of(large), io_row_of_record(left, label_bytes),
                                    io_row_of_record(right, label_bytes));
    return true;
}

static bool save_batch(void *context, io_batch *batch, io_output *output, io_error *error)
{
    io_large_table *large = context;
    return io_table_write_rows(&large->views[batch->slot], IO_WITH_LABELS, output, error);
}

static bool deliver_batch(void *context, io_batch *batch, io_error *error)
{
    io_large_table *large = context;
    return io_table_write_rows(&large->views[batch->slot],
                               large->numbers_rows ? IO_AS_NUMBERS : IO_AS_TEXT, large->output,
                               error);
}

static bool add_to_seam(io_large_table *large, const io_table *view, size_t index, io_error *error)
{
    io_batch *seam = &large->seam;
    const char *record = io_row_at(view, view->rows[index]) - view->layout.label_bytes;
    const size_t size = io_record_size(record);
    seam->size = seam->count > 0 ? seam->size : 0;
    if (!io_batch_reserve(seam, seam->size + size, view->layout.file, error))
        return false;
    memcpy(seam->data + seam->size, record, size);
    seam->size += size;
    seam->count++;
    return true;
}

typedef bool inspection(io_large_table *large, const io_table *view, io_error *error);

/* Shows `look` every pair of neighbours up to the view's last row. */
static bool inspect(io_large_table *large, const io_table *view, inspection *look, io_error *error)
{
    io_table *pair = &large->seam_view;
    io_view_start(pair, view, view->layout.label_bytes);
    if (!add_to_seam(large, view, 0, error) || !io_view_batch(pair, &large->seam, error))
        return false;
    free(pair->keys);
    pair->keys = NULL;
    if (!look(large, pair, error) || !look(large, view, error))
        return false;
    large->seam.count = 0;
    return add_to_seam(large, view, view->row_count - 1, error);
}

static bool look_for_doubt(io_large_table *large, const io_table *view, io_error *error)
{
    *error = (io_error){.is_system = false};
    if (io_table_describe_doubt(view, false, error))
        return false;
    large->has_mild_doubt = large->has_mild_doubt ||
                            io_table_describe_doubt(view, true, &large->stream.table.layout.notes);
    return true;
}

static bool find_doubt_in_batch(void *context, io_batch *batch, io_error *error)
{
    io_large_table *large = context;
    return inspect(large, &large->views[batch->slot], look_for_doubt, error);
}

/* Takes sorted runs up to the last merge. */
static bool finish_runs(io_large_table *large, size_t passes_after, io_error *error)
{
    if (!io_table_is_in_doubt(form_of(large)))
        return io_runs_reduce(&large->runs, large->first, error);
    large->seam.count = 0;
    return io_runs_reduce(&large->runs, SIZE_MAX, error) &&
           io_runs_merge(&large->runs, SIZE_MAX, find_doubt_in_batch, passes_after, error);
}

static bool form_runs(io_large_table *large, io_batch_task *read, io_batch_task *work,
                      io_error *error)
{
    const io_input *input = large->input;
    const size_t overhead = ROW_OVERHEAD + io_algorithm_overhead(large->options);
    large->runs = (io_runs){large->options->budget, .records = {input->name, 0, overhead, large,
                                                                sort_batch, precedes, save_batch}};
    if (!io_stream_open(&large->stream, large->input, large->options, large->numbers_rows, error) ||
        !io_runs_form(&large->runs, input, read, work, error))
        return false;
    settle_views(large);
    return true;
}

bool io_large_table_sort(io_large_table *large, size_t first, bool numbers_rows, io_error *error)
{
    large->first = first;
    large->numbers_rows = numbers_rows;
    return form_runs(large, read_to_sort, sort_batch, error) &&
           io_runs_redo(&large->runs, large->stream.stale_batches, sort_batch_again, error) &&
           finish_runs(large, 1, error);
}

bool io_large_table_write(io_large_table *large, io_output *output, io_error *error)
{
    const io_table *form = form_of(large);
    large->output = output;
    if (large->numbers_rows)
        return io_runs_merge(&large->runs, large->first, deliver_batch, 0, error);
    return io_text_write(form->text.encoding, form->layout.top, output, error) &&
           io_runs_merge(&large->runs, large->first, deliver_batch, 0, error) &&
           io_text_write(form->text.encoding, form->layout.footer, output, error);
}

/* A check nearly always needs one look at each row. In case it needs another, a pipe's rows are
 * saved until the readings are settled. */
static bool read_to_check(void *context, io_batch *batch, io_error *error)
{
    io_large_table *large = context;
    if (!read_rows(large, batch, error))
        return false;
    const bool is_final = io_stream_is_settled(&large->stream) && large->stream.stale_batches == 0;
    const bool is_kept = large->keeps_rows || (!io_input_can_rewind(large->input) && !is_final);
    batch->kept = is_kept ? batch->count : 0;
    return true;
}

static bool look_for_descent(io_large_table *large, const io_table *view, io_error *error)
{
    (void)error;
    if (large->descent->message[0] == '\0')
        (void)io_table_describe_descent(view, large->descent);
    return true;
}

static bool check_batch(void *context, io_batch *batch, io_error *error)
{
    io_large_table *large = context;
    io_table *view = &large->views[batch->slot];
    return io_view_batch(view, batch, error) && inspect(large, view, look_for_descent, error);
}

static bool check_batch_again(void *context, io_batch *batch, io_error *error)
{
    io_large_table *large = context;
    io_table *view = &large->views[batch->slot];
    batch->kept = io_table_is_in_doubt(view) ? batch->count : 0;
    return io_view_batch_afresh(view, batch, error) &&
           inspect(large, view, look_for_descent, error) && io_order_rows(view, batch->kept, error);
}

bool io_large_table_check(io_large_table *large, io_error *descent, io_error *error)
{
    large->descent = descent;
    *descent = (io_error){.is_system = false};
    if (!form_runs(large, read_to_check, check_batch, error))
        return false;
    const bool is_in_doubt = io_table_is_in_doubt(form_of(large));
    if (!is_in_doubt && large->stream.stale_batches == 0)
        return true;
    if (io_input_can_rewind(large->input)) {
        large->keeps_rows = true;
        io_stream_free(&large->stream);
        memset(&large->stream, 0, sizeof large->stream);
        if (!io_input_rewind(large->input, error) ||
            !form_runs(large, read_to_check, check_batch, error))
            return false;
    }
    *descent = (io_error){.is_system = false};
    return io_runs_redo(&large->runs, large->runs.count, check_batch_again, error) &&
           (!is_in_doubt || finish_runs(large, 0, error));
}

io_large_table *io_large_table_open(io_input *input, const io_table_options *options,
                                    io_error *error)
{
    io_large_table *large = io_resize(NULL, 1, sizeof *large, input->name, error);
    if (large != NULL) {
        memset(large, 0, sizeof *large);
        large->input = input;
        large->options = options;
    }
    return large;
}

const io_error *io_large_table_notes(const io_large_table *large)
{
    return &form_of(large)->layout.notes;
}

void io_large_table_close(io_large_table *large)
{
    if (large == NULL)
        return;
    for (size_t slot = 0; slot < IO_SLOTS; slot++)
        io_view_free(&large->views[slot]);
    io_view_free(&large->seam_view);
    free(large->spares.rows);
    free(large->spares.keys);
    free(large->spares.scratch.memory);
    free(large->seam.data);
    io_runs_free(&large->runs);
    io_stream_free(&large->stream);
    free(large);
}
