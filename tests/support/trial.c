#include "support/trial.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/types.h"
#include "sort/keys.h"
#include "sort/sort.h"
#include "workload/reference.h"

const shoal_sort_limits low_limits = {.leaf_keys = 512,
                                      .bucket_keys = 64,
                                      .thread_keys = 64,
                                      .radix_keys = 400,
                                      .widen_keys = 400,
                                      .count_chunk_keys = 1000,
                                      .tie_bytes = 200,
                                      .distributions = 6,
                                      .partitions_each = 2};

static uint64_t first_seed(void)
{
    const char *chosen = getenv("SHOAL_TEST_SEED");
    return chosen ? strtoull(chosen, NULL, 10) : 0;
}

static uint64_t next_seed(void)
{
    static uint64_t drawn;
    return (first_seed() << 32) + drawn++;
}

size_t random_size(size_t bound)
{
    uint64_t random = next_seed();
    return random_below(&random, bound);
}

trial random_trial(shoal_type type, size_t n)
{
    static const unsigned thread_counts[] = {0, 1, 1, 2, 3, 7, 16};
    trial test = {.seed = next_seed(), .n = n, .type = type};
    uint64_t random = test.seed;
    test.flags = (uint32_t)random_below(&random, (SHOAL_DESCENDING | SHOAL_NAN_FIRST) + 1);
    test.threads = thread_counts[random_below(&random, COUNT_OF(thread_counts))];
    test.distribution = (workload_distribution)random_below(&random, WORKLOAD_DISTRIBUTION_COUNT);
    test.awkwardness = (twist)random_below(&random, TWIST_COUNT);
    if (random_below(&random, 4) == 0)
        test.arranged = (arrangement)random_below(&random, ARRANGEMENT_COUNT);
    test.where = (placement)random_below(&random, PLACEMENT_COUNT);
    return test;
}

static void arrange(const trial *test, char *keys)
{
    const uint32_t opposite = test->flags ^ (SHOAL_DESCENDING | SHOAL_NAN_FIRST);
    const size_t size = shoal_type_size(test->type);
    uint64_t random = test->seed;
    size_t runs = test->arranged == IN_RUNS ? 2 + random_below(&random, 8) : 1;
    for (size_t first = 0, length; first < test->n; first += length, runs--) {
        length = runs == 1 ? test->n - first : random_below(&random, (test->n - first) / 2 + 2);
        bool falls = test->arranged == IN_RUNS ? random_below(&random, 2)
                                               : test->arranged == IN_OPPOSITE_ORDER;
        assert_true(workload_reference_sort(keys + first * size, length, test->type,
                                            falls ? opposite : test->flags));
    }
    if (test->arranged == WITH_STRAYS && test->n > 0)
        for (size_t swaps = 1 + (test->n >> (5 + random_below(&random, 6))); swaps > 0; swaps--) {
            size_t one = random_below(&random, test->n);
            swap_keys(keys, one, random_below(&random, test->n), size);
        }
}

void *trial_input(const trial *test)
{
    void *keys = malloc(test->n * shoal_type_size(test->type) + 1);
    assert_non_null(keys);
    make_input(keys, test->n, test->type, test->distribution, test->awkwardness, test->seed);
    if (test->arranged != AS_MADE)
        arrange(test, keys);
    return keys;
}

shoal_sort_job trial_job(const trial *test)
{
    return (shoal_sort_job){shoal_order_of(test->type, test->flags), shoal_type_size(test->type),
                            test->threads ? test->threads : 2, test->limits};
}

guarded trial_scratch(shoal_need *need, shoal_shape shape, const shoal_sort_job *job)
{
    return guarded_create(NULL, need(shape, job), AT_END);
}

void expect_same(const trial *test, const char *what, const void *actual, const void *expected,
                 size_t count, size_t item_bytes)
{
    if (memcmp(actual, expected, count * item_bytes) == 0)
        return;
    size_t byte = 0;
    while (((const char *)actual)[byte] == ((const char *)expected)[byte])
        byte++;
    fail_msg("%s differs at item %zu: SHOAL_TEST_SEED=%" PRIu64 " seed=%" PRIu64
             " isa=%s n=%zu type=%s flags=%u threads=%u %s twist=%d arranged=%d",
             what, byte / item_bytes, first_seed(), test->seed, shoal_isa(), test->n,
             shoal_type_name(test->type), test->flags, test->threads,
             workload_distribution_name(test->distribution), test->awkwardness, test->arranged);
}

void check_sort(trial test)
{
    shoal_sort_job job = trial_job(&test);
    const shoal_options *options = SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads);
    void *expected = trial_input(&test);
    guarded keys = guarded_create(expected, test.n * job.key_bytes, test.where);
    assert_true(workload_reference_sort(expected, test.n, test.type, test.flags));

    if (test.limits) {
        guarded scratch = trial_scratch(shoal_sort_need, (shoal_shape){.n = test.n}, &job);
        shoal_arena arena = as_arena(scratch);
        arena.bytes_left =
            test.short_of_scratch ? random_size(arena.bytes_left + 1) : arena.bytes_left;
        shoal_cpu_sort(keys.data, test.n, &job, arena);
        guarded_destroy(scratch);
    } else {
        assert_int_equal(shoal_sort(keys.data, test.n, test.type, options), SHOAL_OK);
    }
    expect_same(&test, "the sort", keys.data, expected, test.n, job.key_bytes);
    guarded_destroy(keys);
    free(expected);
}

void check_argsort_first(trial test, size_t k)
{
    shoal_sort_job job = trial_job(&test);
    const shoal_options *options = SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads);
    shoal_type index_type = (shoal_type)(SHOAL_U32 + random_size(4));
    size_t index_bytes = shoal_type_size(index_type);
    void *input = trial_input(&test);
    size_t *expected = malloc(test.n * sizeof *expected + 1);
    assert_true(workload_reference_argsort(input, test.n, test.type, test.flags, expected));
    for (size_t i = 0; i < test.n; i++)
        store_key(expected, i, index_bytes, expected[i]);
    guarded keys = guarded_create(input, test.n * job.key_bytes, test.where);
    guarded indices = guarded_create(NULL, k * index_bytes, test.where);

    if (test.limits) {
        guarded scratch = trial_scratch(k == test.n ? shoal_argsort_need : shoal_argsort_first_need,
                                        (shoal_shape){test.n, index_bytes, k}, &job);
        shoal_cpu_argsort_first(keys.data, test.n, k, indices.data, index_bytes, &job,
                                as_arena(scratch));
        guarded_destroy(scratch);
    } else {
        assert_int_equal(k == test.n ? shoal_argsort(keys.data, test.n, test.type, indices.data,
                                                     index_type, options)
                                     : shoal_argsort_first(keys.data, test.n, test.type, k,
                                                           indices.data, index_type, options),
                         SHOAL_OK);
    }
    expect_same(&test, "the argsort", indices.data, expected, k, index_bytes);
    expect_same(&test, "argsort's input", keys.data, input, test.n, job.key_bytes);
    guarded_destroy(indices);
    guarded_destroy(keys);
    free(expected);
    free(input);
}

void check_argsort(trial test)
{
    check_argsort_first(test, test.n);
}

bool isa_is_missing(void)
{
    const char *wanted = getenv("SHOAL_ISA");
    if (!wanted || strcmp(wanted, shoal_isa()) == 0)
        return false;
    printf("SKIPPED: this CPU lacks %s\n", wanted);
    return true;
}
