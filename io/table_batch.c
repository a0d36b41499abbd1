#include "table_batch.h"

#include <stdlib.h>

#include "memory.h"
#include "parallel.h"

enum { COPY_BYTES = 16, PREFETCH_BYTES = 1 << 10 };

static size_t length_of(const io_table *table, io_place place)
{
    const size_t length = io_length_field_of(place);
    if (length < IO_LONG_ROW)
        return length;
    const io_span text = {io_row_at(table, place), table->layout.body.end};
    io_span cell;
    return (size_t)(io_scan_row(&table->layout.dialect, text, 0, &cell).end - text.next);
}

bool io_label_rows(const io_table *table, size_t line_count, size_t number, size_t label_bytes,
                   io_batch *batch, io_error *error)
{
    const io_layout *layout = &table->layout;
    const size_t count = table->row_count;
    if (!io_batch_reserve(batch, io_length(layout->body) + count * label_bytes, layout->file,
                          error))
        return false;
    const char *counted = layout->body.next;
    uint64_t line = io_line_at(layout, counted);
    size_t largest = 0;
    char *record = batch->data;
    for (size_t i = 0; i < count; i++, number++) {
        const char *source = io_row_at(table, table->rows[i]);
        const size_t length = length_of(table, table->rows[i]);
        if (line_count == count) {
            line += i > 0;
        } else {
            line += io_count_line_ends(&layout->dialect, (io_span){counted, source});
            counted = source;
        }
        /* Each field that spills over, or isn't wanted, is overwritten by a later one. */
        const uint32_t size = (uint32_t)(label_bytes + length);
        char *row = record + label_bytes;
        memcpy(record, &size, sizeof size);
        memcpy(record + sizeof size, &number, sizeof number);
        memcpy(row - IO_LABEL_KEY_AT, &table->keys[i], sizeof table->keys[i]);
        memcpy(row - IO_LABEL_LINE_AT, &line, sizeof line);
        for (size_t at = 0; at < length; at += COPY_BYTES)
            memcpy(row + at, source + at, COPY_BYTES);
        largest = io_most(largest, size);
        record += size;
    }
    batch->size = (size_t)(record - batch->data);
    batch->count = count;
    batch->largest = largest;
    return true;
}

void io_view_start(io_table *view, const io_table *source, size_t label_bytes)
{
    const io_layout *layout = &source->layout;
    view->text.encoding = source->text.encoding;
    view->layout.file = layout->file;
    view->layout.options = layout->options;
    view->layout.dialect = layout->dialect;
    view->layout.names = layout->names;
    view->layout.label_bytes = label_bytes;
    view->threads = source->threads;
    view->column_count = source->column_count;
    for (size_t i = 0; i < view->column_count; i++) {
        view->columns[i] = source->columns[i];
        view->columns[i].layout = &view->layout;
    }
}

bool io_view_batch(io_table *view, const io_batch *batch, io_error *error)
{
    io_layout *layout = &view->layout;
    if (view->keys == NULL && view->spares != NULL) {
        view->keys = view->spares->keys;
        view->spares->keys = NULL;
    }
    if (!io_table_hold_rows(view, batch->count, error))
        return false;
    memset(batch->data + batch->size, 0, IO_SPARE_BYTES);
    layout->body = (io_span){batch->data, batch->data + batch->size};
    layout->footer = (io_span){layout->body.end, layout->body.end};
    const char *start = batch->data;
    const size_t label_bytes = layout->label_bytes;
    io_place *rows = view->rows;
    int64_t *keys = view->keys;
    int64_t all_keys = 0;
    io_span row = {start, start};
    for (size_t i = 0, count = batch->count; i < count; i++) {
        row = io_row_of_record(row.end, label_bytes);
        __builtin_prefetch(row.next + PREFETCH_BYTES);
        __builtin_prefetch(row.next + PREFETCH_BYTES + 64);
        rows[i] = io_place_of((size_t)(row.next - start), io_length(row));
        all_keys |= keys[i] = io_label_key(row.next);
    }
    view->row_count = batch->count;
    view->has_deeper_keys = io_key_goes_deeper(all_keys);
    return true;
}

bool io_view_batch_afresh(io_table *view, io_batch *batch, io_error *error)
{
    if (!io_view_batch(view, batch, error))
        return false;
    for (size_t i = 0; i < view->row_count; i++)
        view->keys[i] = (int64_t)io_label_line(io_row_at(view, view->rows[i]));
    if (!io_succeeded(shoal_sort_pairs(view->keys, view->row_count, SHOAL_I64, view->rows,
                                       sizeof *view->rows, SHOAL_OPTIONS(.threads = view->threads)),
                      view->layout.file, error))
        return false;
    io_table_renew_keys(view);
    for (size_t i = 0; i < view->row_count; i++)
        memcpy(batch->data + io_offset_of(view->rows[i]) - IO_LABEL_KEY_AT, &view->keys[i],
               sizeof view->keys[i]);
    return true;
}

void io_view_free(io_table *view)
{
    free(view->rows);
    free(view->keys);
    view->rows = NULL;
    view->keys = NULL;
}
