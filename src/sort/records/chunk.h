/* Reading the keys of rows as a series of numbers, or chunks, of at most 64 bits. Rows that are
 * equal before a chunk are ordered by it. */
#ifndef SHOAL_SORT_RECORDS_CHUNK_H
#define SHOAL_SORT_RECORDS_CHUNK_H

#include "sort/keys.h"
#include "sort/records/records.h"

/* A place in the keys of a row. Past the last key, `column` is their count. */
typedef struct key_cursor {
    size_t column;
    size_t offset; /* in a string */
} key_cursor;

/* Rows that are equal before `cursor`. */
typedef struct row_list {
    const stored_u64 *rows; /* NULL: 0, 1, 2 and so on */
    size_t n;
    key_cursor cursor;
} row_list;

typedef struct chunk_end {
    key_cursor next;   /* for a row whose string, if any, goes on */
    size_t text_bytes; /* what the chunk took of that string */
} chunk_end;

/* One chunk of each row, as keys for an argsort. */
typedef struct row_chunks {
    const void *keys;
    size_t key_bytes;
    shoal_order order;
    chunk_end end;
} row_chunks;

/* Reads each row's next chunk, after whatever it can skip of a string's common prefix. The chunks
 * go to `room`, which has 8 bytes for each row, unless they can be used where they lie. */
row_chunks shoal_read_chunks(const shoal_row_keys *keys, row_list list, void *room,
                             unsigned threads);

/* Where the next chunk starts for `row`, and for all rows whose chunk was the same. */
key_cursor shoal_cursor_after(const shoal_row_keys *keys, chunk_end end, size_t row);

#endif
