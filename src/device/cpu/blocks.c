#include "device/cpu/blocks.h"

#include "base/arithmetic.h"
#include "base/status.h"
#include "device/cpu/processor.h"
#include "device/cpu/stacks.h"
#include "pool/event.h"
#include "pool/pool.h"

enum { RANGES_PER_THREAD = 16 };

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

static void run_ranges(progress *shared, const shoal_cpu_stacks *stacks)
{
    const shoal_blocks *blocks = shared->blocks;
    (void)blocks->prepare_thread();
    shoal_float_state own_state = shoal_reset_float_state();
    uint64_t first = atomic_load(&shared->next_block);
    while (first < blocks->count) {
        uint64_t end = first + range_length(blocks, first);
        if (atomic_compare_exchange_weak(&shared->next_block, &first, end)) {
            blocks->entry(&blocks->launch, stacks, first, end);
            first = atomic_load(&shared->next_block);
        }
    }
    shoal_restore_float_state(own_state);
}

/* Whoever gets the first task has stacks for certain. Any other that gets none stays out. */
static void take_part(void *context, size_t task, unsigned worker)
{
    (void)worker;
    progress *shared = context;
    if (task == 0 || shared->blocks->fibers == 0) {
        run_ranges(shared, shared->first_stacks);
    } else if (atomic_load(&shared->next_block) < shared->blocks->count) {
        shoal_cpu_stacks *stacks = shoal_take_stacks(shared->blocks->fibers, (unsigned)task);
        if (!stacks)
            return;
        run_ranges(shared, stacks);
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
    shoal_parallel_for(blocks->threads, blocks->threads, take_part, &shared);
    if (stacks)
        shoal_return_stacks(stacks, 0);
    return SHOAL_OK;
}
