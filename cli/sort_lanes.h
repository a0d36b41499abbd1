/* An array as lanes: the runs of items along one axis, each of which is sorted by itself. */
#ifndef SHOAL_CLI_SORT_LANES_H
#define SHOAL_CLI_SORT_LANES_H

#include <string.h>

#include "io/npy.h"

typedef struct lanes {
    const char *file; /* for messages */
    char *items;      /* release with free() */
    size_t item_size;
    size_t count;
    size_t length;
    size_t interleaved; /* in the file, this many lanes take turns item by item */
} lanes;

/* Describes the lanes of `items`, which are yet to be gathered. The array has at least one axis. */
lanes lanes_along(const io_npy_header *layout, size_t axis, void *items, size_t item_size,
                  const char *file);

/* Makes each lane's items adjacent, and puts them back in the file's order. Like lanes_select,
 * these may replace `items`, and change nothing if they fail. */
bool lanes_gather(lanes *all, io_error *error);
bool lanes_scatter(lanes *all, io_error *error);

/* Keeps of each lane the items at `length` positions; `positions` has a row for each lane. */
bool lanes_select(lanes *all, const int64_t *positions, size_t length, io_error *error);

/* The index in the array of an item in a lane, as Python spells it. */
io_npy_shape_text lanes_index_of(const io_npy_header *layout, size_t axis, size_t lane,
                                 size_t position);

/* The common sizes become single moves, and the branch is the same for every item. */
static inline void lanes_copy_item(char *target, const char *source, size_t size)
{
    switch (size) {
    case 1: memcpy(target, source, 1); break;
    case 2: memcpy(target, source, 2); break;
    case 4: memcpy(target, source, 4); break;
    case 8: memcpy(target, source, 8); break;
    case 16: memcpy(target, source, 16); break;
    default: memcpy(target, source, size);
    }
}

#endif
