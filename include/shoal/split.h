/* Sharing a range out evenly, exactly as kernels do. */
#ifndef SHOAL_SPLIT_H
#define SHOAL_SPLIT_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* This struct never grows. */
typedef struct shoal_range {
    size_t offset;
    size_t length;
} shoal_range;

/* Part `index` of `parts` contiguous ranges that cover [0, n) exactly once. They start on multiples
 * of `granule`, or at n when empty; the first ones take one granule more where it doesn't divide.
 * A granule of 0 is 1, and a part past the last is empty. It can't fail. */
SHOAL_API shoal_range shoal_split(size_t n, size_t parts, size_t index, size_t granule);

#ifdef __cplusplus
}
#endif

#endif
