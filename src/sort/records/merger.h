/* Stable merges around the caller's comparison. Whatever it answers, they stay within their runs
 * and write each element once. */
#ifndef SHOAL_SORT_RECORDS_MERGER_H
#define SHOAL_SORT_RECORDS_MERGER_H

#include <shoal/records.h>

#include <string.h>

#include "sort/keys.h"

typedef struct merger {
    shoal_comparison *compare;
    void *context;
    int64_t direction; /* 1, or -1 when descending */
    size_t size;       /* of the elements that are merged: items or indices */
    const char *items; /* NULL unless the elements are indices */
    size_t item_bytes;
} merger;

typedef struct stretch {
    const char *start, *end;
} stretch;

static inline size_t bytes_in(stretch run)
{
    return (size_t)(run.end - run.start);
}

static inline void concatenate(stretch first, stretch second, char *out)
{
    memcpy(out, first.start, bytes_in(first));
    memcpy(out + bytes_in(first), second.start, bytes_in(second));
}

ALWAYS_INLINE const char *item_of(const merger *own, bool is_index, const char *element)
{
    return is_index ? own->items + load_key(element, 0, sizeof(uint64_t)) * own->item_bytes
                    : element;
}

ALWAYS_INLINE bool belongs_after(const merger *own, bool is_index, const char *left,
                                 const char *right)
{
    int verdict =
        own->compare(item_of(own, is_index, left), item_of(own, is_index, right), own->context);
    return verdict * own->direction > 0;
}

static inline bool is_descent(const merger *own, const char *left, const char *right)
{
    return belongs_after(own, own->items != NULL, left, right);
}

void shoal_merge_stretches(const merger *shared, stretch left, stretch right, char *out);

/* Merges each two neighbouring runs of `width` bytes. */
void shoal_merge_neighbours(const merger *own, stretch runs, size_t width, char *out);

#endif
