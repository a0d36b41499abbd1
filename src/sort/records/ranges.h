/* A parallel loop over even shares of a range. */
#ifndef SHOAL_SORT_RECORDS_RANGES_H
#define SHOAL_SORT_RECORDS_RANGES_H

#include "base/compiler.h"
#include "base/memory.h"
#include "pool/pool.h"
#include "portable/split.h"

typedef void range_task(void *context, size_t first, size_t end);

typedef struct range_loop {
    range_task *task;
    void *context;
    size_t n;
    unsigned threads;
} range_loop;

static inline void run_range(void *context, size_t part, unsigned worker)
{
    (void)worker;
    const range_loop *loop = context;
    shoal_range range = shoal_split(loop->n, loop->threads, part, CACHE_LINE);
    loop->task(loop->context, range.offset, range.offset + range.length);
}

/* Calls `task` on ranges that cover [0, n), some of which may be empty. */
ALWAYS_INLINE void for_ranges(unsigned threads, size_t n, range_task *task, void *context)
{
    if (threads == 1)
        task(context, 0, n);
    else
        shoal_parallel_for(threads, threads, run_range, &(range_loop){task, context, n, threads});
}

#endif
