/* Argsorting a few numeric columns that are too large for the cache, where each look at a tied
 * row's key would miss it. Copies of the columns are dealt into buckets by the first, and each
 * bucket is argsorted while it is in the cache. */
#ifndef SHOAL_SORT_RECORDS_COLUMN_BUCKETS_H
#define SHOAL_SORT_RECORDS_COLUMN_BUCKETS_H

#include "sort/keys.h"
#include "sort/records/records.h"

/* As shoal_order_rows, or false if buckets don't suit these columns or don't fit the scratch. */
bool shoal_try_order_in_buckets(const shoal_row_keys *keys, size_t n, stored_u64 *order,
                                const shoal_sort_job *job, shoal_arena scratch);

#endif
