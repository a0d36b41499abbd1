/* The sorts that move more than keys, or compare more than one, behind the argument checks of
 * src/api. As in sort/sort.h, none allocates, and a job names the threads that its scratch was
 * sized for. In each need, the shape's item is as <shoal/scratch.h> says. */
#ifndef SHOAL_SORT_RECORDS_RECORDS_H
#define SHOAL_SORT_RECORDS_RECORDS_H

#include <shoal/records.h>

#include "base/memory.h"
#include "sort/job.h"

/* The keys of a table's rows, most significant first. */
typedef struct shoal_row_keys {
    size_t count;
    uint32_t flags;              /* toggle those of every key */
    const shoal_column *columns; /* if NULL, the keys are these fields of these records: */
    const shoal_field *fields;
    const void *records;
    size_t record_bytes;
    const uint16_t *leading_codes; /* if not NULL, they stand for the first key */
} shoal_row_keys;

shoal_need shoal_pairs_need;
void shoal_cpu_sort_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                          const shoal_sort_job *job, shoal_arena scratch);

/* The rest use only the job's threads and limits. */
shoal_need shoal_columns_need;
void shoal_cpu_argsort_columns(const shoal_row_keys *keys, size_t n, void *indices,
                               size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch);

/* `records` is keys->records. */
shoal_need shoal_records_need;
void shoal_cpu_sort_records(void *records, size_t n, const shoal_row_keys *keys,
                            const shoal_sort_job *job, shoal_arena scratch);

typedef struct shoal_comparer {
    shoal_comparison *compare;
    void *context;
    bool descending;
} shoal_comparer;

shoal_need shoal_sort_with_need;
void shoal_cpu_sort_with(void *items, size_t n, size_t item_bytes, shoal_comparer comparer,
                         const shoal_sort_job *job, shoal_arena scratch);

#endif
