/* When each core ran which blocks of a launch on the CPU. */
#ifndef SHOAL_TRACE_BLOCK_LOG_H
#define SHOAL_TRACE_BLOCK_LOG_H

#include <stdatomic.h>

#include <shoal/profile.h>

/* One allocation. */
typedef struct shoal_block_log {
    uint64_t start, end;   /* by shoal_nanoseconds; 0 until the launch has run */
    uint64_t least_blocks; /* in a span, unless its range ends first */
    size_t cores;
    size_t capacity;
    atomic_size_t count;
    shoal_block_span spans[]; /* in no order */
} shoal_block_log;

#endif
