/* Supplying the memory that a call works in. With options.scratch set, a call allocates nothing but
 * the pool's threads. The memory needs no alignment, must overlap none of the call's arrays, serves
 * one call at a time, and holds rubbish afterwards.
 *
 * Given less than shoal_scratch_size says, a call uses fewer threads. If it is too little even for
 * one, shoal_sort gets slower, and the other calls fail with SHOAL_ERROR_ARGUMENT, as it does
 * too with an algorithm named. A sort that runs on another device than the CPU uses no scratch. */
#ifndef SHOAL_SCRATCH_H
#define SHOAL_SCRATCH_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Beside each: what `item_size` and `count` mean for it. Where one isn't named, pass 0. */
typedef enum shoal_operation {
    SHOAL_OPERATION_SORT = 1,
    SHOAL_OPERATION_SORT_PAIRS = 2,      /* a value's size */
    SHOAL_OPERATION_ARGSORT = 3,         /* an index's size */
    SHOAL_OPERATION_ARGSORT_FIRST = 4,   /* an index's size; k */
    SHOAL_OPERATION_SELECT = 5,          /* count: the number of ranks */
    SHOAL_OPERATION_SORT_RECORDS = 6,    /* a record's size; `type` is ignored */
    SHOAL_OPERATION_ARGSORT_COLUMNS = 7, /* an index's size; `type` is ignored */
    SHOAL_OPERATION_SORT_WITH = 8,       /* an item's size; `type` is ignored */
    SHOAL_OPERATION_SEARCH = 9,
    SHOAL_OPERATION_MERGE = 10, /* a value's size; the number of runs */
    /* These three serve for rows too. */
    SHOAL_OPERATION_SORT_SEGMENTS = 11,
    SHOAL_OPERATION_ARGSORT_SEGMENTS = 12,      /* an index's size */
    SHOAL_OPERATION_ARGSORT_FIRST_SEGMENTS = 13 /* an index's size; k */
} shoal_operation;

/* Sets `*size` to the bytes with which the operation runs at full speed under these options, on up
 * to `n` keys in all, whatever they are. */
SHOAL_API shoal_status shoal_scratch_size(shoal_operation operation, size_t n, shoal_type type,
                                          size_t item_size, size_t count,
                                          const shoal_options *options, size_t *size);

#ifdef __cplusplus
}
#endif

#endif
