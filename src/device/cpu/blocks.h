/* Running the blocks of a launch on the pool. */
#ifndef SHOAL_DEVICE_CPU_BLOCKS_H
#define SHOAL_DEVICE_CPU_BLOCKS_H

#include <shoal/base.h>

#include "lang/preludes/cpu/abi.h"
#include "trace/block_log.h"

typedef struct shoal_blocks {
    shoal_cpu_preparation *prepare_thread;
    shoal_cpu_entry *entry;
    shoal_cpu_launch launch;
    uint64_t count;
    uint32_t fibers;      /* for each block, or 0 */
    uint32_t threads;     /* at most this many run blocks */
    shoal_block_log *log; /* NULL unless they are timed */
} shoal_blocks;

/* An empty log for them, of about `most_spans` or else one for each range that a thread takes. The
 * caller frees it. NULL without memory. */
shoal_block_log *shoal_make_block_log(const shoal_blocks *blocks, size_t most_spans);

/* Starts them in rising order, and returns when all are done. If it fails, none has run. */
shoal_status shoal_run_blocks(const shoal_blocks *blocks);

#endif
