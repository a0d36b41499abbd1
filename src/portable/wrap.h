/* What the wrapping increment and decrement store, for the host and for kernels. Whoever includes
 * this has uint64_t. The results of 32-bit arguments fit 32 bits. */
#ifndef SHOAL_PORTABLE_WRAP_H
#define SHOAL_PORTABLE_WRAP_H

static inline uint64_t shoal_wrapped_increment(uint64_t old, uint64_t limit)
{
    return old >= limit ? 0 : old + 1;
}

static inline uint64_t shoal_wrapped_decrement(uint64_t old, uint64_t limit)
{
    return old == 0 || old > limit ? limit : old - 1;
}

#endif
