/* Many sorts in one call, shared among threads: each row of a matrix, or each segment of an array.
 * The rules at the top of <shoal/sort.h> hold. Indices count from the start of their own row or
 * segment. */
#ifndef SHOAL_SEGMENTS_H
#define SHOAL_SEGMENTS_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The matrix has `rows` adjacent rows of `length` keys, and so has `indices`. */
SHOAL_API shoal_status shoal_sort_rows(void *keys, size_t rows, size_t length, shoal_type type,
                                       const shoal_options *options);
SHOAL_API shoal_status shoal_argsort_rows(const void *keys, size_t rows, size_t length,
                                          shoal_type type, void *indices, shoal_type index_type,
                                          const shoal_options *options);

/* `indices` has `rows` rows of `k`, which is at most `length`. */
SHOAL_API shoal_status shoal_argsort_first_rows(const void *keys, size_t rows, size_t length,
                                                shoal_type type, size_t k, void *indices,
                                                shoal_type index_type,
                                                const shoal_options *options);

/* Segment i runs from offsets[i] up to offsets[i + 1], so there are segments + 1 offsets. They
 * never fall and are at most `n`. `indices` has `n` entries, in the same segments. What lies before
 * the first offset or after the last is left alone. */
SHOAL_API shoal_status shoal_sort_segments(void *keys, size_t n, shoal_type type,
                                           const size_t *offsets, size_t segments,
                                           const shoal_options *options);
SHOAL_API shoal_status shoal_argsort_segments(const void *keys, size_t n, shoal_type type,
                                              const size_t *offsets, size_t segments, void *indices,
                                              shoal_type index_type, const shoal_options *options);

/* `indices` has a row of `k` for each segment, and `k` is at most `n`. The row of a segment with
 * fewer keys is filled up with -1: all bits set. */
SHOAL_API shoal_status shoal_argsort_first_segments(const void *keys, size_t n, shoal_type type,
                                                    const size_t *offsets, size_t segments,
                                                    size_t k, void *indices, shoal_type index_type,
                                                    const shoal_options *options);

#ifdef __cplusplus
}
#endif

#endif
