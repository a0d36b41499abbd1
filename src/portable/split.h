/* Sharing a range out evenly, for the host and for kernels. */
#ifndef SHOAL_PORTABLE_SPLIT_H
#define SHOAL_PORTABLE_SPLIT_H

#include <stddef.h>

#ifndef SHOAL_PORTABLE
#define SHOAL_PORTABLE static inline
#endif

#ifndef SHOAL_SPLIT_H /* the public header has this too */
typedef struct shoal_range {
    size_t offset;
    size_t length;
} shoal_range;
#endif

/* Part `index` of `parts` contiguous ranges that cover [0, n). They start on multiples of
 * `granule`, or at n when empty; the first ones take one granule more where it doesn't divide. */
SHOAL_PORTABLE shoal_range shoal_split(size_t n, size_t parts, size_t index, size_t granule)
{
    shoal_range range = {n, 0};
    if (index >= parts)
        return range;
    if (granule == 0)
        granule = 1;
    size_t granules = n / granule + (n % granule != 0);
    size_t each = granules / parts;
    size_t longer = granules % parts;
    size_t first = index * each + (index < longer ? index : longer);
    size_t end = first + each + (index < longer);
    range.offset = first < granules ? first * granule : n;
    range.length = (end < granules ? end * granule : n) - range.offset;
    return range;
}

#endif
