/* Keys that are in order already, or in the opposite order. */
#ifndef SHOAL_SORT_WORDS_PRESORTED_H
#define SHOAL_SORT_WORDS_PRESORTED_H

#include "sort/keys.h"
#include "sort/sort.h"
#include "sort/words/codec.h"
#include "sort/words/reverse.h"

enum { GLANCE_KEYS = 8, SCAN_KEYS = 16 * LANES, REVERSAL_SPEEDUP = 8 };

/* A quick test of the `count` keys after keys[0], which may miss that they are in order. Keys of
 * one sign are monotone just when their bits are, and then their ends tell the direction. */
ALWAYS_INLINE bool is_plainly_sorted(const stored_word *keys, size_t count, codec map)
{
    word first = keys[0];
    word last = keys[count];
    const stored_word *lower = keys + (first > last);
    const stored_word *higher = keys + (first <= last);
    vec trouble = vec_splat(0);
    for (size_t i = 0; i < count; i += LANES) {
        size_t at = min_size(i, count - LANES);
        vec high = vec_load(higher + at);
        trouble |= (high - vec_load(lower + at)) | (high ^ first);
    }
    return !vec_top_bits(trouble | (first ^ last)) && encode(map, first) <= encode(map, last);
}

static size_t find_first_descent(const void *keys, size_t first, size_t end,
                                 const shoal_order *order)
{
    const codec map = make_codec(order);
    const stored_word *words = keys;
    while (first < end) {
        size_t count = min_size(end - first, SCAN_KEYS);
        bool sorted = count == SCAN_KEYS
                          ? is_plainly_sorted(words + first - 1, SCAN_KEYS, map)
                          : count >= LANES && is_plainly_sorted(words + first - 1, count, map);
        if (!sorted) {
            size_t found = first_descent(keys, first, first + count, sizeof(word), *order);
            if (found < first + count)
                return found;
        }
        first += count;
    }
    return end;
}

typedef struct trend {
    bool rises, falls;
} trend;

/* What the first GLANCE_KEYS + 1 keys do. Most inputs do both, which is all the time they lose. */
ALWAYS_INLINE trend glance_at(const stored_word *keys, codec map)
{
    vec rises = vec_splat(0);
    vec falls = vec_splat(0);
    UNROLLED
    for (size_t i = 0; i < GLANCE_KEYS; i += LANES) {
        vec code = vec_encode(map, vec_load(keys + i), map.infinity);
        vec next = vec_encode(map, vec_load(keys + i + 1), map.infinity);
        rises |= vec_greater(next, code);
        falls |= vec_greater(code, next);
    }
    return (trend){vec_top_bits(rises), vec_top_bits(falls)};
}

static void reverse_ties(stored_word *keys, size_t n, const shoal_sort_job *job, uint64_t rank)
{
    size_t first = keys_before(keys, n, sizeof(word), job->order, rank, false);
    size_t end = keys_before(keys, n, sizeof(word), job->order, rank, true);
    if (end - first > 1)
        reverse_words(keys + first, end - first,
                      shoal_job_threads(job, (end - first) / REVERSAL_SPEEDUP));
}

NEVER_INLINE bool try_reversal(stored_word *keys, size_t n, const shoal_sort_job *job)
{
    shoal_sort_job opposite = *job;
    opposite.order.flip ^= WORD_MAX;
    opposite.order.nan_rank ^= WORD_MAX;
    if (shoal_cpu_sorted_until(keys, n, &opposite) < n)
        return false;
    reverse_words(keys, n, shoal_job_threads(job, n / REVERSAL_SPEEDUP));
    if (job->order.infinity) {
        reverse_ties(keys, n, job, shoal_rank(job->order, 0));
        reverse_ties(keys, n, job, job->order.nan_rank);
    }
    return true;
}

ALWAYS_INLINE bool try_presorted(stored_word *keys, size_t n, const shoal_sort_job *job)
{
    if (n <= GLANCE_KEYS)
        return false;
    trend start = glance_at(keys, make_codec(&job->order));
    return (!start.falls && shoal_cpu_sorted_until(keys, n, job) == n) ||
           (!start.rises && try_reversal(keys, n, job));
}

#endif
