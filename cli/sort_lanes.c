#include "sort_lanes.h"

#include <stdio.h>
#include <stdlib.h>

#include "io/memory.h"

enum { TILE_SIDE = 32, PREFETCH_ITEMS = 16 };

/* The axis that comes at `place`, counting from the one whose items are adjacent in the file. */
static size_t axis_at(const io_npy_header *layout, size_t place)
{
    return layout->is_fortran_order ? place : layout->axes - 1 - place;
}

lanes lanes_along(const io_npy_header *layout, size_t axis, void *items, size_t item_size,
                  const char *file)
{
    lanes all = {file, items, item_size, .length = layout->shape[axis], .interleaved = 1};
    if (layout->count == 0)
        return all;
    all.count = layout->count / all.length;
    for (size_t place = 0; axis_at(layout, place) != axis; place++)
        all.interleaved *= layout->shape[axis_at(layout, place)];
    return all;
}

static size_t tile_end(size_t start, size_t limit)
{
    return limit - start < TILE_SIDE ? limit : start + TILE_SIDE;
}

static void transpose(char *target, const char *source, size_t rows, size_t columns, size_t size)
{
    for (size_t top = 0; top < rows; top += TILE_SIDE) {
        const size_t bottom = tile_end(top, rows);
        for (size_t column = 0; column < columns; column++) {
            for (size_t row = top; row < bottom; row++)
                lanes_copy_item(target + (column * rows + row) * size,
                                source + (row * columns + column) * size, size);
        }
    }
}

static bool transpose_each_matrix(lanes *all, size_t rows, size_t columns, io_error *error)
{
    if (rows <= 1 || columns <= 1)
        return true;
    const size_t bytes = all->count * all->length * all->item_size;
    char *moved = io_resize(NULL, bytes, 1, all->file, error);
    if (moved == NULL)
        return false;
    for (size_t at = 0; at < bytes; at += rows * columns * all->item_size)
        transpose(moved + at, all->items + at, rows, columns, all->item_size);
    free(all->items);
    all->items = moved;
    return true;
}

bool lanes_gather(lanes *all, io_error *error)
{
    return transpose_each_matrix(all, all->length, all->interleaved, error);
}

bool lanes_scatter(lanes *all, io_error *error)
{
    return transpose_each_matrix(all, all->interleaved, all->length, error);
}

bool lanes_select(lanes *all, const int64_t *positions, size_t length, io_error *error)
{
    const size_t size = all->item_size;
    char *selected = io_resize(NULL, all->count * length, size, all->file, error);
    if (selected == NULL)
        return false;
    char *target = selected;
    for (size_t lane = 0; lane < all->count; lane++, positions += length) {
        const char *source = all->items + lane * all->length * size;
        for (size_t i = 0; i < length; i++, target += size) {
            if (i + PREFETCH_ITEMS < length)
                __builtin_prefetch(source + (size_t)positions[i + PREFETCH_ITEMS] * size);
            lanes_copy_item(target, source + (size_t)positions[i] * size, size);
        }
    }
    free(all->items);
    all->items = selected;
    all->length = length;
    return true;
}

io_npy_shape_text lanes_index_of(const io_npy_header *layout, size_t axis, size_t lane,
                                 size_t position)
{
    io_npy_header index = {.axes = layout->axes};
    for (size_t place = 0; place < layout->axes; place++) {
        const size_t other = axis_at(layout, place);
        if (other != axis) {
            index.shape[other] = lane % layout->shape[other];
            lane /= layout->shape[other];
        }
    }
    index.shape[axis] = position;
    io_npy_shape_text spelled = io_npy_shape_of(&index);
    if (layout->axes == 1)
        (void)snprintf(spelled.text, sizeof spelled.text, "%zu", position);
    return spelled;
}
