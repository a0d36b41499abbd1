/* Seeded inputs for tests and benchmarks. docs/bench.md describes each distribution. */
#ifndef WORKLOAD_GENERATE_H
#define WORKLOAD_GENERATE_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum workload_distribution {
    WORKLOAD_UNIFORM,
    WORKLOAD_NORMAL,
    WORKLOAD_LOG_UNIFORM,
    WORKLOAD_ZIPF,
    WORKLOAD_FEW_DISTINCT,
    WORKLOAD_REPEATED,
    WORKLOAD_ALL_EQUAL,
    WORKLOAD_SORTED,
    WORKLOAD_REVERSED,
    WORKLOAD_NEARLY_SORTED,
    WORKLOAD_ORGAN_PIPE,
    WORKLOAD_SAWTOOTH,
    WORKLOAD_SOME_NAN,
    WORKLOAD_HALF_ZEROS,
    WORKLOAD_OUTLIER,
    WORKLOAD_RANDOM_BITS,
    WORKLOAD_DISTRIBUTION_COUNT
} workload_distribution;

/* Fills `keys`, which need no alignment. The same arguments give the same bytes. `type` and
 * `distribution` must be valid. */
void workload_generate(void *keys, size_t n, shoal_type type, workload_distribution distribution,
                       uint64_t seed);

/* Fills `arrays` adjacent arrays of `n` keys, each from a seed of its own. */
void workload_generate_many(void *keys, size_t arrays, size_t n, shoal_type type,
                            workload_distribution distribution, uint64_t seed);

/* "uniform", "organ-pipe" and so on, or NULL if there is no such distribution. */
const char *workload_distribution_name(workload_distribution distribution);

/* Returns false, and leaves `*distribution` alone, if no distribution has this name. */
bool workload_find_distribution(const char *name, workload_distribution *distribution);

#ifdef __cplusplus
}
#endif

#endif
