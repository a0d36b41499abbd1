/* Keys that are in order already, or in the opposite order. */
#ifndef SHOAL_SORT_WORDS_PRESORTED_H
#define SHOAL_SORT_WORDS_PRESORTED_H

#include "sort/sort.h"
#include "sort/words/reverse.h"
#include "sort/words/scan.h"

enum { GLANCE_KEYS = LANES > 8 ? LANES : 8 };

typedef struct trend {
    bool rises, falls;
} trend;

/* What the first GLANCE_KEYS + 1 keys do. Most inputs do both, which is all the time they lose. */
ALWAYS_INLINE trend glance_at(const stored_word *keys, codec map)
{
    unsigned rises = 0, falls = 0;
    UNROLLED
    for (size_t i = 0; i < GLANCE_KEYS; i += LANES) {
        rises |= falls_after(keys + i, opposite(map), map.infinity);
        falls |= falls_after(keys + i, map, map.infinity);
    }
    return (trend){rises, falls};
}

static void reverse_ties(stored_word *keys, size_t n, const shoal_sort_job *job, uint64_t rank)
{
    size_t first = keys_before(keys, n, sizeof(word), job->order, rank, false);
    size_t end = keys_before(keys, n, sizeof(word), job->order, rank, true);
    if (end - first > 1)
        reverse_words(keys + first, end - first,
                      shoal_job_threads(job, (end - first) / SCAN_SPEEDUP));
}

NEVER_INLINE bool try_reversal(stored_word *keys, size_t n, const shoal_sort_job *job)
{
    shoal_sort_job backwards = *job;
    backwards.order.flip ^= WORD_MAX;
    backwards.order.nan_rank ^= WORD_MAX;
    if (shoal_cpu_sorted_until(keys, n, &backwards) < n)
        return false;
    reverse_words(keys, n, shoal_job_threads(job, n / SCAN_SPEEDUP));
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
