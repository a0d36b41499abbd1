/* Seeded inputs: a workload, and a twist that makes it awkward. */
#ifndef TESTS_SUPPORT_INPUTS_H
#define TESTS_SUPPORT_INPUTS_H

#include <shoal/shoal.h>

#include "workload/generate.h"

typedef enum twist {
    TWIST_NONE,
    TWIST_ONE_SPECIAL, /* zeros, NaNs, infinities, subnormals, the least and greatest integers */
    TWIST_FEW_SPECIALS,
    TWIST_MANY_SPECIALS,
    TWIST_ONLY_SPECIALS,
    TWIST_CLUSTERS,  /* keys that differ in their low bits alone, in a few far groups */
    TWIST_NARROW,    /* a range of random width at a random place */
    TWIST_REPEATS,   /* every key several times, perhaps with other low bits */
    TWIST_HEAVY_KEY, /* most keys the same */
    TWIST_COUNT
} twist;

/* Advances `*state`, and returns a number below `bound`, or any if that is 0. */
uint64_t random_below(uint64_t *state, uint64_t bound);

void make_input(void *keys, size_t n, shoal_type type, workload_distribution distribution,
                twist awkwardness, uint64_t seed);

#endif
