/* Which bucket a rank belongs in: a range of ranks is cut into equal cells, and a sample of the
 * keys decides how many neighbouring cells share a bucket. */
#ifndef SHOAL_SORT_RECORDS_BUCKET_MAP_H
#define SHOAL_SORT_RECORDS_BUCKET_MAP_H

#include "base/memory.h"
#include "sort/job.h"

typedef uint8_t bucket_index;
enum { MOST_BUCKETS = 256 };

/* A range of ranks, cut into equal cells. */
typedef struct rank_cells {
    uint64_t low, high; /* ranks outside join the cell at the nearer end */
    unsigned shift;
} rank_cells;

/* As many as `bits` can number. */
static inline rank_cells cut_into_cells(uint64_t low, uint64_t high, unsigned bits)
{
    return (rank_cells){low, high, shift_to_fit(high - low, bits)};
}

static inline uint64_t cell_of(const rank_cells *cells, uint64_t rank)
{
    rank = rank < cells->low ? cells->low : rank;
    rank = rank > cells->high ? cells->high : rank;
    return (rank - cells->low) >> cells->shift;
}

typedef struct bucket_map {
    rank_cells cells;
    size_t bucket_count;
    const bucket_index *buckets; /* of each cell */
} bucket_map;

/* One rank from each of `count` stretches, at uneven steps that no period in the keys matches. */
void shoal_sample_ranks(uint64_t *ranks, size_t count, const char *keys, size_t n, size_t stride,
                        const shoal_sort_job *job);

size_t shoal_bucket_map_bytes(size_t n, const shoal_sort_limits *limits);

/* The map lies in `scratch`. False if the keys seem to be nearly in order, or nearly reversed. */
bool shoal_draw_bucket_map(bucket_map *map, const char *keys, size_t n, size_t stride,
                           const shoal_sort_job *job, shoal_arena scratch);

#endif
