/* Sorting tables that are too large for the cache, where every step of a gather would miss it. One
 * stable pass deals the rows into buckets in scratch, by their leading key. Each bucket is then
 * argsorted and gathered back while it is in the cache. */
#ifndef SHOAL_SORT_RECORDS_BUCKETS_H
#define SHOAL_SORT_RECORDS_BUCKETS_H

#include "base/memory.h"
#include "sort/job.h"
#include "sort/keys.h"

/* Argsorts `n` rows, given a copy of their items from the first array, or returns false if they are
 * in order. */
typedef bool row_orderer(const void *context, const void *items, size_t n, stored_u64 *order,
                         const shoal_sort_job *job, shoal_arena scratch);

typedef struct bucket_table {
    size_t n;
    char *arrays[2];
    size_t item_bytes[2]; /* the second is 0 if there is only one array */
    size_t key_offset;    /* in an item of the first; the job describes that key */
    row_orderer *order_rows;
    shoal_need *order_need;
    const void *context;
} bucket_table;

/* 0 where buckets don't pay. Reads only the table's `n`, `item_bytes` and `order_need`. */
size_t shoal_buckets_bytes(const bucket_table *table, const shoal_sort_job *job);

/* False, with nothing changed, if buckets don't suit these rows or the scratch is too small. */
bool shoal_try_sort_in_buckets(const bucket_table *table, const shoal_sort_job *job,
                               shoal_arena scratch);

#endif
