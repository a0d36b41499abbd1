#include "device/cpu/blocks.h"

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/clock.h"
#include "base/status.h"
#include "device/cpu/loader.h"
#include "device/cpu/processor.h"
#include "device/cpu/stacks.h"
#include "pool/event.h"
#include "pool/pool.h"

enum { RANGES_PER_THREAD = 16 };

/* Reading the clock takes some tens of nanoseconds, which would slow a launch of many short blocks.
 * So of more than FEW_BLOCKS, neighbours are timed together until they take SHORT_SPAN. */
enum { FEW_BLOCKS = 256, SHORT_SPAN = 2000 /* nanoseconds */ };

typedef struct progress {
    alignas(SHOAL_CONTENDED_BYTES) _Atomic uint64_t next_block;
    const shoal_blocks *blocks;
    const shoal_cpu_stacks *first_stacks;
} progress;

/* Ranges are short enough to even out blocks of unequal cost, and shrink towards the end, so that
 * the threads finish together. */
static uint64_t range_length(const shoal_blocks *blocks, uint64_t first)
{
    if (blocks->threads == 1)
        return blocks->count;
    uint64_t usual = blocks->count / RANGES_PER_THREAD;
    return max_size(min_size(usual, (blocks->count - first) / 2) / blocks->threads, 1);
}

shoal_block_log *shoal_make_block_log(const shoal_blocks *blocks, size_t most_spans)
{
    uint64_t least_blocks = divide_up(blocks->count, max_size(most_spans, 1));
    size_t capacity = 0;
    for (uint64_t first = 0; first < blocks->count; first += range_length(blocks, first))
        capacity += divide_up(range_length(blocks, first), least_blocks);
    size_t span_bytes = capacity * sizeof(shoal_block_span);
    shoal_block_log *log = malloc(sizeof *log + span_bytes);
    if (!log)
        return NULL;
    *log = (shoal_block_log){.least_blocks = least_blocks,
                             .cores = max_size(blocks->threads, shoal_default_threads()),
                             .capacity = capacity};
    memset(log->spans, UINT8_MAX, span_bytes); /* so that no page fault is timed */
    return log;
}

/* `*step` is this thread's number of blocks in a span. */
static void run_logged(const shoal_blocks *blocks, const shoal_cpu_stacks *stacks, uint64_t first,
                       uint64_t end, unsigned worker, uint64_t *step)
{
    shoal_block_log *log = blocks->log;
    for (uint64_t start = shoal_nanoseconds(); first < end;) {
        uint64_t count = min_size(*step, end - first);
        blocks->entry(&blocks->launch, stacks, first, first + count);
        uint64_t taken = shoal_nanoseconds() - start;
        size_t slot = atomic_fetch_add_explicit(&log->count, 1, memory_order_relaxed);
        log->spans[slot] = (shoal_block_span){first, count, start - log->start, taken, worker};
        if (taken < SHORT_SPAN && count == *step && blocks->count > FEW_BLOCKS)
            *step *= 2;
        else if (taken > 4 * SHORT_SPAN)
            *step = max_size(count * SHORT_SPAN / taken, log->least_blocks);
        first += count;
        start += taken;
    }
}

static void run_ranges(progress *shared, const shoal_cpu_stacks *stacks, unsigned worker)
{
    const shoal_blocks *blocks = shared->blocks;
    if (!shoal_can_have_storage(blocks->launch.storage_bytes))
        return;
    (void)blocks->prepare_thread();
    shoal_float_state own_state = shoal_reset_float_state();
    uint64_t step = blocks->log ? blocks->log->least_blocks : 0;
    uint64_t first = atomic_load(&shared->next_block);
    while (first < blocks->count) {
        uint64_t end = first + range_length(blocks, first);
        if (atomic_compare_exchange_weak(&shared->next_block, &first, end)) {
            if (blocks->log)
                run_logged(blocks, stacks, first, end, worker, &step);
            else
                blocks->entry(&blocks->launch, stacks, first, end);
            first = atomic_load(&shared->next_block);
        }
    }
    shoal_restore_float_state(own_state);
}

/* Whoever gets the first task has stacks for certain. Any other that gets none stays out. */
static void take_part(void *context, size_t task, unsigned worker)
{
    progress *shared = context;
    if (task == 0 || shared->blocks->fibers == 0) {
        run_ranges(shared, shared->first_stacks, worker);
    } else if (atomic_load(&shared->next_block) < shared->blocks->count) {
        shoal_cpu_stacks *stacks = shoal_take_stacks(shared->blocks->fibers, (unsigned)task);
        if (!stacks)
            return;
        run_ranges(shared, stacks, worker);
        shoal_return_stacks(stacks, (unsigned)task);
    }
}

shoal_status shoal_run_blocks(const shoal_blocks *blocks)
{
    shoal_cpu_stacks *stacks = blocks->fibers ? shoal_take_stacks(blocks->fibers, 0) : NULL;
    if (blocks->fibers && !stacks)
        return shoal_fail(SHOAL_ERROR_MEMORY,
                          "no memory for the stacks of a block of %u threads; try a smaller block",
                          blocks->fibers);
    progress shared = {.next_block = 0, .blocks = blocks, .first_stacks = stacks};
    if (blocks->log)
        blocks->log->start = shoal_nanoseconds();
    shoal_parallel_for(blocks->threads, blocks->threads, take_part, &shared);
    if (blocks->log)
        blocks->log->end = shoal_nanoseconds();
    if (stacks)
        shoal_return_stacks(stacks, 0);
    if (atomic_load(&shared.next_block) < blocks->count) /* whoever starts goes on to the end */
        return shoal_fail_without_storage(blocks->launch.storage_bytes);
    return SHOAL_OK;
}
