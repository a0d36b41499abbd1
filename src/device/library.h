/* Drivers and compilers that are opened at run time. */
#ifndef SHOAL_DEVICE_LIBRARY_H
#define SHOAL_DEVICE_LIBRARY_H

#include <stddef.h>

#include <shoal/base.h>

/* Where one function's address goes in a struct of function pointers. */
typedef struct shoal_symbol {
    const char *name;
    size_t offset;
} shoal_symbol;

/* The first of `names`, which end with a NULL, that loads; else NULL. It is never closed, because
 * drivers leave threads and exit handlers behind. */
void *shoal_open_library(const char *const *names);

/* Fills `functions`, with NULL for what the library lacks. Returns the first such name, or NULL. */
const char *shoal_find_symbols(void *library, const shoal_symbol *symbols, size_t count,
                               void *functions);

/* Fails in a statically linked program, where glibc's dlopen brings in a second C library that
 * crashes on threads. The message ends with `advice`. */
shoal_status shoal_check_dynamic(const char *advice);

#endif
