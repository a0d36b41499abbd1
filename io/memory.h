/* Memory for the contents of files. */
#ifndef SHOAL_IO_MEMORY_H
#define SHOAL_IO_MEMORY_H

#include "error.h"
#include "span.h"

/* Resizes `block`, which may be NULL, to `count` items; free() releases the result. A failure
 * returns NULL and leaves `block` as it was. */
void *io_resize(void *block, size_t count, size_t item_size, const char *file, io_error *error);

/* From here on, a large block returns to the system as it is freed, and is resized in place. Left
 * to itself, glibc comes to serve those from heaps, where the holes between them stay resident. */
void io_keep_memory_tight(void);

/* After that, this returns the holes between smaller blocks too. */
void io_return_idle_memory(void);

/* A copy with a zero byte after it, to release with free(); or NULL. */
char *io_copy_string(io_span text, const char *file, io_error *error);

#endif
