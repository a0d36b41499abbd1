#include "sort/records/bucket_map.h"

#include "sort/keys.h"
#include "sort/sort.h"

/* Floats of both signs leave most cells empty, hence so many. */
enum { SAMPLES_PER_BUCKET = 16, CELLS_PER_BUCKET = 256, FEWEST_BUCKETS = 2 };

/* A power of two. */
static size_t buckets_wanted(size_t n, const shoal_sort_limits *limits)
{
    size_t wanted = clamp_size(n / limits->bucket_keys, FEWEST_BUCKETS, MOST_BUCKETS);
    return (size_t)1 << (bit_width(wanted) - 1);
}

size_t shoal_bucket_map_bytes(size_t n, const shoal_sort_limits *limits)
{
    size_t buckets = buckets_wanted(n, limits);
    shoal_shape sample = {.n = buckets * SAMPLES_PER_BUCKET};
    shoal_sort_job job = word_job(limits, 1);
    return arena_bytes(buckets * CELLS_PER_BUCKET * sizeof(bucket_index)) +
           arena_bytes(sample.n * sizeof(uint64_t)) + shoal_sort_need(sample, &job);
}

void shoal_sample_ranks(uint64_t *ranks, size_t count, const char *keys, size_t n, size_t stride,
                        const shoal_sort_job *job)
{
    const size_t step = n / count;
    for (size_t i = 0; i < count; i++) {
        size_t row = i * step + multiply_high(i * i * GOLDEN_RATIO, step);
        ranks[i] = load_rank(keys + row * stride, 0, job->key_bytes, job->order);
    }
}

static bool goes_one_way(const uint64_t *ranks, size_t count)
{
    enum { LOPSIDED = 8 };
    size_t rises = 0;
    size_t falls = 0;
    for (size_t i = 1; i < count; i++) {
        rises += ranks[i] > ranks[i - 1];
        falls += ranks[i] < ranks[i - 1];
    }
    return LOPSIDED * min_size(rises, falls) <= max_size(rises, falls);
}

/* Gives the cells from `first` up to `end` a new bucket, if there are any. Returns `end`. */
static size_t add_bucket(bucket_map *map, bucket_index *buckets, size_t first, size_t end)
{
    for (size_t cell = first; cell < end; cell++)
        buckets[cell] = (bucket_index)map->bucket_count;
    map->bucket_count += first < end;
    return end;
}

bool shoal_draw_bucket_map(bucket_map *map, const char *keys, size_t n, size_t stride,
                           const shoal_sort_job *job, shoal_arena scratch)
{
    const size_t wanted = buckets_wanted(n, job->limits);
    const size_t count = wanted * SAMPLES_PER_BUCKET;
    bucket_index *buckets = arena_take(&scratch, wanted * CELLS_PER_BUCKET * sizeof *buckets);
    uint64_t *ranks = arena_take(&scratch, count * sizeof *ranks);
    shoal_sample_ranks(ranks, count, keys, n, stride, job);
    if (goes_one_way(ranks, count))
        return false;
    shoal_sort_job for_ranks = word_job(job->limits, 1);
    shoal_cpu_sort(ranks, count, &for_ranks, scratch);

    /* Half a bucket at each end is left outside, so that outliers don't stretch the cells. */
    const size_t trimmed = SAMPLES_PER_BUCKET / 2;
    const rank_cells cells = cut_into_cells(ranks[trimmed], ranks[count - trimmed],
                                            bit_width(wanted * CELLS_PER_BUCKET) - 1);
    *map = (bucket_map){.cells = cells, .buckets = buckets};
    size_t dealt = 0;
    for (size_t i = SAMPLES_PER_BUCKET; i < count; i += SAMPLES_PER_BUCKET) {
        /* A cell that is drawn twice gets a bucket of its own. */
        size_t cell = cell_of(&cells, ranks[i]);
        dealt = add_bucket(map, buckets, dealt, cell > dealt ? cell : cell + 1);
    }
    add_bucket(map, buckets, dealt, cell_of(&cells, cells.high) + 1);
    return true;
}
