#include "table_stream.h"

#include <stdlib.h>

#include "parallel.h"
#include "table_batch.h"

enum {
    LEAST_START_BYTES = 2 << 20, /* several times what a sample takes */
    /* A row's part of each batch's share: the pending text has its own, but the 72 bytes of places
     * and keys that are held while rows are parsed, sorted and written do not. */
    ROW_OVERHEAD = 72 / IO_SLOTS,
    SPARE_LINES = 2, /* held back above a footer: an unfinished line, and one that may be totals */
    HEADROOM_ONE_IN =
        16 /* a piece aims this much below a batch's cost, so that few are cut twice */
};

static const char *end_of(const io_text *text)
{
    return text->bytes.data + text->bytes.size;
}

static size_t share_of(const io_table_stream *stream)
{
    return io_share_of(stream->table.layout.options->budget);
}

size_t io_algorithm_overhead(const io_table_options *options)
{
    /* One scratch is kept for the first keys, while another serves to break their ties. */
    return 2 * io_algorithm_bytes(true, SHOAL_I64, &options->sort) / IO_SLOTS;
}

/* Reads until more text could not change the guesses, and finds the keys' columns. */
static bool find_start(io_table_stream *stream, const io_table_options *options, io_error *error)
{
    io_input *input = stream->input;
    io_table *table = &stream->table;
    io_layout *layout = &table->layout;
    if (!io_text_read(input, options->encoding, 0, &table->text, error))
        return false;
    bool has_rows = false;
    for (size_t size = LEAST_START_BYTES;; size = table->text.bytes.size / 2 * 3) {
        free(layout->names);
        layout->names = NULL;
        if (!io_text_extend(input, size, &table->text, error))
            return false;
        if (input->has_ended)
            return io_find_layout(&table->text.bytes, input->name, options, layout, error) &&
                   io_table_start_columns(table, &has_rows, error);
        const bool is_found =
            io_find_layout_of_start(&table->text.bytes, input->name, options, layout, error);
        if (layout->needs_more)
            continue;
        if (!is_found)
            return false;
        io_span cell;
        const io_span rest = io_skip_blank_rows(&layout->dialect, layout->body);
        if (!io_is_unfinished(io_scan_row(&layout->dialect, rest, 0, &cell).fault))
            return io_table_start_columns(table, &has_rows, error);
    }
}

static void find_safe_end(io_table_stream *stream)
{
    io_layout *layout = &stream->table.layout;
    if (stream->input->has_ended) {
        io_find_layout_of_end(&stream->pending.bytes, stream->next.position, layout);
        stream->safe_end = layout->footer.next;
        return;
    }
    const io_table_options *options = layout->options;
    const io_span text = {stream->next.position, end_of(&stream->pending)};
    const size_t footer_lines = options->has_footer_lines ? options->footer_lines : 1;
    stream->safe_end = io_find_last_lines(&layout->dialect, text, footer_lines + SPARE_LINES);
    layout->footer = (io_span){stream->safe_end, text.end};
}

bool io_stream_open(io_table_stream *stream, io_input *input, const io_table_options *options,
                    bool numbers_rows, io_error *error)
{
    memset(stream, 0, sizeof *stream);
    stream->input = input;
    stream->label_bytes = io_label_bytes(numbers_rows);
    io_table *table = &stream->table;
    io_layout *layout = &table->layout;
    io_table_start(table, options);
    if (!find_start(stream, options, error))
        return false;
    stream->pending.encoding = table->text.encoding;
    if (!io_text_add(&stream->pending, (io_span){layout->body.next, end_of(&table->text)},
                     input->name, error))
        return false;
    stream->next = (io_landmark){stream->pending.bytes.data, io_line_at(layout, layout->body.next)};
    stream->piece_bytes = share_of(stream) / 2;
    layout->landmarks = &stream->next;
    layout->landmark_count = 1;
    /* A file that has ended already has its footer and its notes. */
    if (input->has_ended) {
        stream->safe_end = stream->next.position + io_length(layout->body);
        layout->footer = (io_span){stream->safe_end, end_of(&stream->pending)};
    } else {
        find_safe_end(stream);
    }
    return true;
}

static size_t pending_bytes(const io_table_stream *stream)
{
    return (size_t)(end_of(&stream->pending) - stream->next.position);
}

/* Drops what is in batches, and reads until `size` bytes are pending. */
static bool read_more(io_table_stream *stream, size_t size, io_error *error)
{
    io_bytes *bytes = &stream->pending.bytes;
    bytes->size = pending_bytes(stream);
    memmove(bytes->data, stream->next.position, bytes->size);
    if (!io_text_extend(stream->input, size, &stream->pending, error))
        return false;
    stream->next.position = bytes->data;
    find_safe_end(stream);
    return true;
}

/* Makes the body as many lines as a batch can hold, which may be none, and returns their count. */
static size_t choose_piece(io_table_stream *stream)
{
    io_layout *layout = &stream->table.layout;
    const size_t share = share_of(stream);
    const size_t overhead = ROW_OVERHEAD + io_algorithm_overhead(layout->options);
    for (;;) {
        io_span *piece = &layout->body;
        *piece = (io_span){stream->next.position, stream->safe_end};
        if (io_length(*piece) > stream->piece_bytes) {
            piece->end = piece->next + stream->piece_bytes;
            piece->end = io_find_last_lines(&layout->dialect, *piece, 1);
        }
        const size_t lines = io_count_line_ends(&layout->dialect, *piece);
        const size_t cost = io_length(*piece) + lines * (stream->label_bytes + overhead);
        if (lines == 0) {
            stream->piece_bytes = io_most(stream->piece_bytes, share / 2);
            return 0;
        }
        const size_t aim = share - share / HEADROOM_ONE_IN;
        stream->piece_bytes = (size_t)((double)aim * (double)io_length(*piece) / (double)cost);
        if (cost <= share)
            return lines;
    }
}

/* For a row that is longer than a piece: makes it the body by itself, however much must be read. */
static bool choose_one_row(io_table_stream *stream, io_error *error)
{
    io_layout *layout = &stream->table.layout;
    for (;;) {
        layout->body = (io_span){stream->next.position, stream->safe_end};
        io_span cell;
        const char *blank_end = io_skip_blank_rows(&layout->dialect, layout->body).next;
        const io_row row = blank_end > layout->body.next
                               ? (io_row){blank_end, 0, IO_ROW_WHOLE}
                               : io_scan_row(&layout->dialect, layout->body, 0, &cell);
        if (row.fault == IO_ROW_WHOLE) {
            layout->body.end = row.end;
            return true;
        }
        bool has_rows = false;
        if (!io_is_unfinished(row.fault) || stream->input->has_ended)
            return io_table_check_first_row(&stream->table, &has_rows, error);
        if (!read_more(stream, pending_bytes(stream) / 2 * 3 + 2, error))
            return false;
    }
}

/* Parses at least one row, which may be blank, and counts the lines that were taken. */
static bool parse_piece(io_table_stream *stream, size_t *lines, io_error *error)
{
    io_table *table = &stream->table;
    const io_span *body = &table->layout.body;
    *lines = choose_piece(stream);
    const char *chosen_end = body->end;
    table->may_end_in_quotes = true;
    if (!io_is_empty(*body) && !io_table_parse(table, error))
        return false;
    if (!io_is_empty(*body) && body->end == chosen_end)
        return true;
    if (io_is_empty(*body) && !(choose_one_row(stream, error) && io_table_parse(table, error)))
        return false;
    *lines = io_count_line_ends(&table->layout.dialect, *body);
    return true;
}

static void follow_surveys(io_table_stream *stream)
{
    io_table *table = &stream->table;
    for (io_column *column = table->columns; column < table->columns + table->column_count;
         column++) {
        const io_reading likely = io_column_likely_reading(column);
        if (likely == column->reading)
            continue;
        column->reading = likely;
        stream->stale_batches = stream->batch_count;
        if (column == table->columns)
            io_table_renew_keys(table);
    }
}

static bool take_piece(io_table_stream *stream, io_batch *batch, io_error *error)
{
    io_table *table = &stream->table;
    io_witnesses *witnesses = &stream->witnesses;
    const size_t witnesses_before = witnesses->count;
    size_t lines = 0;
    if (!parse_piece(stream, &lines, error))
        return false;
    follow_surveys(stream);
    const char *end = table->layout.body.end;
    const bool is_last = stream->input->has_ended && end == stream->safe_end;
    if (!io_keep_witnesses(witnesses, table, !stream->has_started, is_last, error) ||
        (witnesses->count > witnesses_before && !is_last &&
         !io_judge_by_witnesses(witnesses, table, false, error)))
        return false;
    if (!io_label_rows(table, lines, stream->row_count, stream->label_bytes, batch, error))
        return false;
    stream->next = (io_landmark){end, stream->next.line + lines};
    stream->row_count += batch->count;
    stream->batch_count += batch->count > 0;
    stream->has_started = true;
    return true;
}

/* Of the pending text only the footer is kept, so that the merge has the whole budget. */
static bool finish(io_table_stream *stream, io_error *error)
{
    io_table *table = &stream->table;
    io_view_free(table);
    io_text footer = {.capacity = 0};
    if (!io_text_add(&footer, table->layout.footer, stream->input->name, error))
        return false;
    io_text_free(&stream->pending);
    stream->pending = footer;
    table->layout.footer = (io_span){footer.bytes.data, end_of(&footer)};
    return io_judge_by_witnesses(&stream->witnesses, table, true, error);
}

bool io_stream_read(io_table_stream *stream, io_batch *batch, io_error *error)
{
    while (batch->count == 0) {
        if (!stream->input->has_ended && pending_bytes(stream) < stream->piece_bytes &&
            !read_more(stream, stream->piece_bytes, error))
            return false;
        const bool is_over = stream->input->has_ended && stream->next.position == stream->safe_end;
        if (is_over || stream->table.column_count == 0)
            return finish(stream, error);
        if (!take_piece(stream, batch, error))
            return false;
    }
    return true;
}

bool io_stream_is_settled(const io_table_stream *stream)
{
    for (size_t i = 0; i < stream->table.column_count; i++) {
        if (!io_column_is_settled(&stream->table.columns[i]))
            return false;
    }
    return true;
}

void io_stream_free(io_table_stream *stream)
{
    io_table_free(&stream->table);
    io_text_free(&stream->pending);
    io_text_free(&stream->witnesses.text);
}
