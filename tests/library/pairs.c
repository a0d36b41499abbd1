/* shoal_sort_pairs against the reference. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "library/random_table.h"
#include "library/refusals.h"
#include "sort/records/records.h"
#include "workload/reference.h"

static void check_pairs_of(trial test, size_t value_bytes)
{
    shoal_sort_job job = trial_job(&test);
    void *input_keys = trial_input(&test);
    void *input_values = random_bytes(test.n * value_bytes, test.seed);
    size_t *order = malloc(test.n * sizeof *order + 1);
    assert_true(workload_reference_argsort(input_keys, test.n, test.type, test.flags, order));
    void *expected_keys = gathered(input_keys, job.key_bytes, order, test.n);
    void *expected_values = gathered(input_values, value_bytes, order, test.n);
    guarded keys = guarded_create(input_keys, test.n * job.key_bytes, test.where);
    guarded values = guarded_create(input_values, test.n * value_bytes, test.where);

    if (test.limits) {
        guarded room = trial_scratch(shoal_pairs_need, (shoal_shape){test.n, value_bytes, 0}, &job);
        shoal_cpu_sort_pairs(keys.data, test.n, values.data, value_bytes, &job, as_arena(room));
        guarded_destroy(room);
    } else {
        assert_int_equal(
            shoal_sort_pairs(keys.data, test.n, test.type, values.data, value_bytes,
                             SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads)),
            SHOAL_OK);
    }
    expect_same(&test, "a key", keys.data, expected_keys, test.n, job.key_bytes);
    expect_same(&test, "a value", values.data, expected_values, test.n, value_bytes);
    guarded_destroy(values);
    guarded_destroy(keys);
    free(expected_values);
    free(expected_keys);
    free(order);
    free(input_values);
    free(input_keys);
}

static void check_pairs(trial test)
{
    check_pairs_of(test, random_item_size());
}

static void as_many_buckets_as_there_can_be(void **state)
{
    (void)state;
    for (unsigned round = 0; round < WORKLOAD_DISTRIBUTION_COUNT; round++) {
        trial test = random_trial(round % 2 ? SHOAL_F64 : SHOAL_U32, 17000);
        test.distribution = (workload_distribution)round;
        test.awkwardness = round % 3 ? TWIST_NONE : TWIST_FEW_SPECIALS;
        test.arranged = AS_MADE;
        test.limits = &low_limits;
        check_pairs_of(test, 4);
    }
}

static void beyond_the_cache(void **state)
{
    (void)state;
    check_pairs_of(
        (trial){.n = 140000, .type = SHOAL_F64, .threads = 3, .distribution = WORKLOAD_NORMAL}, 24);
}

static void random_pairs(void **state)
{
    (void)state;
    run_trials(check_pairs);
}

static void expect_values(void *keys, shoal_type type, uint32_t flags, const int *expected, int n)
{
    int values[16];
    for (int i = 0; i < n; i++)
        values[i] = i;
    assert_int_equal(shoal_sort_pairs(keys, (size_t)n, type, values, sizeof *values,
                                      SHOAL_OPTIONS(.flags = flags)),
                     SHOAL_OK);
    assert_memory_equal(values, expected, (size_t)n * sizeof *values);
}

static void the_greatest_key_keeps_its_value(void **state)
{
    (void)state;
    const int expected[] = {9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 10};
    expect_values((float[]){10, 9, 8, 7, 6, 5, 4, 3, 2, 1, INFINITY}, SHOAL_F32, 0, expected, 11);
    expect_values((int[]){10, 9, 8, 7, 6, 5, 4, 3, 2, 1, INT_MAX}, SHOAL_I32, 0, expected, 11);
}

static void infinity_is_no_nan(void **state)
{
    (void)state;
    expect_values((double[]){NAN, INFINITY, 2, INFINITY}, SHOAL_F64, 0, (int[]){2, 1, 3, 0}, 4);
}

static void descending_is_stable(void **state)
{
    (void)state;
    expect_values((int8_t[]){1, 2, 2, 1}, SHOAL_I8, SHOAL_DESCENDING, (int[]){1, 2, 0, 3}, 4);
}

static void bad_arguments(void **state)
{
    (void)state;
    int data[] = {3, 1, 2, 6, 5, 4};
    watch_memory(data, sizeof data);
    expect_refused(shoal_sort_pairs(data, 3, SHOAL_I32, data + 2, 4, NULL), "overlap");
    expect_refused(shoal_sort_pairs(data, 3, SHOAL_I32, NULL, 4, NULL), "values is NULL");
    expect_refused(shoal_sort_pairs(NULL, 3, SHOAL_I32, data, 4, NULL), "keys is NULL");
    expect_refused(shoal_sort_pairs(data, 3, SHOAL_I32, data + 3, 0, NULL), "value_size");
    expect_refused(shoal_sort_pairs(data, 3, SHOAL_I32, data + 3, SIZE_MAX / 2, NULL), "memory");
    expect_refused(shoal_sort_pairs(data, 3, SHOAL_CHARS, data + 3, 4, NULL), "type");
    expect_refused(shoal_sort_pairs(data, 3, SHOAL_I32, data + 3, 4, SHOAL_OPTIONS(.flags = 64)),
                   "flags");
    assert_int_equal(shoal_sort_pairs(NULL, 0, SHOAL_I32, NULL, 4, NULL), SHOAL_OK);
}

static void without_memory(void **state)
{
    (void)state;
    enum { N = 5000 };
    uint32_t *data = random_bytes(sizeof *data * 2 * N, 1);
    watch_memory(data, sizeof *data * 2 * N);
    withhold_memory();
    expect_status_without_memory(shoal_sort_pairs(data, N, SHOAL_U32, data + N, 4, NULL),
                                 SHOAL_ERROR_MEMORY);
    char little[100];
    expect_refused(
        shoal_sort_pairs(data, N, SHOAL_U32, data + N, 4,
                         SHOAL_OPTIONS(.scratch = little, .scratch_size = sizeof little)),
        "scratch_size");
    free(data);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_pairs),       cmocka_unit_test(as_many_buckets_as_there_can_be),
        cmocka_unit_test(beyond_the_cache),   cmocka_unit_test(the_greatest_key_keeps_its_value),
        cmocka_unit_test(infinity_is_no_nan), cmocka_unit_test(descending_is_stable),
        cmocka_unit_test(bad_arguments),      cmocka_unit_test(without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
