/* Sorting by several keys, by strings, or by a comparison function. All of it is stable, and
 * follows the rules at the top of <shoal/sort.h>. */
#ifndef SHOAL_RECORDS_H
#define SHOAL_RECORDS_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A key inside a record. This struct never grows. */
typedef struct shoal_field {
    size_t offset; /* in the record: offsetof */
    shoal_type type;
    uint32_t flags; /* SHOAL_DESCENDING, SHOAL_NAN_FIRST; the options' flags toggle these */
    size_t size;    /* for SHOAL_CHARS and SHOAL_BYTES; else 0, or the size of the type */
} shoal_field;

/* Sorts `n` records of `record_size` bytes in place, by the first field, then among equals by the
 * second, and so on. */
SHOAL_API shoal_status shoal_sort_records(void *records, size_t n, size_t record_size,
                                          const shoal_field *fields, size_t field_count,
                                          const shoal_options *options);

/* A key for each row. This struct never grows. */
typedef struct shoal_column {
    const void *keys;
    shoal_type type;
    uint32_t flags; /* as in shoal_field */
    size_t size;    /* as in shoal_field */
    size_t stride;  /* bytes from one key to the next; 0: they are adjacent */
} shoal_column;

/* As shoal_argsort, for rows whose keys lie in separate columns of `n` keys each. The first column
 * is the most significant. With strides, the columns can be fields of records. */
SHOAL_API shoal_status shoal_argsort_columns(const shoal_column *columns, size_t column_count,
                                             size_t n, void *indices, shoal_type index_type,
                                             const shoal_options *options);

/* Negative if `left` belongs before `right`, positive if after, and zero if they are equal. */
typedef int shoal_comparison(const void *left, const void *right, void *context);

/* A stable qsort with a context. `compare` may be handed copies of items, aligned as the originals
 * are. It runs on the calling thread alone unless options.threads is 2 or more. If it contradicts
 * itself the order is unspecified, but no item is lost. */
SHOAL_API shoal_status shoal_sort_with(void *items, size_t n, size_t item_size,
                                       shoal_comparison *compare, void *context,
                                       const shoal_options *options);

#ifdef __cplusplus
}
#endif

#endif
