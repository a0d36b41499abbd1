/* Top-k. A sample sets a bar that a few more than k keys pass. Each thread lists the positions of
 * those in its part; whenever its list fills, it keeps the best k and raises its bar. The listed
 * keys are then sorted. */
#include <string.h>

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/constants.h"
#include "sort/draw.h"
#include "sort/engine.h"
#include "sort/narrow.h"
#include "sort/sort.h"

enum {
    FEWEST_SIFTED_KEYS = 128,
    KEYS_PER_PICK = 4, /* with fewer, sorting everything is as quick */
    SPARE_CANDIDATES = 256,
    FEWEST_SAMPLES = 32,
    MOST_SAMPLES = 4096
};

typedef struct contest {
    const void *keys;
    size_t n;
    size_t k;
    const shoal_sort_job *job;
    unsigned threads;
    uint64_t bar;
    size_t room; /* for each part, in both lists */
    size_t *positions;
    char *copies; /* of the keys at those positions */
    size_t *counts;
    shoal_arena scratch;
} contest;

static size_t enough_candidates(size_t k)
{
    return 2 * k + SPARE_CANDIDATES;
}

/* A part's share holds either enough candidates, or all its keys, and a block more. */
static size_t total_room(size_t n, size_t k, unsigned threads)
{
    return min_size(n, threads * enough_candidates(k)) + threads * SIEVE_BLOCK;
}

static size_t sample_count(size_t n)
{
    return clamp_size((size_t)1 << bit_width(n) / 2, FEWEST_SAMPLES, MOST_SAMPLES);
}

static void copy_keys(const contest *task, const size_t *positions, size_t count, void *copies)
{
    const size_t size = task->job->key_bytes;
    for (size_t i = 0; i < count; i++)
        store_key(copies, i, size, load_key(task->keys, positions[i], size));
}

/* From now on a key has to beat the k-th, since equal ones come later. */
static void keep_best(const contest *task, shoal_sieve *sieve, void *copies, shoal_arena scratch)
{
    const shoal_sort_job job = on_one_thread(task->job);
    const size_t size = job.key_bytes;
    copy_keys(task, sieve->positions, sieve->count, copies);
    shoal_cpu_sort(copies, sieve->count, &job, scratch);
    sieve->bar = load_key(copies, task->k - 1, size);
    sieve->equals_pass = false;

    const uint64_t bar = shoal_rank(job.order, sieve->bar);
    size_t equals_left = task->k - keys_before(copies, task->k, size, job.order, bar, false);
    size_t kept = 0;
    for (size_t i = 0; i < sieve->count; i++) {
        uint64_t rank = load_rank(task->keys, sieve->positions[i], size, job.order);
        size_t kept_equal = (size_t)(rank == bar) & (equals_left > 0);
        sieve->positions[kept] = sieve->positions[i];
        kept += kept_equal + (rank < bar);
        equals_left -= kept_equal;
    }
    sieve->count = kept;
}

/* As an engine's sift, a key at a time. */
ALWAYS_INLINE size_t sift_keys(const void *keys, size_t first, size_t end, shoal_sieve *sieve,
                               size_t size, shoal_order order)
{
    const uint64_t bar = shoal_rank(order, sieve->bar);
    shoal_sieve own = *sieve;
    for (; first < end && own.count < own.enough; first++) {
        uint64_t rank = load_rank(keys, first, size, order);
        own.positions[own.count] = first;
        own.count += goes_before(rank, bar, own.equals_pass);
    }
    sieve->count = own.count;
    return first;
}

static size_t sift(const contest *task, size_t first, size_t end, shoal_sieve *sieve)
{
    const shoal_sort_job *job = task->job;
    if (!is_narrow(job))
        first = shoal_engine_for(job->key_bytes)->sift(task->keys, first, end, &job->order, sieve);
    return WITH_KEY_KIND(job->key_bytes, job->order, sift_keys, task->keys, first, end, sieve);
}

static void sift_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const contest *task = context;
    shoal_range range = shoal_split(task->n, task->threads, part, 1);
    const size_t end = range.offset + range.length;
    shoal_sieve sieve = {task->bar, true, task->positions + part * task->room, 0,
                         enough_candidates(task->k)};
    for (size_t next = range.offset; (next = sift(task, next, end, &sieve)) < end;)
        keep_best(task, &sieve, task->copies + part * task->room * task->job->key_bytes,
                  arena_share(task->scratch, task->threads, part));
    task->counts[part] = sieve.count;
}

/* Leaves their positions at the front of the list, rising, and returns their number. */
static size_t find_candidates(contest *task, uint64_t bar)
{
    task->bar = bar;
    shoal_parallel_for(task->threads, task->threads, sift_part, task);
    size_t total = task->counts[0];
    for (unsigned part = 1; part < task->threads; total += task->counts[part++])
        memmove(task->positions + total, task->positions + part * task->room,
                task->counts[part] * sizeof(size_t));
    return total;
}

static uint64_t likely_bar(const contest *task)
{
    const shoal_sort_job job = on_one_thread(task->job);
    const size_t count = sample_count(task->n);
    shoal_arena scratch = task->scratch;
    void *sample = arena_take(&scratch, count * job.key_bytes);
    draw_keys(task->keys, task->n, job.key_bytes, sample, count, 1);
    shoal_cpu_sort(sample, count, &job, scratch);
    size_t expected = sample_position(task->k, task->n, count);
    return load_key(sample, expected + sample_margin(expected, count), job.key_bytes);
}

/* The worst of the first k keys. */
static uint64_t sure_bar(const contest *task)
{
    const shoal_order order = task->job->order;
    uint64_t worst = load_key(task->keys, 0, task->job->key_bytes);
    for (size_t i = 1; i < task->k; i++) {
        uint64_t key = load_key(task->keys, i, task->job->key_bytes);
        worst = shoal_rank(order, key) > shoal_rank(order, worst) ? key : worst;
    }
    return worst;
}

size_t shoal_argsort_first_need(shoal_shape shape, const shoal_sort_job *job)
{
    const shoal_sort_job alone = on_one_thread(job);
    const size_t k = min_size(shape.count, shape.n / KEYS_PER_PICK);
    const size_t room = total_room(shape.n, k, job->threads);
    const size_t samples = sample_count(shape.n);
    size_t lists = arena_bytes(room * sizeof(size_t)) + arena_bytes(room * job->key_bytes) +
                   arena_bytes(job->threads * sizeof(size_t));
    size_t for_sample = arena_bytes(samples * job->key_bytes) +
                        shoal_sort_need((shoal_shape){.n = samples}, &alone);
    size_t for_parts =
        job->threads * shoal_sort_need((shoal_shape){.n = room / job->threads}, &alone);
    size_t for_winners = shoal_argsort_prefix_need((shoal_shape){.n = room}, job);
    shoal_shape unsifted = {
        .n = min_size(shape.n, max_size(shape.count * KEYS_PER_PICK, FEWEST_SIFTED_KEYS))};
    return max_size(lists + max_size(max_size(for_sample, for_parts), for_winners),
                    shoal_argsort_prefix_need(unsifted, job));
}

void shoal_cpu_argsort_first(const void *keys, size_t n, size_t k, void *indices,
                             size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    if (k == 0 || n < max_size(k * KEYS_PER_PICK, FEWEST_SIFTED_KEYS)) {
        shoal_cpu_argsort_prefix(keys, n, k, indices, index_bytes, job, scratch);
        return;
    }
    contest task = {.keys = keys, .n = n, .k = k, .job = job};
    task.threads = shoal_job_threads(job, n / SCAN_SPEEDUP + k);
    const size_t room = total_room(n, k, task.threads);
    task.room = room / task.threads;
    task.positions = arena_take(&scratch, room * sizeof(size_t));
    task.copies = arena_take(&scratch, room * job->key_bytes);
    task.counts = arena_take(&scratch, task.threads * sizeof(size_t));
    task.scratch = scratch;

    size_t count = find_candidates(&task, likely_bar(&task));
    if (count < k)
        count = find_candidates(&task, sure_bar(&task));
    copy_keys(&task, task.positions, count, task.copies);
    shoal_cpu_argsort_prefix(task.copies, count, k, indices, index_bytes, job, scratch);
    for (size_t i = 0; i < k; i++)
        store_key(indices, i, index_bytes, task.positions[load_key(indices, i, index_bytes)]);
}
