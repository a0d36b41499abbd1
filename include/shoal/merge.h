/* Searching and merging keys that are in order already, under the same flags. The rules at the top
 * of <shoal/sort.h> hold. The order is not checked: keys out of order give an unspecified result,
 * but nothing outside the arrays is touched, and a merge loses no key or value. */
#ifndef SHOAL_MERGE_H
#define SHOAL_MERGE_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum shoal_side {
    SHOAL_BEFORE_EQUAL = 0, /* a lower bound; NumPy's side="left" */
    SHOAL_AFTER_EQUAL = 1   /* an upper bound; side="right" */
} shoal_side;

/* For each of `count` wanted keys, writes the position at which inserting it would keep the `n`
 * sorted keys in order. `index_type` can hold `n`. */
SHOAL_API shoal_status shoal_search(const void *sorted, size_t n, shoal_type type,
                                    const void *wanted, size_t count, shoal_side side,
                                    void *indices, shoal_type index_type,
                                    const shoal_options *options);

/* This struct never grows. */
typedef struct shoal_sorted_run {
    const void *keys;
    const void *values; /* unused when value_size is 0 */
    size_t n;
} shoal_sorted_run;

/* Merges the runs into `keys` and `values`, which have room for them all. Equal keys come out in
 * the order of their runs. With a `value_size` of 0 there are no values. */
SHOAL_API shoal_status shoal_merge(const shoal_sorted_run *runs, size_t run_count, shoal_type type,
                                   void *keys, void *values, size_t value_size,
                                   const shoal_options *options);

#ifdef __cplusplus
}
#endif

#endif
