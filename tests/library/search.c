/* shoal_search against a plain binary search with the reference's comparison. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sort/keys.h"
#include "sort/merge/merge.h"
#include "support/refused.h"
#include "support/trial.h"
#include "workload/reference.h"

static size_t plain_search(const trial *test, const char *sorted, const void *key, shoal_side side)
{
    workload_comparator *compare = workload_comparator_for(test->type, test->flags);
    size_t low = 0;
    for (size_t high = test->n; low < high;) {
        size_t middle = (low + high) / 2;
        int sign = compare(sorted + middle * shoal_type_size(test->type), key);
        if (sign < 0 || (sign == 0 && side == SHOAL_AFTER_EQUAL))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Half are among the keys. Some lists are in order, and some only for a while. */
static char *draw_wanted(const trial *test, const void *keys, size_t count)
{
    size_t size = shoal_type_size(test->type);
    trial other = random_trial(test->type, count);
    char *wanted = trial_input(&other);
    for (size_t i = 0; i < count && test->n > 0; i += 2)
        store_key(wanted, i, size, load_key(keys, random_size(test->n), size));
    size_t in_order = min_size(random_size(2 * count + 1), count) * (random_size(3) > 0);
    assert_true(workload_reference_sort(wanted, in_order, test->type, test->flags));
    return wanted;
}

/* Keys that aren't in order may give any position from 0 to n. */
static void check_search(trial test, size_t count, bool in_order)
{
    test.arranged = in_order ? IN_ORDER : test.arranged;
    shoal_sort_job job = trial_job(&test);
    shoal_side side = (shoal_side)random_size(2);
    shoal_type index_type = (shoal_type)(SHOAL_U32 + random_size(4));
    size_t index_bytes = shoal_type_size(index_type);
    char *keys = trial_input(&test);
    char *wanted = draw_wanted(&test, keys, count);
    guarded sorted = guarded_create(keys, test.n * job.key_bytes, test.where);
    guarded asked = guarded_create(wanted, count * job.key_bytes, test.where);
    guarded found = guarded_create(NULL, count * index_bytes, test.where);
    if (test.limits)
        shoal_cpu_search(sorted.data, test.n, asked.data, count, side, found.data, index_bytes,
                         &job);
    else
        assert_int_equal(shoal_search(sorted.data, test.n, test.type, asked.data, count, side,
                                      found.data, index_type,
                                      SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads)),
                         SHOAL_OK);

    char *expected = malloc(count * index_bytes + 1);
    assert_non_null(expected);
    for (size_t i = 0; i < count; i++)
        store_key(expected, i, index_bytes,
                  in_order ? plain_search(&test, keys, wanted + i * job.key_bytes, side)
                           : min_size(load_key(found.data, i, index_bytes), test.n));
    expect_same(&test, "the search", found.data, expected, count, index_bytes);
    guarded_destroy(found);
    guarded_destroy(asked);
    guarded_destroy(sorted);
    free(expected);
    free(wanted);
    free(keys);
}

static void every_small_size(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 70; n++) {
            check_search(random_trial(type, n), random_size(100), true);
            check_search(random_trial(type, random_size(600)), n, true);
        }
}

static void check_with_low_limits(bool in_order)
{
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 2 * TWIST_COUNT; round++) {
            trial test = random_trial(type, random_size(5000));
            test.awkwardness = (twist)(round % TWIST_COUNT);
            test.limits = &low_limits;
            check_search(test, random_size(4000), in_order);
        }
}

static void every_twist_on_threads(void **state)
{
    (void)state;
    check_with_low_limits(true);
}

static void keys_out_of_order_are_safe(void **state)
{
    (void)state;
    check_with_low_limits(false);
}

static void large_arrays(void **state)
{
    (void)state;
    check_search(random_trial(SHOAL_F64, 1 << 17), 70000, true);
    check_search(random_trial(SHOAL_I32, 100000), 70000, true);
}

static void zeros_are_equal_and_so_are_nans(void **state)
{
    (void)state;
    const float sorted[] = {-1, 0.0F, -0.0F, INFINITY, -NAN, NAN};
    const float wanted[] = {-0.0F, 0.0F, INFINITY, NAN, -NAN};
    static const uint32_t expected[][5] = {{1, 1, 3, 4, 4}, {3, 3, 4, 6, 6}};
    for (shoal_side side = SHOAL_BEFORE_EQUAL; side <= SHOAL_AFTER_EQUAL; side++) {
        uint32_t found[5];
        assert_int_equal(
            shoal_search(sorted, 6, SHOAL_F32, wanted, 5, side, found, SHOAL_U32, NULL), SHOAL_OK);
        assert_memory_equal(found, expected[side], sizeof found);
    }
}

static void bad_arguments_change_nothing(void **state)
{
    (void)state;
    const shoal_type u32 = SHOAL_U32;
    const shoal_side side = SHOAL_BEFORE_EQUAL;
    uint32_t keys[] = {5, 6}, found[] = {9, 9};
    assert_refused(shoal_search(NULL, 2, u32, keys, 2, side, found, u32, NULL), "sorted is NULL");
    assert_refused(shoal_search(keys, 2, u32, NULL, 2, side, found, u32, NULL), "wanted is NULL");
    assert_refused(shoal_search(keys, 2, u32, keys, 2, side, NULL, u32, NULL), "indices is NULL");
    assert_refused(shoal_search(keys, 2, u32, keys, 2, 2, found, u32, NULL), "side is 2");
    assert_refused(shoal_search(keys, 2, u32, found, 2, side, found, u32, NULL), "overlap");
    assert_refused(shoal_search(keys, 2, u32, keys, 2, side, found, SHOAL_F32, NULL), "index type");
    assert_refused(shoal_search(keys, (size_t)1 << 32, u32, keys, 2, side, found, u32, NULL),
                   "position 4294967296");
    assert_refused(shoal_search(keys, SIZE_MAX, u32, keys, 2, side, found, u32, NULL),
                   "any memory");
    assert_true(found[0] == 9 && found[1] == 9);
    assert_int_equal(shoal_search(NULL, 0, u32, keys, 2, side, found, u32, NULL), SHOAL_OK);
    assert_true(found[0] == 0 && found[1] == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size),
        cmocka_unit_test(every_twist_on_threads),
        cmocka_unit_test(keys_out_of_order_are_safe),
        cmocka_unit_test(large_arrays),
        cmocka_unit_test(zeros_are_equal_and_so_are_nans),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
