/* A request for the keys at some positions of the sorted order. */
#ifndef SHOAL_SORT_SELECTION_H
#define SHOAL_SORT_SELECTION_H

#include "sort/keys.h"

typedef struct shoal_selection {
    const void *positions; /* size_t, perhaps unaligned */
    size_t count;
    void *selected;
} shoal_selection;

static inline size_t wanted_position(const shoal_selection *wanted, size_t i)
{
    return load_key(wanted->positions, i, sizeof(size_t));
}

/* The index of the first of `count` rising ends that lies beyond `position`. */
static inline size_t range_holding(const size_t *ends, size_t count, size_t position)
{
    size_t first = 0;
    for (; count > 0; count /= 2)
        first += (ends[first + count / 2] <= position) * (count - count / 2);
    return first;
}

#endif
