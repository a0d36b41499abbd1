/* Merging runs that fit in cache together: a few by passes of merges of two, and many by a sort,
 * whose cost doesn't grow with their number. Large values move once; their addresses stand in. */
#include "sort/constants.h"
#include "sort/merge/runs.h"
#include "sort/sort.h"

enum {
    MOST_PAIRED_ALONE = 4, /* runs; the passes for more cost more than a sort */
    MOST_PAIRED_WITH_VALUES = 8,
    LARGEST_CARRIED_VALUE = 16
};

typedef const char *value_address;

static bool is_for_sorting(size_t count, const merge_job *job)
{
    return count > (job->value_bytes > 0 ? MOST_PAIRED_WITH_VALUES : MOST_PAIRED_ALONE);
}

/* The job of the passes. */
static merge_job carrying_job(const merge_job *job)
{
    bool is_large = job->value_bytes > LARGEST_CARRIED_VALUE;
    return (merge_job){job->sort, is_large ? sizeof(value_address) : job->value_bytes};
}

static void replace_values_by_addresses(shoal_sorted_run *runs, size_t count,
                                        value_address *addresses, size_t value_bytes)
{
    for (size_t run = 0; run < count; run++) {
        const shoal_sorted_run given = runs[run];
        for (size_t i = 0; i < given.n; i++)
            addresses[i] = (const char *)given.values + i * value_bytes;
        runs[run].values = addresses;
        addresses += given.n;
    }
}

/* Takes the addresses in the given order, or with none as they come. */
ALWAYS_INLINE void fetch_values(char *out, const value_address *addresses, const size_t *order,
                                size_t n, size_t size)
{
    for (size_t i = 0; i < n; i++)
        memcpy(out + i * size, addresses[order ? order[i] : i], size);
}

ALWAYS_INLINE void fetch_keys(char *out, const char *keys, const size_t *order, size_t n,
                              size_t size)
{
    for (size_t i = 0; i < n; i++)
        memcpy(out + i * size, keys + order[i] * size, size);
}

/* Replaces each two neighbours by their merge, and returns how many runs are left. */
static size_t merge_neighbours(shoal_sorted_run *runs, size_t count, merge_output out,
                               const merge_job *job)
{
    for (size_t i = 0; i < count; i += 2) {
        shoal_sorted_run second = i + 1 < count ? runs[i + 1] : (shoal_sorted_run){0};
        shoal_merge_two(runs[i], second, out, job);
        runs[i / 2] = (shoal_sorted_run){out.keys, out.values, runs[i].n + second.n};
        out = output_after(job, out, runs[i / 2].n);
    }
    return divide_up(count, 2);
}

static void merge_by_passes(shoal_sorted_run *runs, size_t count, size_t n, merge_output out,
                            const merge_job *job, shoal_arena scratch)
{
    const merge_job carrying = carrying_job(job);
    const bool by_address = carrying.value_bytes != job->value_bytes;
    merge_output buffers[2];
    for (size_t i = 0; i < 2; i++) {
        buffers[i].keys = arena_take(&scratch, n * job->sort.key_bytes);
        buffers[i].values = arena_take(&scratch, n * carrying.value_bytes);
    }
    if (by_address)
        replace_values_by_addresses(runs, count, (void *)buffers[1].values, job->value_bytes);
    size_t next = 0;
    for (; count > 2; next = 1 - next)
        count = merge_neighbours(runs, count, buffers[next], &carrying);
    merge_output last = {out.keys, by_address ? buffers[next].values : out.values};
    shoal_merge_two(runs[0], runs[1], last, &carrying);
    if (by_address)
        fetch_values(out.values, (const void *)last.values, NULL, n, job->value_bytes);
}

static void merge_by_sorting(shoal_sorted_run *runs, size_t count, size_t n, merge_output out,
                             const merge_job *job, shoal_arena scratch)
{
    const merge_job keys_only = {job->sort, 0};
    char *keys = job->value_bytes > 0 ? arena_take(&scratch, n * job->sort.key_bytes) : out.keys;
    if (!keys)
        __builtin_unreachable(); /* the need allows for them */
    merge_output joined = {keys, NULL};
    for (size_t i = 0; i < count; i++)
        joined = append_run(&keys_only, joined, runs[i]);
    if (job->value_bytes == 0) {
        shoal_cpu_sort(keys, n, &job->sort, scratch);
        return;
    }
    value_address *addresses = arena_take(&scratch, n * sizeof *addresses);
    size_t *order = arena_take(&scratch, n * sizeof *order);
    replace_values_by_addresses(runs, count, addresses, job->value_bytes);
    shoal_cpu_argsort(keys, n, order, sizeof *order, &job->sort, scratch);
    WITH_ITEM_SIZE(job->sort.key_bytes, fetch_keys, out.keys, keys, order, n);
    WITH_ITEM_SIZE(job->value_bytes, fetch_values, out.values, addresses, order, n);
}

size_t shoal_merge_chunk_need(size_t n, size_t count, const merge_job *job)
{
    size_t for_keys = arena_bytes(n * job->sort.key_bytes);
    size_t for_passes = 2 * (for_keys + arena_bytes(n * carrying_job(job).value_bytes));
    if (!is_for_sorting(count, job))
        return for_passes;
    if (job->value_bytes == 0)
        return max_size(for_passes, shoal_sort_need((shoal_shape){.n = n}, &job->sort));
    size_t for_order = arena_bytes(n * sizeof(size_t)) +
                       shoal_argsort_need((shoal_shape){n, sizeof(size_t), 0}, &job->sort);
    return max_size(for_passes, for_keys + arena_bytes(n * sizeof(value_address)) + for_order);
}

void shoal_merge_chunk(shoal_sorted_run *runs, size_t count, size_t n, merge_output out,
                       const merge_job *job, shoal_arena scratch)
{
    if (count == 1)
        append_run(job, out, runs[0]);
    else if (count == 2)
        shoal_merge_two(runs[0], runs[1], out, job);
    else if (is_for_sorting(count, job))
        merge_by_sorting(runs, count, n, out, job, scratch);
    else if (count > 0)
        merge_by_passes(runs, count, n, out, job, scratch);
}
