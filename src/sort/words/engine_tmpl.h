/* One engine. The build defines the parameters of simd.h, and ENGINE_NAME. */
#include "sort/engine.h"

#include "sort/words/distribute.h"

static bool is_large(size_t n, const shoal_sort_limits *limits)
{
    return n > limits->leaf_keys;
}

static size_t need(shoal_shape shape, const shoal_sort_job *job)
{
    size_t for_leaf = leaf_scratch_bytes(min_size(shape.n, job->limits->leaf_keys));
    if (!is_large(shape.n, job->limits))
        return for_leaf;
    return max_size(for_leaf, team_scratch_bytes(shape.n, job->threads, job->limits));
}

static bool try_without_scratch(void *keys, size_t n, const shoal_sort_job *job)
{
    if (try_presorted(keys, n, job))
        return true;
    if (n >= SAMPLED_KEYS)
        return false;
    char tie_lists[2 * ((SAMPLED_KEYS + LANES) * sizeof(word) + CACHE_LINE)];
    sort_leaf(keys, n, job, true, (shoal_arena){tie_lists, sizeof tie_lists});
    return true;
}

static void sort(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    if (is_large(n, job->limits) &&
        scratch.bytes_left >= team_scratch_bytes(n, job->threads, job->limits)) {
        team crew = create_team(keys, n, job, scratch);
        sort_large(&crew, keys, n, 0);
    } else {
        sort_leaf(keys, n, job, true, scratch);
    }
}

extern const shoal_engine ENGINE_NAME;
const shoal_engine ENGINE_NAME = {simd_prepare, try_without_scratch, need, sort,
                                  find_first_descent};
