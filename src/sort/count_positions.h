/* Argsort by counting, for keys whose ranks lie close together: flags, categories, small counts. */
#ifndef SHOAL_SORT_COUNT_POSITIONS_H
#define SHOAL_SORT_COUNT_POSITIONS_H

#include "base/memory.h"
#include "sort/job.h"

typedef struct rank_range {
    uint64_t low, high;
} rank_range;

/* Beyond this many, counters would outnumber the keys, or their writes leave the cache. */
static inline size_t most_counted_ranks(size_t n)
{
    return min_size(n, (size_t)1 << 16);
}

static inline bool can_count_positions(rank_range ranks, size_t n)
{
    return ranks.high - ranks.low < most_counted_ranks(n);
}

static inline size_t count_positions_bytes(size_t n, unsigned threads)
{
    return arena_bytes(threads * most_counted_ranks(n) * sizeof(size_t));
}

/* Every key's rank is in `ranks`. */
void shoal_count_positions(const void *keys, size_t n, rank_range ranks, void *indices,
                           size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch);

#endif
