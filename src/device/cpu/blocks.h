/* Running the blocks of a launch on the pool. */
#ifndef SHOAL_DEVICE_CPU_BLOCKS_H
#define SHOAL_DEVICE_CPU_BLOCKS_H

#include <shoal/base.h>

#include "lang/preludes/cpu/abi.h"

typedef struct shoal_blocks {
    shoal_cpu_preparation *prepare_thread;
    shoal_cpu_entry *entry;
    shoal_cpu_launch launch;
    uint64_t count;
    uint32_t fibers;  /* for each block, or 0 */
    uint32_t threads; /* at most this many run blocks */
} shoal_blocks;

/* Starts them in rising order, and returns when all are done. If it fails, none has run. */
shoal_status shoal_run_blocks(const shoal_blocks *blocks);

#endif
