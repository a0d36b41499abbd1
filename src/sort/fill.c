#include "sort/fill.h"

#include <string.h>

#include "base/memory.h"
#include "pool/pool.h"
#include "portable/split.h"
#include "sort/keys.h"

typedef struct filling {
    char *to;
    shoal_runs runs;
    unsigned threads;
} filling;

static void fill_part(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const filling *fill = context;
    const shoal_runs runs = fill->runs;
    const size_t size = runs.key_bytes;
    shoal_range range = shoal_split(runs.ends[runs.count - 1], fill->threads, part, CACHE_LINE);
    char *const to = fill->to;
    char *next = to + range.offset * size;
    char *const end = next + range.length * size;
    const uint64_t repeater = UINT64_MAX / (UINT64_MAX >> (64 - 8 * size));

    for (size_t run = range_holding(runs.ends, runs.count, range.offset); next < end; run++) {
        uint64_t eight = load_key(runs.keys, run, size) * repeater;
        const uint64_t line[] = {eight, eight, eight, eight, eight, eight, eight, eight};
        char *run_end = to + runs.ends[run] * size;
        if (end - run_end >= (ptrdiff_t)sizeof line) {
            /* Whole lines; the next run overwrites the excess. */
            for (; next < run_end; next += sizeof line)
                memcpy(next, line, sizeof line);
        } else {
            run_end = run_end < end ? run_end : end;
            for (; run_end - next >= (ptrdiff_t)sizeof line; next += sizeof line)
                memcpy(next, line, sizeof line);
            memcpy(next, line, (size_t)(run_end - next));
        }
        next = run_end;
    }
}

void shoal_fill_runs(void *to, shoal_runs runs, unsigned threads)
{
    filling fill = {to, runs, threads};
    shoal_parallel_for(threads, threads, fill_part, &fill);
}

void shoal_select_from_runs(const shoal_selection *wanted, shoal_runs runs)
{
    for (size_t i = 0; i < wanted->count; i++) {
        size_t run = range_holding(runs.ends, runs.count, wanted_position(wanted, i));
        store_key(wanted->selected, i, runs.key_bytes, load_key(runs.keys, run, runs.key_bytes));
    }
}
