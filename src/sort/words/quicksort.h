/* Vector quicksort of codes. It tracks the bounds of each piece, which ends runs of equal codes,
 * and hands a piece to a quicker method as soon as its sample suits one. */
#ifndef SHOAL_SORT_WORDS_QUICKSORT_H
#define SHOAL_SORT_WORDS_QUICKSORT_H

#include "sort/in_place.h"
#include "sort/words/dense.h"
#include "sort/words/heavy.h"
#include "sort/words/partition.h"
#include "sort/words/proxy_sort.h"
#include "sort/words/sample.h"
#include "sort/words/slots.h"
#include "sort/words/tally.h"

enum {
    SAMPLED_KEYS = 256, /* smaller pieces are just partitioned */
    LARGE_SAMPLE_KEYS = 2048
};

_Static_assert(NETWORK_KEYS >= 2 * PARTITION_STEP + LANES, "pieces too small to partition");

/* What a piece inherits from the one that it was cut from. */
typedef struct lineage {
    unsigned partitions_left;
    bool try_slots; /* a shortcut that has failed is not tried again */
    bool try_tally;
    bool try_proxies;
} lineage;

static void quicksort(stored_word *codes, size_t n, bounds range, lineage past,
                      const shoal_arena *scratch);

static inline lineage first_lineage(size_t n, unsigned partitions_each, bool has_scratch)
{
    return (lineage){bit_width(n) * partitions_each, has_scratch, has_scratch, has_scratch};
}

/* For samples and other short lists: needs no scratch. */
static void sort_codes(stored_word *codes, size_t n, bounds range)
{
    static const shoal_arena none = {NULL, 0};
    quicksort(codes, n, range, first_lineage(n, 2, false), &none);
}

static size_t quicksort_scratch_bytes(size_t n)
{
    return n < SAMPLED_KEYS ? 0 : max_size(slots_scratch_bytes(n), tally_scratch_bytes(n));
}

static bool try_tally_sort(stored_word *codes, size_t n, bounds range, shoal_arena scratch)
{
    if (scratch.bytes_left < tally_scratch_bytes(n))
        return false;
    tally table = tally_start(n, codes[0], scratch);
    tally_keys(&table, codes, n);
    if (table.overflowed)
        return false;
    sort_codes(table.distinct, table.distinct_count, range);
    tally_write(&table, codes, 1);
    return true;
}

/* Counting one value over and over would wait on each store. */
static void sort_around_heavy_code(stored_word *codes, size_t n, word heavy, bounds range,
                                   lineage past, shoal_arena scratch)
{
    size_t kept = drop_copies(codes, n, heavy);
    if (kept >= SAMPLED_KEYS)
        range = tighten_bounds(codes, kept, range);
    quicksort(codes, kept, range, past, &scratch);
    restore_copies(codes, kept, n, heavy, (shoal_order){0});
}

/* Floats of both signs part best at zero, where their codes leave a gap. */
static inline word choose_pivot(const word *sorted, size_t count)
{
    const word margin = WORD_TOP_BIT / 4, median = sorted[count / 2];
    const bool straddles = (sorted[count / 4] < WORD_TOP_BIT - margin) &
                           (sorted[count - 1 - count / 4] > WORD_TOP_BIT + margin) &
                           (median - (WORD_TOP_BIT - margin) > 2 * margin);
    return straddles ? WORD_TOP_BIT : median;
}

/* Either sorts the piece and returns true, or chooses its pivot. */
NEVER_INLINE bool try_shortcuts(stored_word *codes, size_t n, bounds range, lineage *past,
                                shoal_arena scratch, word *pivot)
{
    word sample[LARGE_SAMPLE];
    size_t count = n < LARGE_SAMPLE_KEYS ? SMALL_SAMPLE : LARGE_SAMPLE;
    if (count == SMALL_SAMPLE)
        draw_sample(codes, n, sample, SMALL_SAMPLE, 1);
    else
        draw_sample(codes, n, sample, LARGE_SAMPLE, 1);
    sort_codes(sample, count, range);
    *pivot = choose_pivot(sample, count);

    word heavy = 0;
    if (find_heavy_value(sample, count, &heavy)) {
        sort_around_heavy_code(codes, n, heavy, range, *past, scratch);
        return true;
    }
    if (is_dense(n, range) && try_dense_sort(codes, n, range, scratch))
        return true;
    if (past->try_tally && has_few_values(sample, count)) {
        past->try_tally = false;
        return try_tally_sort(codes, n, range, scratch);
    }
    if (past->try_slots && n <= MOST_SLOT_KEYS && slots_scratch_bytes(n) <= scratch.bytes_left) {
        const spacing kind = find_spacing(sample, count, n, range);
        past->try_slots = kind == UNEVEN;
        if (kind != UNEVEN)
            return (past->try_tally && has_many_copies(sample, count, n) &&
                    try_tally_sort(codes, n, range, scratch)) ||
                   try_slot_sort(codes, n, range, kind, scratch);
    }
    if (WORD_BITS == 64 && LANES > 1 && past->try_proxies &&
        suits_proxies(sample, count, n, range)) {
        past->try_proxies = false;
        return try_sort_by_proxy(codes, n, range, scratch);
    }
    return false;
}

static void heapsort_codes(stored_word *codes, size_t n)
{
    shoal_sort_job job = {.order = shoal_make_order(WORD_BITS, false, 0, false, false),
                          .key_bytes = sizeof(word)};
    shoal_heapsort(codes, n, &job);
}

static void quicksort(stored_word *codes, size_t n, bounds range, lineage past,
                      const shoal_arena *scratch)
{
    while (range.low != range.high) {
        if (n <= NETWORK_KEYS) {
            network_sort(codes, n, range);
            return;
        }
        if (past.partitions_left-- == 0) {
            heapsort_codes(codes, n);
            return;
        }
        word pivot;
        if (n < SAMPLED_KEYS)
            pivot = median_of_medians(codes, n);
        else if (try_shortcuts(codes, n, range, &past, *scratch, &pivot))
            return;

        /* A pivot at the upper bound splits off the codes equal to it, which are then done. */
        pivot -= pivot == range.high;
        size_t left = partition(codes, n, pivot);
        bounds lower = {range.low, pivot};
        bounds upper = {pivot + 1, range.high};
        /* Recursing on the smaller side keeps the stack shallow. */
        if (left < n - left) {
            quicksort(codes, left, lower, past, scratch);
            codes += left;
            n -= left;
            range = upper;
        } else {
            quicksort(codes + left, n - left, upper, past, scratch);
            n = left;
            range = lower;
        }
    }
}

#endif
