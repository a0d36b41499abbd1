/* Segments too long to be balanced are taken one after another, by all threads together. The rest
 * are dealt out in batches of equal cost, each to one thread. */
#include "sort/segments/segments.h"

#include <string.h>

#include "pool/pool.h"
#include "sort/sort.h"

enum {
    SEGMENT_COST = 8,            /* of starting on a segment, in keys */
    BATCHES_PER_THREAD = 32,     /* at least, so that threads finish together */
    LONE_SEGMENTS_PER_THREAD = 4 /* a longer one could keep the other threads waiting */
};

typedef struct batches {
    const shoal_segments *work;
    shoal_sort_job alone;
    size_t longest_alone;
    size_t cost_each;
    unsigned workers;
    shoal_arena scratch;
} batches;

static inline size_t segment_start(const shoal_segments *work, size_t segment)
{
    return work->offsets ? load_key(work->offsets, segment, sizeof(size_t))
                         : segment * work->longest;
}

/* `k` is at most `n`. */
static void argsort_segment(const void *keys, size_t n, size_t k, void *indices, size_t index_bytes,
                            const shoal_sort_job *job, shoal_arena scratch)
{
    if (k < n)
        shoal_cpu_argsort_first(keys, n, k, indices, index_bytes, job, scratch);
    else
        shoal_cpu_argsort(keys, n, indices, index_bytes, job, scratch);
}

ALWAYS_INLINE void do_segment(const shoal_segments *work, size_t segment, size_t start, size_t n,
                              const shoal_sort_job *job, shoal_arena scratch)
{
    const char *keys = (const char *)work->keys + start * job->key_bytes;
    const size_t index_bytes = work->index_bytes;
    char *output = work->output;
    if (work->operation == SORT_EACH) {
        shoal_cpu_sort(output + start * job->key_bytes, n, job, scratch);
    } else if (work->operation == ARGSORT_EACH) {
        argsort_segment(keys, n, n, output + start * index_bytes, index_bytes, job, scratch);
    } else {
        char *row = output + segment * work->k * index_bytes;
        argsort_segment(keys, n, min_size(work->k, n), row, index_bytes, job, scratch);
        if (n < work->k)
            memset(row + n * index_bytes, 0xFF, (work->k - n) * index_bytes);
    }
}

/* Does those of the segments [first, end) whose lengths are from `shortest` to `longest`. */
static void do_segments(const shoal_segments *given, size_t first, size_t end, size_t shortest,
                        size_t longest, const shoal_sort_job *job, shoal_arena scratch)
{
    const shoal_segments work = *given;
    size_t start = segment_start(&work, first);
    for (size_t segment = first; segment < end; segment++) {
        size_t next = segment_start(&work, segment + 1);
        if (next - start >= shortest && next - start <= longest)
            do_segment(&work, segment, start, next - start, job, scratch);
        start = next;
    }
}

static size_t cost_before(const shoal_segments *work, size_t segment)
{
    return segment_start(work, segment) - segment_start(work, 0) + segment * SEGMENT_COST;
}

static size_t first_segment_from_cost(const shoal_segments *work, size_t cost)
{
    size_t low = 0;
    for (size_t high = work->count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (cost_before(work, middle) < cost)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void do_batch(void *context, size_t batch, unsigned worker)
{
    const batches *all = context;
    do_segments(all->work, first_segment_from_cost(all->work, batch * all->cost_each),
                first_segment_from_cost(all->work, (batch + 1) * all->cost_each), 0,
                all->longest_alone, &all->alone, arena_share(all->scratch, all->workers, worker));
}

/* A segment that can't occupy every thread is still shared once its length times the threads it
 * can occupy exceeds the total: one thread would take longer over it than they would over all. */
static size_t longest_for_one_thread(size_t total_keys, const shoal_sort_job *job)
{
    size_t thread_keys = job->limits->thread_keys;
    size_t break_even = (size_t)1 << (bit_width(total_keys / 2) + bit_width(thread_keys)) / 2;
    return max_size(total_keys / job->threads / LONE_SEGMENTS_PER_THREAD,
                    min_size(job->threads * thread_keys, break_even));
}

/* For one segment of up to `n` keys. */
static size_t segment_need(const shoal_segments *work, size_t n, const shoal_sort_job *job)
{
    if (work->operation == SORT_EACH)
        return shoal_sort_need((shoal_shape){.n = n}, job);
    if (work->operation == ARGSORT_EACH)
        return shoal_argsort_need((shoal_shape){n, work->index_bytes, 0}, job);
    size_t k = min_size(work->k, n);
    return max_size(shoal_argsort_need((shoal_shape){k, work->index_bytes, 0}, job),
                    shoal_argsort_first_need((shoal_shape){n, work->index_bytes, k}, job));
}

size_t shoal_known_segments_need(const shoal_segments *work, const shoal_sort_job *job)
{
    shoal_sort_job alone = on_one_thread(job);
    size_t longest_alone = min_size(work->longest, longest_for_one_thread(work->total_keys, job));
    size_t for_batches = job->threads * segment_need(work, longest_alone, &alone);
    return max_size(for_batches,
                    work->longest > longest_alone ? segment_need(work, work->longest, job) : 0);
}

static size_t any_segments_need(shoal_segment_operation operation, shoal_shape shape,
                                const shoal_sort_job *job)
{
    shoal_segments worst = {.operation = operation,
                            .index_bytes = shape.item_bytes,
                            .k = shape.count,
                            .longest = shape.n,
                            .total_keys = shape.n};
    return max_size(shoal_known_segments_need(&worst, job), segment_need(&worst, shape.n, job));
}

size_t shoal_sort_segments_need(shoal_shape shape, const shoal_sort_job *job)
{
    return any_segments_need(SORT_EACH, shape, job);
}

size_t shoal_argsort_segments_need(shoal_shape shape, const shoal_sort_job *job)
{
    return any_segments_need(ARGSORT_EACH, shape, job);
}

size_t shoal_argsort_first_segments_need(shoal_shape shape, const shoal_sort_job *job)
{
    return any_segments_need(ARGSORT_FIRST_OF_EACH, shape, job);
}

static void do_short_segments(const shoal_segments *work, size_t longest, const shoal_sort_job *job,
                              shoal_arena scratch)
{
    batches all = {work, on_one_thread(job), longest, 0, job->threads, scratch};
    /* Only a sort is ever given too little, and it copes. */
    size_t bytes_each = segment_need(work, longest, &all.alone);
    if (bytes_each > 0)
        all.workers = (unsigned)clamp_size(scratch.bytes_left / bytes_each, 1, job->threads);
    size_t cost = cost_before(work, work->count);
    all.cost_each = 1 + min_size(cost / all.workers / BATCHES_PER_THREAD, job->limits->thread_keys);
    shoal_parallel_for(all.workers, divide_up(cost, all.cost_each), do_batch, &all);
}

void shoal_cpu_segments(const shoal_segments *work, const shoal_sort_job *job, shoal_arena scratch)
{
    bool is_first = work->operation == ARGSORT_FIRST_OF_EACH;
    if (work->count == 0 || (is_first ? work->k : work->total_keys) == 0)
        return;
    size_t longest_alone = min_size(work->longest, longest_for_one_thread(work->total_keys, job));
    if (job->threads == 1) {
        do_segments(work, 0, work->count, 0, SIZE_MAX, job, scratch);
        return;
    }
    if (work->longest > longest_alone)
        do_segments(work, 0, work->count, longest_alone + 1, SIZE_MAX, job, scratch);
    if (work->offsets || work->longest == longest_alone)
        do_short_segments(work, longest_alone, job, scratch);
}
