/* One key of every row, whether it was given as a column or as a field. */
#ifndef SHOAL_SORT_RECORDS_COLUMN_H
#define SHOAL_SORT_RECORDS_COLUMN_H

#include <string.h>

#include "base/compiler.h"
#include "base/types.h"
#include "sort/keys.h"
#include "sort/records/records.h"

/* Bytes that a key takes in its row, given the `size` of its field or column. */
static inline size_t stored_size(shoal_type type, size_t size)
{
    if (shoal_is_type(type))
        return shoal_types[type].size;
    return type == SHOAL_STRING ? sizeof(char *) : size;
}

/* With its final flags, size and stride. */
ALWAYS_INLINE shoal_column column_at(const shoal_row_keys *keys, size_t index)
{
    if (index == 0 && keys->leading_codes)
        return (shoal_column){keys->leading_codes, SHOAL_U16, 0, sizeof(uint16_t),
                              sizeof(uint16_t)};
    shoal_column column;
    if (keys->columns) {
        column = keys->columns[index];
    } else {
        shoal_field field = keys->fields[index];
        column = (shoal_column){(const char *)keys->records + field.offset, field.type, field.flags,
                                field.size, keys->record_bytes};
    }
    column.flags ^= keys->flags;
    column.size = stored_size(column.type, column.size);
    column.stride = column.stride ? column.stride : column.size;
    return column;
}

static inline const char *key_in_row(const shoal_column *column, size_t row)
{
    return (const char *)column->keys + row * column->stride;
}

/* The characters of a key of any string type, or NULL. */
static inline const char *text_in_row(const shoal_column *column, size_t row)
{
    const void *key = key_in_row(column, row);
    const char *text = key;
    if (column->type == SHOAL_STRING)
        memcpy((void *)&text, key, sizeof text);
    return text;
}

static inline size_t longest_text(const shoal_column *column)
{
    return column->type == SHOAL_STRING ? SIZE_MAX : column->size;
}

/* Compares at most `bytes` of two strings of this column. */
static inline int compare_text(const shoal_column *column, const char *a, const char *b,
                               size_t bytes)
{
    return column->type == SHOAL_BYTES ? memcmp(a, b, bytes) : strncmp(a, b, bytes);
}

/* Of no meaning for strings. */
static inline shoal_order order_of_column(const shoal_column *column)
{
    return shoal_is_type(column->type) ? shoal_order_of(column->type, column->flags)
                                       : (shoal_order){0};
}

/* Positive if row `a` belongs after row `b`, and 0 for a tie. Strings are equal before `offset`. */
ALWAYS_INLINE int compare_keys(const shoal_column *column, shoal_order order, size_t a, size_t b,
                               size_t offset)
{
    if (shoal_is_type(column->type)) {
        uint64_t a_rank = load_rank(key_in_row(column, a), 0, column->size, order);
        uint64_t b_rank = load_rank(key_in_row(column, b), 0, column->size, order);
        return (a_rank > b_rank) - (a_rank < b_rank);
    }
    const char *a_text = text_in_row(column, a);
    const char *b_text = text_in_row(column, b);
    if (!a_text || !b_text)
        return column->flags & SHOAL_NAN_FIRST ? !b_text - !a_text : !a_text - !b_text;
    size_t rest = longest_text(column) - offset;
    return column->flags & SHOAL_DESCENDING
               ? compare_text(column, b_text + offset, a_text + offset, rest)
               : compare_text(column, a_text + offset, b_text + offset, rest);
}

/* Whether no row belongs before its predecessor. */
bool shoal_rows_in_order(const shoal_row_keys *keys, size_t n, unsigned threads);

#endif
