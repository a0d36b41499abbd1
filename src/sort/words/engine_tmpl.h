/* One engine. The build defines the parameters of simd.h, and ENGINE_NAME. */
#include "sort/engine.h"

#include "sort/words/few.h"
#include "sort/words/few_positions.h"
#include "sort/words/nearly.h"
#include "sort/words/pack.h"
#include "sort/words/proxy_argsort.h"
#include "sort/words/select.h"
#include "sort/words/sift.h"

_Static_assert((int)SHOAL_FEW_KEYS <= (int)SAMPLED_KEYS, "few keys would need scratch");

NEVER_INLINE void sort_on_stack(stored_word *keys, size_t n, const shoal_order *order)
{
    const shoal_sort_job job = {*order, sizeof(word), 1, &shoal_default_limits};
    char room[2 * ((SHOAL_FEW_KEYS + LANES) * sizeof(word) + CACHE_LINE)];
    const shoal_arena scratch = {room, sizeof room}; /* for two lists of ties, or for merging */
    const codec map = make_codec(order);
    const bool may_be_equal = keys[0] == keys[n - 1]; /* for which try_presorted is quicker */
    if (!may_be_equal && (map.infinity ? try_few_presorted(keys, n, map, true)
                                       : try_few_presorted(keys, n, map, false)))
        return;
    if (!try_presorted(keys, n, &job) && !try_nearly_sorted(keys, n, &job, scratch))
        sort_leaf(keys, n, &job, true, scratch);
}

static void sort_few(void *keys, size_t n, const shoal_order *order)
{
    if (n < LANES)
        shoal_sort_by_places(keys, n, sizeof(word), order);
    else if (n <= NETWORK_KEYS)
        sort_one_matrix(keys, n, order);
    else
        sort_on_stack(keys, n, order);
}

static bool try_without_scratch(void *keys, size_t n, const shoal_sort_job *job)
{
    if (n >= SHOAL_FEW_KEYS)
        return try_presorted(keys, n, job);
    sort_few(keys, n, &job->order);
    return true;
}

static size_t need(shoal_shape shape, const shoal_sort_job *job)
{
    return max_size(shuffled_scratch_bytes(shape.n, job), nearly_scratch_bytes(shape.n, job));
}

/* Sparse data is quickest to sort if nothing looks at it before its zeros are dropped. */
static bool try_mostly_equal(stored_word *keys, size_t n, const shoal_sort_job *job,
                             shoal_arena scratch)
{
    const word heavy = keys[n / 2];
    if (keys[n / 7] != heavy || keys[n / 3] != heavy || keys[n - n / 5] != heavy ||
        shoal_job_threads(job, n) > SERIAL_PASS_THREADS ||
        !can_drop_copies(keys, n, heavy, make_codec(&job->order)))
        return false;
    size_t kept = drop_copies(keys, n, heavy);
    sort_shuffled(keys, kept, job, scratch);
    restore_copies(keys, kept, n, heavy, job->order);
    return true;
}

static void sort(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    if (!try_mostly_equal(keys, n, job, scratch) && !try_nearly_sorted(keys, n, job, scratch))
        sort_shuffled(keys, n, job, scratch);
}

extern const shoal_engine ENGINE_NAME;
const shoal_engine ENGINE_NAME = {.prepare = simd_prepare,
                                  .sort_few = sort_few,
                                  .argsort_few = WORD_BITS == 64 ? argsort_few : NULL,
                                  .try_without_scratch = try_without_scratch,
                                  .need = need,
                                  .sort = sort,
                                  .pack = pack,
                                  .try_pack_in_buckets = try_pack_in_buckets,
                                  .sort_proxies = WORD_BITS == 32 ? sort_proxies : NULL,
                                  .try_proxies = WORD_BITS == 32 && LANES > 1 ? try_proxies : NULL,
                                  .first_descent = find_first_descent,
                                  .sift = sift,
                                  .select_need = select_need,
                                  .try_select = try_select};
