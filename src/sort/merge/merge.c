/* Sharing a merge among threads. The output is cut into equal parts; a search finds where each cut
 * falls in every run, and then the parts are merged independently. */
#include "sort/merge/merge.h"

#include "pool/pool.h"
#include "portable/split.h"
#include "sort/merge/runs.h"

enum { LEAST_KEYS_PER_RUN = 8 }; /* in a part, on average; with fewer, cutting costs too much */

typedef struct team {
    const shoal_sorted_run *runs;
    size_t run_count;
    size_t n;
    merge_output out;
    merge_job job; /* of each part */
    unsigned parts;
    size_t *cuts; /* row p: how many keys of each run go before part p; one more row for the ends */
    shoal_arena scratch;
} team;

typedef struct rank_range {
    uint64_t low, high;
} rank_range;

static team plan_team(size_t n, size_t run_count, size_t value_bytes, const shoal_sort_job *job)
{
    team all = {.run_count = run_count, .n = n, .job = {*job, value_bytes}, .parts = 1};
    if (job->threads > 1 && run_count > 0)
        all.parts = (unsigned)clamp_size(n / run_count / LEAST_KEYS_PER_RUN, 1, job->threads);
    /* Runs that short are merged by sorting, which can use the threads that are left. */
    all.job.sort.threads = job->threads / all.parts;
    return all;
}

static inline size_t *cut_before(const team *all, size_t part)
{
    return all->cuts + part * all->run_count;
}

/* Narrows `range` to the ranks at the ends of the runs' windows. */
static rank_range ranks_in_windows(const team *all, const size_t *low, const size_t *high,
                                   rank_range range)
{
    rank_range seen = {UINT64_MAX, 0};
    for (size_t run = 0; run < all->run_count; run++) {
        if (low[run] == high[run])
            continue;
        uint64_t least = rank_in_run(&all->job, all->runs[run], low[run]);
        uint64_t greatest = rank_in_run(&all->job, all->runs[run], high[run] - 1);
        seen.low = least < seen.low ? least : seen.low;
        seen.high = greatest > seen.high ? greatest : seen.high;
    }
    return (rank_range){seen.low > range.low ? seen.low : range.low,
                        seen.high < range.high ? seen.high : range.high};
}

/* Bisects the ranks. The cut in each run stays in a window from low[run] to high[run], until the
 * windows hold only equal keys; earlier runs give those up first. */
static void find_cut(void *context, size_t task, unsigned worker)
{
    const team *all = context;
    const size_t count = all->run_count;
    const size_t wanted = shoal_split(all->n, all->parts, task + 1, 1).offset;
    shoal_arena scratch = arena_share(all->scratch, all->parts, worker);
    size_t *low = cut_before(all, task + 1);
    size_t *high = arena_take(&scratch, 2 * count * sizeof *high);
    size_t *middle = high + count;
    for (size_t run = 0; run < count; run++) {
        low[run] = 0;
        high[run] = all->runs[run].n;
    }
    size_t missing = wanted;
    rank_range range = ranks_in_windows(all, low, high, (rank_range){0, UINT64_MAX});
    while (missing > 0 && range.low < range.high) {
        uint64_t pivot = range.low + (range.high - range.low) / 2;
        size_t up_to_pivot = 0;
        for (size_t run = 0; run < count; run++) {
            shoal_sorted_run window = slice_run(&all->job, all->runs[run], low[run], high[run]);
            middle[run] = low[run] + run_keys_before(&all->job, window, pivot, true);
            up_to_pivot += middle[run] - low[run];
        }
        bool all_fit = up_to_pivot <= missing;
        memcpy(all_fit ? low : high, middle, count * sizeof *middle);
        missing -= all_fit ? up_to_pivot : 0;
        range = all_fit ? (rank_range){pivot + 1, range.high} : (rank_range){range.low, pivot};
        range = ranks_in_windows(all, low, high, range);
    }
    for (size_t run = 0; run < count; run++) {
        size_t ties = min_size(missing, high[run] - low[run]);
        low[run] += ties;
        missing -= ties;
    }
}

static void cut_runs(team *all)
{
    all->cuts = arena_take(&all->scratch, (all->parts + 1) * all->run_count * sizeof *all->cuts);
    for (size_t run = 0; run < all->run_count; run++) {
        cut_before(all, 0)[run] = 0;
        cut_before(all, all->parts)[run] = all->runs[run].n;
    }
    shoal_parallel_for(all->parts, all->parts - 1, find_cut, all);
    /* Cuts cross only if keys are out of order, but then two parts would claim the same keys. */
    for (size_t i = all->run_count; i < all->parts * all->run_count; i++)
        all->cuts[i] = max_size(all->cuts[i], all->cuts[i - all->run_count]);
}

static void merge_part(void *context, size_t part, unsigned worker)
{
    const team *all = context;
    const size_t *first = cut_before(all, part);
    const size_t *end = cut_before(all, part + 1);
    shoal_arena scratch = arena_share(all->scratch, all->parts, worker);
    shoal_sorted_run *pieces = arena_take(&scratch, all->run_count * sizeof *pieces);
    size_t before = 0;
    for (size_t run = 0; run < all->run_count; run++) {
        pieces[run] = slice_run(&all->job, all->runs[run], first[run], end[run]);
        before += first[run];
    }
    shoal_merge_many(pieces, all->run_count, output_after(&all->job, all->out, before), &all->job,
                     scratch);
}

size_t shoal_merge_need(shoal_shape shape, const shoal_sort_job *job)
{
    if (shape.n == 0 || (shape.count <= 2 && job->threads == 1))
        return 0;
    team all = plan_team(shape.n, shape.count, shape.item_bytes, job);
    /* The room for a part's runs serves find_cut first. */
    size_t for_part = arena_bytes(shape.count * sizeof(shoal_sorted_run)) +
                      shoal_merge_many_need(shape.n, shape.count, &all.job);
    return arena_bytes((all.parts + 1) * shape.count * sizeof *all.cuts) + all.parts * for_part;
}

void shoal_cpu_merge(const shoal_sorted_run *runs, size_t run_count, void *keys, void *values,
                     size_t value_bytes, const shoal_sort_job *job, shoal_arena scratch)
{
    team all = plan_team(keys_in_runs(runs, run_count), run_count, value_bytes, job);
    all.runs = runs;
    all.out = (merge_output){keys, values};
    all.scratch = scratch;
    if (all.n == 0)
        return;
    if (run_count <= 2 && all.parts == 1) {
        shoal_merge_two(runs[0], run_count == 2 ? runs[1] : (shoal_sorted_run){0}, all.out,
                        &all.job);
        return;
    }
    cut_runs(&all);
    shoal_parallel_for(all.parts, all.parts, merge_part, &all);
}
