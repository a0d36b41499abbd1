/* shoal_is_sorted and shoal_sorted_until against the reference comparison. */
#include <stdlib.h>

#include "sort/keys.h"
#include "sort/sort.h"
#include "support/trial.h"
#include "workload/reference.h"

static void check_keys(const trial *test, const char *keys)
{
    shoal_sort_job job = trial_job(test);
    workload_comparator *compare = workload_comparator_for(test->type, test->flags);
    size_t size = job.key_bytes;
    size_t expected = test->n > 0;
    while (expected < test->n && compare(keys + (expected - 1) * size, keys + expected * size) <= 0)
        expected++;

    const shoal_options *options = SHOAL_OPTIONS(.flags = test->flags, .threads = test->threads);
    size_t length = shoal_cpu_sorted_until(keys, test->n, &job);
    expect_same(test, "the length on many threads", &length, &expected, 1, sizeof length);
    assert_int_equal(shoal_sorted_until(keys, test->n, test->type, &length, options), SHOAL_OK);
    expect_same(test, "the length", &length, &expected, 1, sizeof length);
    bool sorted = expected != test->n;
    assert_int_equal(shoal_is_sorted(keys, test->n, test->type, &sorted, options), SHOAL_OK);
    assert_int_equal(sorted, expected == test->n);
}

/* Checks sorted keys, then each of several ways of having two of them swapped. */
static void check_sorted_and_disturbed(trial test)
{
    size_t size = shoal_type_size(test.type);
    test.arranged = IN_ORDER;
    test.limits = &low_limits;
    void *input = trial_input(&test);
    guarded keys = guarded_create(input, test.n * size, test.where);
    check_keys(&test, keys.data);
    for (unsigned round = 0; round < 8 && test.n > 1; round++) {
        size_t first = round == 0 ? test.n - 2 : random_size(test.n - 1);
        size_t second = round % 2 ? random_size(test.n) : first + 1;
        swap_keys(keys.data, first, second, size);
        check_keys(&test, keys.data);
        swap_keys(keys.data, first, second, size);
    }
    guarded_destroy(keys);
    free(input);
}

static void finds_the_first_key_out_of_order(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 300; n++)
            check_sorted_and_disturbed(random_trial(type, n < 270 ? n : random_size(6000)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(finds_the_first_key_out_of_order)};
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
