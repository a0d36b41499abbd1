/* Which bucket a rank belongs in: a range of ranks is cut into equal cells, and a sample of the
 * keys decides how many neighbouring cells share a bucket. */
#ifndef SHOAL_SORT_RECORDS_BUCKET_MAP_H
#define SHOAL_SORT_RECORDS_BUCKET_MAP_H

#include "base/memory.h"
#include "sort/job.h"

typedef uint8_t bucket_index;
enum { MOST_BUCKETS = 256 };

typedef struct bucket_map {
    uint64_t low, high; /* ranks outside join the cell at the nearer end */
    unsigned shift;
    size_t bucket_count;
    const bucket_index *buckets; /* of each cell */
} bucket_map;

static inline size_t cell_of(const bucket_map *map, uint64_t rank)
{
    rank = rank < map->low ? map->low : rank;
    rank = rank > map->high ? map->high : rank;
    return (rank - map->low) >> map->shift;
}

/* One rank from each of `count` stretches, at uneven steps that no period in the keys matches. */
void shoal_sample_ranks(uint64_t *ranks, size_t count, const char *keys, size_t n, size_t stride,
                        const shoal_sort_job *job);

size_t shoal_bucket_map_bytes(size_t n, const shoal_sort_limits *limits);

/* The map lies in `scratch`. False if the keys seem to be nearly in order, or nearly reversed. */
bool shoal_draw_bucket_map(bucket_map *map, const char *keys, size_t n, size_t stride,
                           const shoal_sort_job *job, shoal_arena scratch);

#endif
