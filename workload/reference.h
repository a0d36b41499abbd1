/* The order of <shoal/sort.h>, written plainly, to check the library against. It compares values
 * with C's operators and shares no code with the library, so it needs the default floating-point
 * state. Keys need no alignment. `type` must be valid; `flags` are those of shoal_options. */
#ifndef WORKLOAD_REFERENCE_H
#define WORKLOAD_REFERENCE_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int workload_comparator(const void *left, const void *right);

/* A comparison function for qsort. */
workload_comparator *workload_comparator_for(shoal_type type, uint32_t flags);

/* Stable merge sorts. They return false, with nothing changed, when memory runs out. */
bool workload_reference_sort(void *keys, size_t n, shoal_type type, uint32_t flags);
bool workload_reference_argsort(const void *keys, size_t n, shoal_type type, uint32_t flags,
                                size_t *indices);

#ifdef __cplusplus
}
#endif

#endif
