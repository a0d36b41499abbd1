/* Dealing rows stably into buckets by one numeric key, an array at a time. */
#ifndef SHOAL_SORT_RECORDS_DEALING_H
#define SHOAL_SORT_RECORDS_DEALING_H

#include "portable/split.h"
#include "sort/keys.h"
#include "sort/records/bucket_map.h"

typedef size_t bucket_counts[MOST_BUCKETS];

/* The caller sets the first four. */
typedef struct dealing {
    const char *keys;
    size_t stride;
    size_t n;
    shoal_sort_job job; /* of the key */
    bucket_map map;
    bucket_index *row_buckets;
    bucket_counts *counts; /* for each thread's part of the rows; then where its rows go */
    size_t largest;        /* of the buckets */
} dealing;

/* What shoal_plan_dealing takes from its arena for good, and what only until the rows are dealt. */
static inline size_t dealing_kept_bytes(unsigned threads)
{
    return arena_bytes(threads * sizeof(bucket_counts));
}

static inline size_t dealing_passing_bytes(size_t n, const shoal_sort_limits *limits)
{
    return arena_bytes(n * sizeof(bucket_index)) + shoal_bucket_map_bytes(n, limits);
}

/* Finds each row's bucket. False if the keys mostly rise or fall, so that gathers are cheap. */
bool shoal_plan_dealing(dealing *deal, shoal_arena *scratch);

/* Copies each row's item to its place in `held`. With `items` NULL it is the row's number, in 8
 * bytes. */
void shoal_deal(const dealing *deal, const void *items, size_t item_bytes, void *held);

static inline shoal_range rows_in_bucket(const dealing *deal, size_t bucket)
{
    size_t first = deal->counts[0][bucket];
    size_t end = bucket + 1 < deal->map.bucket_count ? deal->counts[0][bucket + 1] : deal->n;
    return (shoal_range){first, end - first};
}

#endif
