/* One seeded comparison of the library with the plain reference, between guard pages. */
#ifndef TESTS_SUPPORT_TRIAL_H
#define TESTS_SUPPORT_TRIAL_H

#include "base/memory.h"
#include "sort/job.h"
#include "support/guarded.h"
#include "support/inputs.h"
#include "support/testing.h"

/* What is done to the input last, under the trial's own flags. */
typedef enum arrangement {
    AS_MADE,
    IN_ORDER,
    IN_OPPOSITE_ORDER,
    IN_RUNS, /* a few, of any lengths and either direction */
    WITH_STRAYS,
    ARRANGEMENT_COUNT
} arrangement;

typedef struct trial {
    uint64_t seed;
    size_t n;
    shoal_type type;
    uint32_t flags;
    unsigned threads;
    workload_distribution distribution;
    twist awkwardness;
    arrangement arranged;
    placement where;
    const shoal_sort_limits *limits; /* NULL: go through the public interface */
    bool short_of_scratch;           /* with limits, for check_sort */
} trial;

/* So low that a few thousand keys meet every method. */
extern const shoal_sort_limits low_limits;

/* Draws the other fields from the next seed. SHOAL_TEST_SEED chooses the first. */
trial random_trial(shoal_type type, size_t n);

/* A random number below `bound`, from the same seeds. */
size_t random_size(size_t bound);

/* The trial's keys, for the caller to free. */
void *trial_input(const trial *test);

/* For calls behind the public interface, which need a number of threads: 0 becomes 2. */
shoal_sort_job trial_job(const trial *test);

/* Just as much as is needed, filled with rubbish and ending on a guard page. */
guarded trial_scratch(shoal_need *need, shoal_shape shape, const shoal_sort_job *job);

static inline shoal_arena as_arena(guarded memory)
{
    return (shoal_arena){memory.data, memory.bytes};
}

/* Fails with a description of the trial unless the two arrays are the same. */
void expect_same(const trial *test, const char *what, const void *actual, const void *expected,
                 size_t count, size_t item_bytes);

void check_sort(trial test);
void check_argsort(trial test);
void check_argsort_first(trial test, size_t k);

/* CTest's code for a skipped test, after saying so, if SHOAL_ISA names a set that this CPU lacks.
 */
enum { EXIT_SKIPPED = 77 };
bool isa_is_missing(void);

#define FOR_EACH_TYPE(type) for (shoal_type type = SHOAL_U8; (type) <= SHOAL_F64; (type)++)

#endif
