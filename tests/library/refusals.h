/* Calls that must fail. A program that uses this is linked with --wrap=shoal_arena_allocate. */
#ifndef TESTS_LIBRARY_REFUSALS_H
#define TESTS_LIBRARY_REFUSALS_H

#include <shoal/base.h>

/* Takes a copy of memory that every refused call must leave as it is. */
void watch_memory(const void *memory, size_t bytes);

/* The call failed for a bad argument, and its message holds `cause`. */
void expect_refused(shoal_status status, const char *cause);

/* The library's allocations fail from the first of these until the second. */
void withhold_memory(void);
void expect_status_without_memory(shoal_status status, shoal_status expected);

#endif
