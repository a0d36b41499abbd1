/* What a CPU sort is told besides its arrays. */
#ifndef SHOAL_SORT_JOB_H
#define SHOAL_SORT_JOB_H

#include <stddef.h>

#include "base/arithmetic.h"
#include "portable/order.h"

/* The sizes at which one method gives way to another. They change speed, never results; tests lower
 * them to reach every method with small arrays. */
typedef struct shoal_sort_limits {
    size_t leaf_keys;         /* more than this many are first distributed into buckets */
    size_t bucket_keys;       /* the size of bucket to aim for */
    size_t thread_keys;       /* the least work that pays for a thread */
    size_t radix_keys;        /* up to this many 16-bit integers are sorted by radix */
    size_t widen_keys;        /* and 16-bit floats as 32-bit words */
    size_t count_chunk_keys;  /* 8-bit keys counted before 32-bit counters are emptied */
    size_t tie_bytes;         /* a thread's allowance for copies of 16-bit zeros and NaNs */
    unsigned distributions;   /* nested distributions before quicksort takes over */
    unsigned partitions_each; /* partitions for each bit of n before heapsort takes over */
} shoal_sort_limits;

extern const shoal_sort_limits shoal_default_limits __attribute__((visibility("hidden")));

typedef struct shoal_sort_job {
    shoal_order order;
    size_t key_bytes;
    unsigned threads; /* the most; 0 is the default, which is looked up only if the work is large */
    const shoal_sort_limits *limits;
} shoal_sort_job;

/* What an operation's scratch depends on besides its job; the fields are shoal_scratch_size's. */
typedef struct shoal_shape {
    size_t n;
    size_t item_bytes;
    size_t count;
} shoal_shape;

/* Each operation has one of these. The job names its threads, and its flags don't matter. With
 * that much scratch the operation can't fail on up to shape.n keys, on those threads or fewer. */
typedef size_t shoal_need(shoal_shape shape, const shoal_sort_job *job);

static inline shoal_sort_job on_one_thread(const shoal_sort_job *job)
{
    return (shoal_sort_job){job->order, job->key_bytes, 1, job->limits};
}

/* For ranks and packed words: 64-bit unsigned integers, rising. */
static inline shoal_sort_job word_job(const shoal_sort_limits *limits, unsigned threads)
{
    return (shoal_sort_job){shoal_make_order(64, false, 0, false, false), sizeof(uint64_t), threads,
                            limits};
}

/* A bare pass over keys is this much quicker than a sort, so a thread needs as many more. */
enum { SCAN_SPEEDUP = 8 };

/* Whether a piece of `n` keys is more than half of a thread's share, which would leave the others
 * waiting. */
static inline bool needs_all_threads(size_t piece, size_t n, unsigned threads)
{
    return threads > 1 && piece > n / threads / 2;
}

/* How many threads to use on `n` keys: at least 1. */
unsigned shoal_job_threads(const shoal_sort_job *job, size_t n);

#endif
