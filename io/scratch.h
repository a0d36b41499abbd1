/* The library's scratch, kept from one batch to the next. Allocated for each, its pages would be
 * mapped and cleared anew every time. */
#ifndef SHOAL_IO_SCRATCH_H
#define SHOAL_IO_SCRATCH_H

#include <shoal/scratch.h>
#include <stdbool.h>

/* It starts as zeros, serves one call at a time, and `memory` is to be freed. */
typedef struct io_scratch {
    void *memory;
    size_t size;
} io_scratch;

/* Points `options` at enough for a sort of `n` keys, or for their argsort to 64-bit positions. If
 * that can't be had they stay as they are, and the library reports what it lacks. */
void io_lend_scratch(io_scratch *kept, bool is_argsort, size_t n, shoal_type type,
                     shoal_options *options);

/* The scratch for each key that the options' algorithm takes, if they name one; else 0. */
size_t io_algorithm_bytes(bool is_argsort, shoal_type type, const shoal_options *options);

#endif
