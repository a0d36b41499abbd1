/* Sharing work among threads that last for one call. */
#ifndef SHOAL_IO_PARALLEL_H
#define SHOAL_IO_PARALLEL_H

#include "error.h"

enum { IO_MOST_PARTS = 256 };

typedef bool io_task(void *context, size_t part, io_error *error);

/* Runs the task for each part, on up to `threads` threads with the caller's. After a failure no
 * more parts start. If threads can't be had, the caller does their work. `error` may be NULL for
 * a task that can't fail. */
bool io_run_parts(unsigned threads, size_t parts, io_task *task, void *context, io_error *error);

/* How many parts suit `size` items: from 1 to IO_MOST_PARTS, of at least `least` items, and
 * several for each thread so that none waits long for the others. */
size_t io_count_parts(unsigned threads, size_t size, size_t least);

/* Where a part starts, when `size` items are shared evenly. The part after the last is at `size`.
 */
static inline size_t io_part_start(size_t size, size_t parts, size_t part)
{
    return size / parts * part + size % parts * part / parts;
}

static inline size_t io_least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t io_most(size_t a, size_t b)
{
    return a > b ? a : b;
}

#endif
