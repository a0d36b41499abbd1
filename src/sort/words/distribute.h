/* The sort for keys that don't fit in cache: distribute them into buckets in place, then sort each
 * bucket. Every pass over the keys is shared among the team. */
#ifndef SHOAL_SORT_WORDS_DISTRIBUTE_H
#define SHOAL_SORT_WORDS_DISTRIBUTE_H

#include "sort/words/presorted.h"
#include "sort/words/scatter.h"
#include "sort/words/team.h"

/* On more threads, a shortcut that works on one saves nothing. */
enum { SERIAL_PASS_THREADS = 3 };

typedef struct distribution {
    const team *crew;
    stored_word *keys;
    size_t n;
    unsigned threads;
    unsigned depth;
    plan chosen;
    shoal_blocks blocks;
} distribution;

static void sort_large(const team *crew, stored_word *keys, size_t n, unsigned depth);

static void tally_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const distribution *task = context;
    member *own = &task->crew->members[part];
    shoal_range range = shoal_split(task->n, task->threads, part, 1);
    tally table = tally_start(task->n, task->keys[range.offset], own->leaf_scratch);
    tally_keys(&table, task->keys + range.offset, range.length);
    own->counted = table;
}

/* False, with nothing changed, if the keys prove too varied or have ties that differ. */
static bool try_team_tally(distribution *task)
{
    member *members = task->crew->members;
    shoal_order order = task->crew->job->order;
    shoal_parallel_for(task->threads, task->threads, tally_part, task);
    tally *sum = &members[0].counted;
    for (unsigned part = 1; part < task->threads; part++)
        tally_merge(sum, &members[part].counted);
    if (sum->overflowed)
        return false;
    sort_unstably(sum->distinct, sum->distinct_count, task->crew->job, NO_SCRATCH);
    for (size_t i = 1; i < sum->distinct_count; i++)
        if (shoal_rank(order, sum->distinct[i - 1]) == shoal_rank(order, sum->distinct[i]))
            return false;
    tally_write(sum, task->keys, task->threads);
    return true;
}

static void scatter_part(void *context, size_t stripe, unsigned worker)
{
    (void)worker;
    const distribution *task = context;
    scatter_stripe(&task->blocks, stripe, &task->chosen.by);
}

/* The keys of a bucket that still needs sorting; none for a stable one. */
static shoal_range unsorted_keys(const distribution *task, size_t bucket)
{
    const size_t *starts = task->blocks.starts;
    size_t length = starts[bucket + 1] - starts[bucket];
    return (shoal_range){starts[bucket], is_stable_bucket(&task->blocks, bucket) ? 0 : length};
}

/* The first tasks, one a stripe, see to the stable buckets. A small bucket is sorted at once, while
 * it is in cache; a large one has to wait, since its own distribution needs the buffers. */
static void finish_bucket(void *context, size_t index, unsigned worker)
{
    const distribution *task = context;
    if (index < task->threads) {
        shoal_blocks_finish_stable(&task->blocks, index);
        return;
    }
    size_t bucket = index - task->threads;
    shoal_range range = unsorted_keys(task, bucket);
    if (range.length == 0)
        return;
    shoal_blocks_finish(&task->blocks, bucket);
    const shoal_sort_job *job = task->crew->job;
    if (range.length <= job->limits->leaf_keys)
        sort_leaf(task->keys + range.offset, range.length, job, false,
                  task->crew->members[worker].leaf_scratch);
}

static void sort_bucket_with(const team *crew, const distribution *task, shoal_range range)
{
    shoal_sort_job job = *crew->job;
    job.threads = crew->size;
    if (!try_presorted(task->keys + range.offset, range.length, &job))
        sort_large(crew, task->keys + range.offset, range.length, task->depth + 1);
}

static void sort_bucket_alone(void *context, size_t bucket, unsigned worker)
{
    const distribution *task = context;
    shoal_range range = unsorted_keys(task, bucket);
    if (range.length > task->crew->job->limits->leaf_keys &&
        !needs_all_threads(range.length, task->n, task->threads)) {
        team alone = member_alone(task->crew, worker);
        sort_bucket_with(&alone, task, range);
    }
}

static void sort_large_buckets(distribution *task)
{
    bool any_alone = false;
    for (size_t bucket = 0; bucket < task->blocks.bucket_count; bucket++) {
        shoal_range range = unsorted_keys(task, bucket);
        if (range.length <= task->crew->job->limits->leaf_keys)
            continue;
        if (needs_all_threads(range.length, task->n, task->threads))
            sort_bucket_with(task->crew, task, range);
        else
            any_alone = true;
    }
    if (any_alone)
        shoal_parallel_for(task->threads, task->blocks.bucket_count, sort_bucket_alone, task);
}

/* A pass on one thread, so only for small teams. */
static bool try_around_heavy_key(const distribution *task, codec map)
{
    const team *crew = task->crew;
    word code = 0;
    if (task->threads > SERIAL_PASS_THREADS ||
        !find_heavy_value(crew->members[0].space.sorted, PREVIEW_SAMPLES, &code))
        return false;
    word heavy = decode(map, code);
    if (!can_drop_copies(task->keys, task->n, heavy, map))
        return false;
    size_t kept = drop_copies(task->keys, task->n, heavy);
    sort_large(crew, task->keys, kept, task->depth + 1);
    restore_copies(task->keys, kept, task->n, heavy, crew->job->order);
    return true;
}

static void sort_large(const team *crew, stored_word *keys, size_t n, unsigned depth)
{
    const shoal_sort_job *job = crew->job;
    member *leader = &crew->members[0];
    if (n <= job->limits->leaf_keys || depth == job->limits->distributions) {
        sort_leaf(keys, n, job, true, leader->leaf_scratch);
        return;
    }
    unsigned threads = (unsigned)clamp_size(n / job->limits->thread_keys, 1, crew->size);
    distribution task = {.crew = crew, .keys = keys, .n = n, .threads = threads, .depth = depth};
    codec map = make_codec(&job->order);
    take_sample(&leader->space, keys, n, map, buckets_wanted(n, job->limits));
    if (try_around_heavy_key(&task, map) ||
        (has_few_values(leader->space.sorted, PREVIEW_SAMPLES) && try_team_tally(&task)))
        return;

    task.chosen = make_plan(&leader->space, map, job->order.nan_rank == 0);
    const shoal_arena checkpoint = leader->bucket_starts;
    task.blocks = (shoal_blocks){
        .keys = (char *)keys,
        .n = n,
        .key_bytes = sizeof(word),
        .bucket_count = task.chosen.bucket_count,
        .stable_buckets = {task.chosen.zero_bucket, task.chosen.nan_bucket},
        .starts = arena_take(&leader->bucket_starts, starts_bytes(leader->space.wanted_buckets)),
        .labels = labels_for(crew, keys),
        .stripes = crew->stripes,
        .stripe_count = threads,
    };
    shoal_parallel_for(threads, threads, scatter_part, &task);
    shoal_blocks_arrange(&task.blocks);
    shoal_parallel_for(threads, threads + task.blocks.bucket_count, finish_bucket, &task);
    sort_large_buckets(&task);
    leader->bucket_starts = checkpoint;
}

/* On one thread, a few partitions take less time than a distribution. */
static inline size_t most_partitioned_keys(const shoal_sort_limits *limits)
{
    return limits->leaf_keys * (WORD_BITS == 32 ? 4 : 2);
}

static size_t shuffled_scratch_bytes(size_t n, const shoal_sort_job *job)
{
    size_t for_leaf = leaf_scratch_bytes(min_size(n, most_partitioned_keys(job->limits)));
    if (n <= job->limits->leaf_keys)
        return for_leaf;
    return max_size(for_leaf, team_scratch_bytes(n, job->threads, job->limits));
}

/* The sort that takes no notice of the keys' present order. It copes with any scratch. */
static void sort_shuffled(stored_word *keys, size_t n, const shoal_sort_job *job,
                          shoal_arena scratch)
{
    if (n > (job->threads == 1 ? most_partitioned_keys(job->limits) : job->limits->leaf_keys) &&
        scratch.bytes_left >= team_scratch_bytes(n, job->threads, job->limits)) {
        team crew = create_team(keys, n, job, scratch);
        sort_large(&crew, keys, n, 0);
    } else {
        sort_leaf(keys, n, job, true, scratch);
    }
}

#endif
