/* A row as a record. Its label keeps what its place in the file told, and spares parsing it again:
 *
 *     size of the record (4 bytes), [number (8)], first key (8), line (6), the row
 *
 * The fields are found from the row's start, and have no alignment. */
#ifndef SHOAL_IO_LABEL_H
#define SHOAL_IO_LABEL_H

#include "batch.h"
#include "span.h"

enum {
    IO_LABEL_LINE_AT = 6, /* bytes before the row */
    IO_LABEL_KEY_AT = IO_LABEL_LINE_AT + sizeof(int64_t),
    IO_LABEL_NUMBER_AT = IO_LABEL_KEY_AT + sizeof(uint64_t)
};

static inline size_t io_label_bytes(bool has_number)
{
    return sizeof(uint32_t) + (has_number ? IO_LABEL_NUMBER_AT : IO_LABEL_KEY_AT);
}

static inline io_span io_row_of_record(const char *record, size_t label_bytes)
{
    return (io_span){record + label_bytes, record + io_record_size(record)};
}

static inline size_t io_label_line(const char *row)
{
    uint64_t line = 0;
    memcpy(&line, row - IO_LABEL_LINE_AT, IO_LABEL_LINE_AT);
    return line;
}

static inline int64_t io_label_key(const char *row)
{
    int64_t key = 0;
    memcpy(&key, row - IO_LABEL_KEY_AT, sizeof key);
    return key;
}

static inline size_t io_label_number(const char *row)
{
    uint64_t number = 0;
    memcpy(&number, row - IO_LABEL_NUMBER_AT, sizeof number);
    return number;
}

#endif
