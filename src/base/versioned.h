/* Structs that start with a uint32_t `struct_size` and grow at their end. */
#ifndef SHOAL_BASE_VERSIONED_H
#define SHOAL_BASE_VERSIONED_H

#include <shoal/base.h>

typedef struct shoal_versioned {
    const char *argument, *type, *initialiser; /* names, for messages */
    size_t size;
    size_t first_size;   /* what a struct_size of zero stands for: the fields of every version */
    size_t narrow_bytes; /* the fields before this offset have 4 bytes, and the rest 8 */
} shoal_versioned;

/* Fills all of `*copy` from `given`, which may be shorter, or longer with a tail of zeros. */
shoal_status shoal_read_versioned(const char *function, const shoal_versioned *layout,
                                  const void *given, void *copy);

#endif
