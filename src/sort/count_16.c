/* Counting sort of 16-bit keys. Counting forgets the order among zeros and among NaNs, so when
 * those differ they are copied aside first. */
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "pool/pool.h"
#include "portable/split.h"
#include "sort/fill.h"
#include "sort/keys.h"
#include "sort/narrow.h"

enum { VALUES = 1 << 16, SUM_STEP = 1 << 10, WORD_KEYS = 4, ZEROS = 0, NANS = 1 };

typedef struct census {
    const stored_u16 *keys;
    size_t n;
    shoal_order order;
    unsigned threads;
    uint16_t *counts;      /* VALUES for each thread: small counters, to stay in cache */
    atomic_size_t *totals; /* takes their carries, and in the end their sums */
    size_t (*ties)[2];     /* for each thread, its zeros and NaNs: a count, then a position */
    uint16_t *saved;
} census;

ALWAYS_INLINE void count_key(const census *all, uint16_t *counts, size_t key)
{
    if (UNLIKELY(++counts[key] == 0))
        atomic_fetch_add_explicit(&all->totals[key], UINT16_MAX + 1, memory_order_relaxed);
}

static void count_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const census *all = context;
    shoal_range range = shoal_split(all->n, all->threads, part, CACHE_LINE);
    const stored_u16 *keys = all->keys + range.offset;
    uint16_t *counts = memset(all->counts + part * VALUES, 0, VALUES * sizeof *counts);
    size_t i = 0;
    for (; i + BATCH_WORDS * WORD_KEYS <= range.length; i += BATCH_WORDS * WORD_KEYS) {
        uint64_t words[BATCH_WORDS];
        load_batch_words(keys + i, words);
        UNROLLED
        for (size_t j = 0; j < BATCH_WORDS * WORD_KEYS; j++)
            count_key(all, counts, (uint16_t)(words[j % BATCH_WORDS] >> j / BATCH_WORDS * 16));
    }
    for (; i < range.length; i++)
        count_key(all, counts, keys[i]);
}

static inline size_t total_of(const census *all, size_t key)
{
    return atomic_load_explicit(&all->totals[key], memory_order_relaxed);
}

static void sum_counts(void *context, size_t step, unsigned worker)
{
    (void)worker;
    const census *all = context;
    uint32_t sums[SUM_STEP] = {0};
    for (size_t part = 0; part < all->threads; part++)
        for (size_t i = 0; i < SUM_STEP; i++)
            sums[i] += all->counts[part * VALUES + step * SUM_STEP + i];
    for (size_t i = 0, key = step * SUM_STEP; i < SUM_STEP; i++, key++)
        atomic_store_explicit(&all->totals[key], total_of(all, key) + sums[i],
                              memory_order_relaxed);
}

typedef struct run_list {
    uint16_t *keys;
    size_t *ends;
    size_t count;
    size_t end;
} run_list;

/* Adds runs for the keys that occur among (first + i) ^ flip, for i below `count`. */
static inline void add_runs(run_list *list, const census *all, size_t first, size_t count,
                            size_t flip)
{
    run_list own = *list;
    for (size_t i = first; i < first + count; i++) {
        size_t total = total_of(all, i ^ flip);
        own.keys[own.count] = (uint16_t)(i ^ flip);
        own.ends[own.count] = own.end += total;
        own.count += total != 0;
    }
    *list = own;
}

/* Adds the runs for magnitudes of either sign. Returns where they go if their order matters. */
static shoal_range add_tied_runs(run_list *list, const census *all, size_t first, size_t count)
{
    run_list before = *list;
    add_runs(list, all, first, count, 0);
    add_runs(list, all, first, count, all->order.top_bit);
    return (shoal_range){before.end, list->count - before.count > 1 ? list->end - before.end : 0};
}

static void list_float_runs(run_list *list, const census *all, shoal_range ties[2])
{
    const size_t infinity = all->order.infinity;
    const size_t magnitudes = all->order.top_bit;
    const size_t early_sign = all->order.flip & all->order.top_bit;
    const size_t downwards = magnitudes - 1;
    if (all->order.nan_rank == 0)
        ties[NANS] = add_tied_runs(list, all, infinity + 1, downwards - infinity);
    add_runs(list, all, downwards - infinity, infinity, early_sign | downwards);
    ties[ZEROS] = add_tied_runs(list, all, 0, 1);
    add_runs(list, all, 1, infinity, early_sign ^ all->order.top_bit);
    if (all->order.nan_rank != 0)
        ties[NANS] = add_tied_runs(list, all, infinity + 1, downwards - infinity);
}

/* Counts a part's ties, or once there is room for them, copies them there. */
static void visit_ties(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const census *all = context;
    const shoal_order order = all->order;
    shoal_range range = shoal_split(all->n, all->threads, part, CACHE_LINE);
    size_t zeros = all->ties[part][ZEROS];
    size_t nans = all->ties[part][NANS];
    for (size_t i = range.offset; i < range.offset + range.length; i++) {
        uint16_t key = all->keys[i];
        bool is_zero = shoal_is_float_zero(order, key);
        bool is_nan = shoal_is_nan(order, key);
        if (all->saved && (is_zero || is_nan))
            all->saved[is_zero ? zeros : nans] = key;
        zeros += is_zero;
        nans += is_nan;
    }
    all->ties[part][ZEROS] = zeros;
    all->ties[part][NANS] = nans;
}

typedef struct restoration {
    const census *all;
    stored_u16 *to;
    const shoal_range *places;
    size_t sources[2];
} restoration;

static void restore_ties(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const restoration *task = context;
    for (size_t kind = ZEROS; kind <= NANS; kind++) {
        shoal_range own = shoal_split(task->places[kind].length, task->all->threads, part, 1);
        memcpy(task->to + task->places[kind].offset + own.offset,
               task->all->saved + task->sources[kind] + own.offset, own.length * sizeof(uint16_t));
    }
}

/* False, with nothing changed, if the copies would take more than `spare`. */
static bool fill_around_ties(census *all, stored_u16 *to, shoal_runs runs,
                             const shoal_range places[2], shoal_arena spare)
{
    memset(all->ties, 0, all->threads * sizeof *all->ties);
    shoal_parallel_for(all->threads, all->threads, visit_ties, all);
    restoration task = {all, to, places, {0, 0}};
    size_t tie_count = 0;
    for (size_t kind = ZEROS; kind <= NANS; kind++) {
        task.sources[kind] = tie_count;
        for (size_t part = 0; part < all->threads; part++) {
            size_t count = all->ties[part][kind];
            all->ties[part][kind] = tie_count;
            tie_count += count;
        }
    }
    all->saved = arena_take(&spare, tie_count * sizeof *all->saved);
    if (!all->saved)
        return false;
    shoal_parallel_for(all->threads, all->threads, visit_ties, all);
    shoal_fill_runs(to, runs, all->threads);
    shoal_parallel_for(all->threads, all->threads, restore_ties, &task);
    return true;
}

static size_t counter_bytes(unsigned threads)
{
    return arena_bytes((size_t)threads * VALUES * sizeof(uint16_t)) +
           arena_bytes(threads * sizeof(size_t[2])) + 2 * arena_bytes(VALUES * sizeof(size_t)) +
           arena_bytes(VALUES * sizeof(uint16_t));
}

size_t shoal_count_16_need(shoal_shape shape, const shoal_sort_job *job)
{
    size_t bytes = shape.n * sizeof(uint16_t);
    size_t for_ties = min_size(bytes, bytes / 16 + job->threads * job->limits->tie_bytes);
    return counter_bytes(job->threads) + (job->order.infinity ? arena_bytes(for_ties) : 0);
}

typedef struct outcome {
    census all;
    shoal_runs runs;
    shoal_range ties[2]; /* where the zeros and the NaNs go, if their order matters */
} outcome;

/* False if the scratch is too small. */
static bool count_runs(const void *keys, size_t n, const shoal_sort_job *job, shoal_arena *scratch,
                       outcome *result)
{
    *result = (outcome){.all = {.keys = keys, .n = n, .order = job->order}};
    census *all = &result->all;
    all->threads = shoal_job_threads(job, n / SCAN_SPEEDUP);
    all->counts = arena_take(scratch, (size_t)all->threads * VALUES * sizeof *all->counts);
    all->ties = arena_take(scratch, all->threads * sizeof *all->ties);
    all->totals = arena_take(scratch, VALUES * sizeof(size_t));
    run_list list = {.ends = arena_take(scratch, VALUES * sizeof(size_t))};
    list.keys = arena_take(scratch, VALUES * sizeof(uint16_t));
    if (n == 0 || !all->counts || !all->ties || !all->totals || !list.ends || !list.keys)
        return false;

    memset((void *)all->totals, 0, VALUES * sizeof *all->totals);
    shoal_parallel_for(all->threads, all->threads, count_part, all);
    shoal_parallel_for(all->threads, VALUES / SUM_STEP, sum_counts, all);
    if (all->order.infinity)
        list_float_runs(&list, all, result->ties);
    else
        add_runs(&list, all, 0, VALUES, all->order.flip);
    result->runs = (shoal_runs){list.keys, list.ends, list.count, sizeof(uint16_t)};
    return true;
}

bool shoal_try_count_sort_16(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch)
{
    outcome found;
    if (!count_runs(keys, n, job, &scratch, &found))
        return false;
    if (found.ties[ZEROS].length || found.ties[NANS].length)
        return fill_around_ties(&found.all, keys, found.runs, found.ties, scratch);
    shoal_fill_runs(keys, found.runs, found.all.threads);
    return true;
}

bool shoal_try_count_select_16(const void *keys, size_t n, const shoal_selection *wanted,
                               const shoal_sort_job *job, shoal_arena scratch)
{
    outcome found;
    if (!count_runs(keys, n, job, &scratch, &found))
        return false;
    for (size_t i = 0; i < wanted->count; i++)
        for (size_t kind = ZEROS; kind <= NANS; kind++)
            if (wanted_position(wanted, i) - found.ties[kind].offset < found.ties[kind].length)
                return false;
    shoal_select_from_runs(wanted, found.runs);
    return true;
}
