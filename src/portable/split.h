/* Sharing a range out evenly, for the host and for kernels. */
#ifndef SHOAL_PORTABLE_SPLIT_H
#define SHOAL_PORTABLE_SPLIT_H

#include <stddef.h>

typedef struct shoal_range {
    size_t offset;
    size_t length;
} shoal_range;

/* Part `index` of `parts` contiguous ranges that cover [0, n). They start on multiples of
 * `granule`, or at n when empty; the first ones take one granule more where it doesn't divide. */
static inline shoal_range shoal_split(size_t n, size_t parts, size_t index, size_t granule)
{
    size_t granules = n / granule + (n % granule != 0);
    size_t each = granules / parts;
    size_t longer = granules % parts;
    size_t first = index * each + (index < longer ? index : longer);
    size_t end = first + each + (index < longer);
    shoal_range range;
    range.offset = first < granules ? first * granule : n;
    range.length = (end < granules ? end * granule : n) - range.offset;
    return range;
}

#endif
