/* Keys become their ranks, the network sorts those, and the ranks become keys again. A network is
 * not stable, but only a float's zeros and NaNs can be equal and yet differ. So these are listed on
 * the way in, and written back in their input order. */
#include "sort/bitonic/bitonic.h"

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/argsort.h"
#include "sort/bitonic/network.h"
#include "sort/constants.h"
#include "sort/records/permute.h"
#include "sort/sort.h"

typedef struct ranking {
    void *keys;
    size_t n;
    const shoal_sort_job *job;
    unsigned parts;
    void *ranks;        /* over the keys, unless those are narrower than the network's words */
    void *ties;         /* each part lists its own, from the position where that part starts */
    size_t *tie_counts; /* for each part */
} ranking;

static inline size_t rank_bytes(size_t key_bytes)
{
    return max_size(key_bytes, sizeof(uint32_t));
}

static shoal_range range_of(const ranking *task, size_t part)
{
    return shoal_split(task->n, task->parts, part, CACHE_LINE);
}

ALWAYS_INLINE void rank_keys(ranking own, size_t part, size_t size, shoal_order order)
{
    const shoal_range range = range_of(&own, part);
    size_t tie_end = range.offset;
    for (size_t i = range.offset; i < range.offset + range.length; i++) {
        const uint64_t key = load_key(own.keys, i, size);
        store_key(own.ranks, i, rank_bytes(size), shoal_rank(order, key));
        if (order.infinity) {
            store_key(own.ties, tie_end, size, key);
            /* Zero wraps round to join the NaNs. */
            tie_end += (key & (order.top_bit - 1)) - 1 >= order.infinity;
        }
    }
    if (order.infinity)
        own.tie_counts[part] = tie_end - range.offset;
}

static void rank_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const ranking *task = context;
    WITH_KEY_KIND(task->job->key_bytes, task->job->order, rank_keys, *task, part);
}

/* Leaves rubbish where the NaNs go. */
ALWAYS_INLINE void restore_keys(ranking own, size_t part, size_t size, shoal_order order)
{
    const shoal_range range = range_of(&own, part);
    for (size_t i = range.offset; i < range.offset + range.length; i++) {
        const uint64_t value = load_key(own.ranks, i, rank_bytes(size)) ^ order.flip;
        const uint64_t negative = order.infinity ? 0 - (value >> (8 * size - 1)) : 0;
        store_key(own.keys, i, size, ((value ^ negative) - negative) | (order.top_bit & negative));
    }
}

static void restore_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const ranking *task = context;
    WITH_KEY_KIND(task->job->key_bytes, task->job->order, restore_keys, *task, part);
}

static size_t first_with_rank(const ranking *task, uint64_t rank)
{
    return keys_before(task->ranks, task->n, rank_bytes(task->job->key_bytes), (shoal_order){0},
                       rank, false);
}

static void restore_ties(const ranking *task, size_t next_zero, size_t next_nan)
{
    const size_t size = task->job->key_bytes;
    for (size_t part = 0; part < task->parts; part++) {
        const size_t first = range_of(task, part).offset;
        for (size_t i = first; i < first + task->tie_counts[part]; i++) {
            const uint64_t key = load_key(task->ties, i, size);
            store_key(task->keys, shoal_is_nan(task->job->order, key) ? next_nan++ : next_zero++,
                      size, key);
        }
    }
}

size_t shoal_bitonic_sort_need(shoal_shape shape, const shoal_sort_job *job)
{
    const size_t size = job->key_bytes;
    const size_t for_ties =
        arena_bytes(shape.n * size) + arena_bytes(job->threads * sizeof(size_t));
    return (rank_bytes(size) > size ? arena_bytes(shape.n * rank_bytes(size)) : 0) +
           (job->order.infinity ? for_ties : 0);
}

void shoal_cpu_bitonic_sort(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    if (n < 2)
        return;
    const size_t size = job->key_bytes;
    const shoal_order order = job->order;
    ranking task = {keys, n, job, shoal_job_threads(job, n), .ranks = keys};
    if (rank_bytes(size) > size)
        task.ranks = arena_take(&scratch, n * rank_bytes(size));
    if (order.infinity) {
        task.ties = arena_take(&scratch, n * size);
        task.tie_counts = arena_take(&scratch, task.parts * sizeof(size_t));
    }
    const bool keys_are_ranks = task.ranks == keys && !order.flip && !order.infinity;

    if (!keys_are_ranks)
        shoal_parallel_for(task.parts, task.parts, rank_part, &task);
    shoal_bitonic_network(shoal_bitonic_steps_for(rank_bytes(size)), task.ranks, n, task.parts);
    if (keys_are_ranks)
        return;
    const size_t first_zero = first_with_rank(&task, shoal_rank(order, 0));
    const size_t first_nan = first_with_rank(&task, order.nan_rank);
    shoal_parallel_for(task.parts, task.parts, restore_part, &task);
    if (order.infinity)
        restore_ties(&task, first_zero, first_nan);
}

size_t shoal_bitonic_argsort_need(shoal_shape shape, const shoal_sort_job *job)
{
    return shoal_argsort_need(shape, job);
}

void shoal_cpu_bitonic_argsort(const void *keys, size_t n, void *indices, size_t index_bytes,
                               const shoal_sort_job *job, shoal_arena scratch)
{
    shoal_cpu_argsort_by(shoal_cpu_bitonic_sort, keys, n, indices, index_bytes, job, scratch);
}

size_t shoal_bitonic_pairs_need(shoal_shape shape, const shoal_sort_job *job)
{
    return arena_bytes(shape.n * sizeof(uint64_t)) +
           max_size(shoal_bitonic_argsort_need((shoal_shape){shape.n, sizeof(uint64_t), 0}, job),
                    shoal_permute_pairs_bytes(shape.n, job->key_bytes, shape.item_bytes));
}

void shoal_cpu_bitonic_sort_pairs(void *keys, size_t n, void *values, size_t value_bytes,
                                  const shoal_sort_job *job, shoal_arena scratch)
{
    if (n < 2)
        return;
    stored_u64 *order = arena_take(&scratch, n * sizeof *order);
    shoal_cpu_bitonic_argsort(keys, n, order, sizeof *order, job, scratch);
    shoal_permute_pairs(order, n, keys, job->key_bytes, values, value_bytes,
                        shoal_job_threads(job, n), scratch);
}
