/* Stable argsort. Each position is packed into a 64-bit word below its key's rank, and the words
 * are sorted. Where a rank has to lose low bits to fit, runs of words with equal tops are packed
 * and sorted again. Words that don't fit in cache are packed straight into buckets, and each bucket
 * is unpacked as soon as it is sorted. */
#include "sort/argsort.h"

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/constants.h"
#include "sort/count_positions.h"
#include "sort/draw.h"
#include "sort/engine.h"
#include "sort/places.h"
#include "sort/sort.h"

enum {
    SHORT_RUN = 8,
    SAMPLES = 16,
    FEWEST_SAMPLED_KEYS = 256,
    TOPS_PER_KEY = 256 /* with this many to choose from, few keys share a top */
};

typedef struct part_state {
    rank_range ranks;
    uint64_t varying_bits; /* in which some rank differs from some_rank */
    size_t first_run;      /* where this part's first whole run starts */
} part_state;

/* Words to put in order: at the top level yet to be written, and below it holding positions. */
typedef struct piece {
    const void *keys;
    const shoal_sort_job *job;
    shoal_word_sort *sort;
    stored_u64 *words;
    size_t n;
    bool is_top;
    shoal_packing form;
    unsigned threads;
    part_state *parts;   /* one for each thread */
    shoal_arena scratch; /* shared out evenly when threads work alone */
} piece;

static void sort_piece(piece *task, rank_range ranks);

static inline uint64_t position_mask(const piece *task)
{
    return position_mask_of(task->form);
}

static inline rank_range widened(rank_range a, rank_range b)
{
    return (rank_range){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

ALWAYS_INLINE void visit_ranks(const piece *task, size_t part, bool pack, bool is_top, size_t size,
                               shoal_order order)
{
    const piece own = *task;
    shoal_range range = shoal_split(own.n, own.threads, part, CACHE_LINE);
    rank_range ranks = {UINT64_MAX, 0};
    uint64_t varying_bits = 0;
    for (size_t i = range.offset; i < range.offset + range.length; i++) {
        if (!is_top && !pack) {
            const size_t later = min_size(i + GATHER_AHEAD, own.n - 1);
            prefetch_past(own.keys, (own.words[later] & position_mask(&own)) * size);
        }
        size_t position = is_top ? i : own.words[i] & position_mask(&own);
        uint64_t rank = load_rank(own.keys, position, size, order);
        if (pack)
            own.words[i] = pack_word(own.form, rank, position);
        varying_bits |= rank ^ own.form.some_rank;
        ranks = widened(ranks, (rank_range){rank, rank});
    }
    if (pack)
        own.parts[part].varying_bits = varying_bits;
    else
        own.parts[part].ranks = ranks;
}

ALWAYS_INLINE void visit_part(const piece *task, size_t part, bool pack)
{
    const shoal_sort_job *job = task->job;
    if (task->is_top)
        WITH_KEY_KIND(job->key_bytes, job->order, visit_ranks, task, part, pack, true);
    else /* runs arise in 64-bit keys, and in narrower ones only beyond 2^32 */
        visit_ranks(task, part, pack, false, job->key_bytes, job->order);
}

static void measure_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    visit_part(context, part, false);
}

static void pack_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const piece *task = context;
    const shoal_sort_job *job = task->job;
    if (!task->is_top || job->key_bytes < sizeof(uint32_t)) {
        visit_part(task, part, true);
        return;
    }
    shoal_range range = shoal_split(task->n, task->threads, part, CACHE_LINE);
    task->parts[part].varying_bits =
        shoal_engine_for(job->key_bytes)
            ->pack(task->keys, range, &job->order, &task->form, task->words + range.offset);
}

static rank_range measure_ranks(piece *task)
{
    shoal_parallel_for(task->threads, task->threads, measure_part, task);
    rank_range all = task->parts[0].ranks;
    for (unsigned part = 1; part < task->threads; part++)
        all = widened(all, task->parts[part].ranks);
    return all;
}

/* A range that holds every rank. It takes a pass only if a sample shows that a tight one matters.
 */
static rank_range bound_ranks(piece *all)
{
    const size_t size = all->job->key_bytes;
    const rank_range any = {0, UINT64_MAX >> (64 - 8 * size)};
    const unsigned dropped_bits = shift_to_fit(any.high, 64 - all->form.position_bits);
    if (size == 1 || all->n < FEWEST_SAMPLED_KEYS)
        return dropped_bits ? measure_ranks(all) : any;
    uint64_t sample[SAMPLES];
    draw_keys(all->keys, all->n, size, sample, SAMPLES, 1);
    rank_range seen = {UINT64_MAX, 0};
    for (size_t i = 0; i < SAMPLES; i++) {
        uint64_t rank = load_rank(sample, i, size, all->job->order);
        seen = widened(seen, (rank_range){rank, rank});
    }
    bool is_crowded =
        dropped_bits && ((seen.high - seen.low) >> dropped_bits) / TOPS_PER_KEY < all->n;
    return is_crowded || can_count_positions(seen, all->n) ? measure_ranks(all) : any;
}

static void sort_words(const piece *task)
{
    shoal_sort_job job = word_job(task->job->limits, task->threads);
    task->sort(task->words, task->n, &job, task->scratch);
}

static void sort_short_run(const piece *task, stored_u64 *words, size_t n)
{
    uint64_t ranks[SHORT_RUN];
    for (size_t i = 0; i < n; i++) {
        uint64_t word = words[i];
        uint64_t rank = load_rank(task->keys, word & position_mask(task), task->job->key_bytes,
                                  task->job->order);
        size_t at = i;
        for (; at > 0 && ranks[at - 1] > rank; at--) {
            ranks[at] = ranks[at - 1];
            words[at] = words[at - 1];
        }
        ranks[at] = rank;
        words[at] = word;
    }
}

/* The first position from `index` on where a run starts, or `end`. */
static size_t next_run(const piece *task, size_t index, size_t end)
{
    if (index == 0 || index >= end)
        return index;
    /* Galloping, since a run may be two words or nearly all of them. */
    uint64_t last_of_run = task->words[index - 1] | position_mask(task);
    size_t step = 1;
    for (; step <= end - index && task->words[index + step - 1] <= last_of_run; step *= 2)
        index += step;
    return index + keys_before(task->words + index, min_size(step - 1, end - index),
                               sizeof(uint64_t), (shoal_order){0}, last_of_run, true);
}

static void sort_run(const piece *task, size_t first, size_t end, unsigned threads,
                     part_state *parts, shoal_arena scratch)
{
    if (end - first <= SHORT_RUN) {
        sort_short_run(task, task->words + first, end - first);
        return;
    }
    piece run = {.keys = task->keys,
                 .job = task->job,
                 .sort = task->sort,
                 .words = task->words + first,
                 .n = end - first,
                 .form.position_bits = task->form.position_bits,
                 .threads = threads,
                 .parts = parts,
                 .scratch = scratch};
    sort_piece(&run, measure_ranks(&run));
}

static void sort_runs_in_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const piece *task = context;
    shoal_arena scratch = arena_share(task->scratch, task->threads, part);
    size_t end = part + 1 < task->threads ? task->parts[part + 1].first_run : task->n;
    const stored_u64 *words = task->words;
    const uint64_t mask = position_mask(task);
    for (size_t i = task->parts[part].first_run; i + 1 < end; i++) {
        if (UNLIKELY((words[i] ^ words[i + 1]) <= mask)) {
            size_t run_end = next_run(task, i + 2, end);
            part_state alone;
            sort_run(task, i, run_end, 1, &alone, scratch);
            i = run_end - 1;
        }
    }
}

static void choose_form(piece *task, rank_range ranks)
{
    shoal_packing *form = &task->form;
    form->lowest_rank = ranks.low;
    form->some_rank = load_rank(task->keys, task->is_top ? 0 : task->words[0] & position_mask(task),
                                task->job->key_bytes, task->job->order);
    form->dropped_bits = shift_to_fit(ranks.high - ranks.low, 64 - form->position_bits);
    form->word_bits = bit_width(ranks.high - ranks.low) - form->dropped_bits + form->position_bits;
}

/* Returns the bits in which ranks differ. */
static uint64_t pack_words(piece *task)
{
    shoal_parallel_for(task->threads, task->threads, pack_part, task);
    uint64_t varying_bits = 0;
    for (unsigned part = 0; part < task->threads; part++)
        varying_bits |= task->parts[part].varying_bits;
    return varying_bits;
}

/* Whole numbers held as doubles, for one, lose nothing with their low bits. */
static inline int spare_bits(const piece *task, uint64_t varying_bits)
{
    return __builtin_ctzll(varying_bits | (uint64_t)1 << 63) - (int)task->form.dropped_bits;
}

/* For words that are sorted. */
static void sort_runs(piece *task, uint64_t varying_bits)
{
    if (spare_bits(task, varying_bits) >= 0)
        return;
    for (unsigned part = 0; part < task->threads; part++)
        task->parts[part].first_run =
            next_run(task, shoal_split(task->n, task->threads, part, 1).offset, task->n);
    shoal_parallel_for(task->threads, task->threads, sort_runs_in_part, task);
}

static void sort_piece(piece *task, rank_range ranks)
{
    if (ranks.low == ranks.high)
        return;
    choose_form(task, ranks);
    uint64_t varying_bits = pack_words(task);
    sort_words(task);
    sort_runs(task, varying_bits);
}

typedef struct unpacking {
    const piece *sorted; /* without words if the keys were in order */
    size_t count;
    void *indices;
    size_t index_bytes;
} unpacking;

ALWAYS_INLINE void unpack_range(const unpacking *task, shoal_range range, size_t index_bytes)
{
    const stored_u64 *words = task->sorted->words;
    const uint64_t mask = position_mask(task->sorted);
    void *indices = task->indices;
    for (size_t i = range.offset; i < range.offset + range.length; i++)
        store_key(indices, i, index_bytes, words ? words[i] & mask : i);
}

static void unpack_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const unpacking *task = context;
    shoal_range range = shoal_split(task->count, task->sorted->threads, part, CACHE_LINE);
    if (task->index_bytes == sizeof(uint64_t))
        unpack_range(task, range, sizeof(uint64_t));
    else
        unpack_range(task, range, sizeof(uint32_t));
}

/* Sorts words that are in order of position, and writes their part of the result. */
static void finish_words(piece *task, uint64_t varying_bits, unpacking result)
{
    const shoal_packed_piece packed = {.keys = task->keys,
                                       .job = task->job,
                                       .form = task->form,
                                       .spare_bits = spare_bits(task, varying_bits),
                                       .words = task->words,
                                       .n = task->n,
                                       .count = result.count,
                                       .indices = result.indices,
                                       .index_bytes = result.index_bytes};
    const shoal_engine *engine = shoal_engine_for(sizeof(uint32_t));
    if (engine->try_proxies && engine->try_proxies(&packed, task->scratch))
        return;
    sort_words(task);
    sort_runs(task, varying_bits);
    result.sorted = task;
    shoal_parallel_for(task->threads, task->threads, unpack_part, &result);
}

typedef struct bucketing {
    const unpacking *result;
    shoal_packed_buckets buckets;
} bucketing;

static inline size_t bucket_size(const bucketing *task, size_t bucket)
{
    return task->buckets.starts[bucket + 1] - task->buckets.starts[bucket];
}

static bool is_for_all_threads(const bucketing *task, size_t bucket)
{
    const piece *all = task->result->sorted;
    return bucket_size(task, bucket) > all->job->limits->leaf_keys &&
           needs_all_threads(bucket_size(task, bucket), all->n, all->threads);
}

/* `own` starts as a copy of the whole, with the threads and scratch that this bucket may use. */
static void finish_bucket(const bucketing *task, size_t bucket, piece own)
{
    const size_t first = task->buckets.starts[bucket];
    unpacking result = *task->result;
    own.words += first;
    own.n = bucket_size(task, bucket);
    if (own.n == 0 || first >= result.count)
        return;
    result.count = min_size(result.count - first, own.n);
    result.indices = (char *)result.indices + first * result.index_bytes;
    finish_words(&own, task->buckets.varying_bits, result);
}

static void finish_bucket_alone(void *context, size_t bucket, unsigned worker)
{
    const bucketing *task = context;
    if (is_for_all_threads(task, bucket))
        return;
    piece alone = *task->result->sorted;
    alone.scratch = arena_share(alone.scratch, alone.threads, worker);
    alone.parts += worker;
    alone.threads = 1;
    finish_bucket(task, bucket, alone);
}

static size_t bucket_starts_bytes(size_t n, const shoal_sort_limits *limits)
{
    return n > limits->leaf_keys ? (MOST_PACKED_BUCKETS + 1) * sizeof(size_t) : 0;
}

static bool try_in_buckets(piece all, unpacking result)
{
    shoal_sort_job job = *all.job;
    job.threads = all.threads;
    const size_t starts_bytes = bucket_starts_bytes(all.n, job.limits);
    if (starts_bytes == 0 || job.key_bytes < sizeof(uint32_t))
        return false;
    result.sorted = &all;
    bucketing task = {&result,
                      {.words = all.words, .starts = arena_take(&all.scratch, starts_bytes)}};
    if (!shoal_engine_for(job.key_bytes)
             ->try_pack_in_buckets(all.keys, all.n, &job, &all.form, &task.buckets, all.scratch))
        return false;
    for (size_t bucket = 0; bucket < task.buckets.count; bucket++)
        if (is_for_all_threads(&task, bucket))
            finish_bucket(&task, bucket, all);
    shoal_parallel_for(all.threads, task.buckets.count, finish_bucket_alone, &task);
    return true;
}

static size_t need(size_t n, bool with_words, const shoal_sort_job *job)
{
    shoal_sort_job for_words = word_job(job->limits, job->threads);
    return arena_bytes(job->threads * sizeof(part_state)) +
           arena_bytes(with_words ? n * sizeof(uint64_t) : 0) +
           arena_bytes(bucket_starts_bytes(n, job->limits)) +
           max_size(shoal_sort_need((shoal_shape){.n = n}, &for_words),
                    count_positions_bytes(n, job->threads));
}

size_t shoal_argsort_need(shoal_shape shape, const shoal_sort_job *job)
{
    return need(shape.n, shape.item_bytes != sizeof(uint64_t), job);
}

size_t shoal_argsort_prefix_need(shoal_shape shape, const shoal_sort_job *job)
{
    return need(shape.n, true, job);
}

static piece whole_piece(shoal_word_sort *sort, const void *keys, size_t n,
                         const shoal_sort_job *job)
{
    return (piece){.keys = keys,
                   .job = job,
                   .sort = sort,
                   .n = n,
                   .is_top = true,
                   .form.position_bits = bit_width(n - 1),
                   .threads = shoal_job_threads(job, n)};
}

static void find_room(piece *all, const unpacking *result, shoal_arena scratch)
{
    bool fit_in_indices = result->count == all->n && result->index_bytes == sizeof(uint64_t);
    all->words = fit_in_indices ? result->indices : arena_take(&scratch, all->n * sizeof(uint64_t));
    all->scratch = scratch;
}

void shoal_cpu_argsort_by(shoal_word_sort *sort, const void *keys, size_t n, void *indices,
                          size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    if (n == 0)
        return;
    piece all = whole_piece(sort, keys, n, job);
    unpacking result = {&all, n, indices, index_bytes};
    all.parts = arena_take(&scratch, all.threads * sizeof *all.parts);
    rank_range ranks = bound_ranks(&all);
    if (ranks.low != ranks.high) {
        find_room(&all, &result, scratch);
        sort_piece(&all, ranks);
    }
    shoal_parallel_for(all.threads, all.threads, unpack_part, &result);
}

void shoal_cpu_argsort_prefix(const void *keys, size_t n, size_t k, void *indices,
                              size_t index_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    if (k == 0)
        return;
    if (n <= BEST_PLACED_KEYS) {
        shoal_argsort_by_places(keys, n, job->key_bytes, &job->order, k, indices, index_bytes);
        return;
    }
    if (n < SHOAL_FEW_KEYS && job->key_bytes < sizeof(uint64_t)) {
        shoal_engine_for(sizeof(uint64_t))->argsort_few(keys, n, job, k, indices, index_bytes);
        return;
    }
    piece all = whole_piece(shoal_cpu_sort, keys, n, job);
    unpacking result = {&all, k, indices, index_bytes};
    if (shoal_cpu_sorted_until(keys, n, job) == n) {
        shoal_parallel_for(all.threads, all.threads, unpack_part, &result);
        return;
    }
    all.parts = arena_take(&scratch, all.threads * sizeof *all.parts);
    rank_range ranks = bound_ranks(&all);
    if (k == n && can_count_positions(ranks, n)) {
        shoal_count_positions(keys, n, ranks, indices, index_bytes, job, scratch);
        return;
    }
    find_room(&all, &result, scratch);
    choose_form(&all, ranks);
    if (!try_in_buckets(all, result))
        finish_words(&all, pack_words(&all), result);
}

void shoal_cpu_argsort(const void *keys, size_t n, void *indices, size_t index_bytes,
                       const shoal_sort_job *job, shoal_arena scratch)
{
    shoal_cpu_argsort_prefix(keys, n, n, indices, index_bytes, job, scratch);
}
