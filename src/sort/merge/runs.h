/* What the stages of a merge share. Each stage runs on one thread, and whatever the order of the
 * keys, it writes every key and value of its runs exactly once. */
#ifndef SHOAL_SORT_MERGE_RUNS_H
#define SHOAL_SORT_MERGE_RUNS_H

#include <string.h>

#include <shoal/merge.h>

#include "base/memory.h"
#include "sort/job.h"
#include "sort/keys.h"

typedef struct merge_job {
    shoal_sort_job sort;
    size_t value_bytes;
} merge_job;

/* Where the next key and its value go. */
typedef struct merge_output {
    char *keys, *values;
} merge_output;

static inline uint64_t rank_in_run(const merge_job *job, shoal_sorted_run run, size_t index)
{
    return load_rank(run.keys, index, job->sort.key_bytes, job->sort.order);
}

/* The keys [first, end) of a run. Pointers that may be NULL are left as they are. */
static inline shoal_sorted_run slice_run(const merge_job *job, shoal_sorted_run run, size_t first,
                                         size_t end)
{
    if (first > 0)
        run.keys = (const char *)run.keys + first * job->sort.key_bytes;
    if (first > 0 && job->value_bytes > 0)
        run.values = (const char *)run.values + first * job->value_bytes;
    run.n = end - first;
    return run;
}

static inline merge_output output_after(const merge_job *job, merge_output out, size_t n)
{
    out.keys += n * job->sort.key_bytes;
    if (job->value_bytes > 0)
        out.values += n * job->value_bytes;
    return out;
}

static inline merge_output append_run(const merge_job *job, merge_output out, shoal_sorted_run run)
{
    if (run.n == 0)
        return out;
    memcpy(out.keys, run.keys, run.n * job->sort.key_bytes);
    if (job->value_bytes > 0)
        memcpy(out.values, run.values, run.n * job->value_bytes);
    return output_after(job, out, run.n);
}

static inline size_t keys_in_runs(const shoal_sorted_run *runs, size_t count)
{
    size_t n = 0;
    for (size_t i = 0; i < count; i++)
        n += runs[i].n;
    return n;
}

/* How many of a run's keys rank below `rank`, or with `inclusive` not above it. */
static inline size_t run_keys_before(const merge_job *job, shoal_sorted_run run, uint64_t rank,
                                     bool inclusive)
{
    return keys_before(run.keys, run.n, job->sort.key_bytes, job->sort.order, rank, inclusive);
}

void shoal_merge_two(shoal_sorted_run first, shoal_sorted_run second, merge_output out,
                     const merge_job *job);

/* Runs that fit in cache together, none empty, `n` keys in all. Overwrites `runs`. */
size_t shoal_merge_chunk_need(size_t n, size_t count, const merge_job *job);
void shoal_merge_chunk(shoal_sorted_run *runs, size_t count, size_t n, merge_output out,
                       const merge_job *job, shoal_arena scratch);

/* Any runs. Overwrites `runs`. */
size_t shoal_merge_many_need(size_t n, size_t count, const merge_job *job);
void shoal_merge_many(shoal_sorted_run *runs, size_t count, merge_output out, const merge_job *job,
                      shoal_arena scratch);

#endif
