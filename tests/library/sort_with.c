/* shoal_sort_with against the reference, and under comparisons that are no order. */
#include <limits.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "library/random_table.h"
#include "library/refusals.h"
#include "sort/records/records.h"
#include "workload/reference.h"

static void sort_in_trial(const trial *test, void *items, size_t size, shoal_comparison *compare,
                          void *context)
{
    if (!test->limits) {
        const shoal_options *options =
            SHOAL_OPTIONS(.flags = test->flags, .threads = test->threads);
        assert_int_equal(shoal_sort_with(items, test->n, size, compare, context, options),
                         SHOAL_OK);
        return;
    }
    shoal_sort_job job = trial_job(test);
    shoal_comparer comparer = {compare, context, test->flags & SHOAL_DESCENDING};
    guarded scratch = trial_scratch(shoal_sort_with_need, (shoal_shape){test->n, size, 0}, &job);
    shoal_cpu_sort_with(items, test->n, size, comparer, &job, as_arena(scratch));
    guarded_destroy(scratch);
}

/* INT_MIN can't be negated. */
static int compare_leading_keys(const void *left, const void *right, void *context)
{
    int result = (*(workload_comparator **)context)(left, right);
    return result < 0 ? INT_MIN : result > 0 ? INT_MAX : 0;
}

static void check_sort_with(trial test)
{
    size_t key_bytes = shoal_type_size(test.type);
    size_t size = max_size(key_bytes, random_item_size());
    char *keys = trial_input(&test);
    char *input = random_bytes(test.n * size, test.seed);
    for (size_t i = 0; i < test.n; i++)
        memcpy(input + i * size, keys + i * key_bytes, key_bytes);
    size_t *order = malloc(test.n * sizeof *order + 1);
    assert_true(workload_reference_argsort(keys, test.n, test.type, test.flags, order));
    void *expected = gathered(input, size, order, test.n);
    guarded items = guarded_create(input, test.n * size, test.where);

    /* Descending reverses the whole comparison, and so moves its NaNs to the other end. */
    bool nan_first = !(test.flags & SHOAL_NAN_FIRST) != !(test.flags & SHOAL_DESCENDING);
    workload_comparator *plain =
        workload_comparator_for(test.type, nan_first ? SHOAL_NAN_FIRST : 0);
    sort_in_trial(&test, items.data, size, compare_leading_keys, (void *)&plain);
    expect_same(&test, "an item", items.data, expected, test.n, size);
    guarded_destroy(items);
    free(expected);
    free(order);
    free(input);
    free(keys);
}

static void random_items(void **state)
{
    (void)state;
    run_trials(check_sort_with);
}

static int compare_targets(const void *left, const void *right, void *context)
{
    (void)context;
    return **(const uint16_t *const *)left - **(const uint16_t *const *)right;
}

/* Long merges prefetch through elements that look like pointers. */
static void an_array_of_pointers(void **state)
{
    (void)state;
    enum { N = 10000 };
    static const uint16_t *pointers[N];
    static size_t order[N];
    uint16_t *targets = random_bytes(N * sizeof *targets, 1);
    for (size_t i = 0; i < N; i++)
        pointers[i] = targets + i;
    guarded items = guarded_create((void *)pointers, sizeof pointers, AT_END);
    assert_int_equal(shoal_sort_with(items.data, N, sizeof *pointers, compare_targets, NULL, NULL),
                     SHOAL_OK);
    assert_true(workload_reference_argsort(targets, N, SHOAL_U16, 0, order));
    for (size_t i = 0; i < N; i++)
        assert_ptr_equal(((const uint16_t **)items.data)[i], targets + order[i]);
    guarded_destroy(items);
    free(targets);
}

typedef struct dice {
    atomic_uint_fast64_t throws;
    uint64_t positive_eighths;
} dice;

static int compare_at_random(const void *left, const void *right, void *context)
{
    (void)left;
    (void)right;
    dice *own = context;
    uint64_t random = atomic_fetch_add(&own->throws, 1);
    return random_below(&random, 8) < own->positive_eighths ? 1 : -1;
}

static int compare_bytes(const void *left, const void *right, void *size)
{
    return memcmp(left, right, *(const size_t *)size);
}

static void a_contradictory_comparison_loses_nothing(void **state)
{
    (void)state;
    for (unsigned round = 0; round < 450; round++) {
        trial test = random_trial(SHOAL_U8, random_size(round % 2 ? 70 : 1500));
        test.limits = &low_limits;
        size_t size = random_item_size();
        void *input = random_bytes(test.n * size, test.seed);
        guarded items = guarded_create(input, test.n * size, test.where);
        sort_in_trial(&test, items.data, size, compare_at_random, &(dice){test.seed, round % 9});
        qsort_r(input, test.n, size, compare_bytes, &size);
        qsort_r(items.data, test.n, size, compare_bytes, &size);
        expect_same(&test, "the set of items", items.data, input, test.n, size);
        guarded_destroy(items);
        free(input);
    }
}

typedef struct audit {
    pthread_t caller;
    uintptr_t alignment;
    size_t calls;
} audit;

static int compare_and_audit(const void *left, const void *right, void *context)
{
    audit *seen = context;
    assert_true(pthread_equal(pthread_self(), seen->caller));
    assert_true(((uintptr_t)left | (uintptr_t)right) % seen->alignment == 0);
    seen->calls++;
    uint32_t a = *(const uint32_t *)left;
    uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void presorted_input_takes_few_comparisons(void **state)
{
    (void)state;
    enum { N = 70000 };
    static uint32_t items[N];
    const struct {
        workload_distribution distribution;
        double most_each;
    } cases[] = {{WORKLOAD_SORTED, 1},     {WORKLOAD_ALL_EQUAL, 1},     {WORKLOAD_REVERSED, 1.1},
                 {WORKLOAD_ORGAN_PIPE, 3}, {WORKLOAD_NEARLY_SORTED, 7}, {WORKLOAD_UNIFORM, 18}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        workload_generate(items, N, SHOAL_U32, cases[i].distribution, 1);
        audit seen = {pthread_self(), sizeof *items, 0};
        assert_int_equal(shoal_sort_with(items, N, sizeof *items, compare_and_audit, &seen, NULL),
                         SHOAL_OK);
        assert_in_range(seen.calls, N - 1, (size_t)(cases[i].most_each * N));
    }
}

static void copies_are_aligned_as_the_items(void **state)
{
    (void)state;
    enum { LARGEST = 256, MOST_ITEMS = 400 };
    for (size_t size = sizeof(uint32_t); size <= LARGEST; size *= 2)
        for (size_t n = 4; n <= MOST_ITEMS; n *= 10) {
            void *input = random_bytes(n * size, n);
            guarded items = guarded_create(input, n * size, AT_START);
            audit seen = {pthread_self(), size, 0};
            assert_int_equal(shoal_sort_with(items.data, n, size, compare_and_audit, &seen, NULL),
                             SHOAL_OK);
            guarded_destroy(items);
            free(input);
        }
}

static void refusals(void **state)
{
    (void)state;
    enum { N = 5000 };
    size_t size = 8;
    void *items = random_bytes(N * size, 1);
    watch_memory(items, N * size);
    expect_refused(shoal_sort_with(items, N, 0, compare_bytes, &size, NULL), "item_size");
    expect_refused(shoal_sort_with(items, N, size, NULL, &size, NULL), "compare is NULL");
    expect_refused(shoal_sort_with(NULL, N, size, compare_bytes, &size, NULL), "items is NULL");
    expect_refused(shoal_sort_with(items, SIZE_MAX, size, compare_bytes, &size, NULL),
                   "any memory");
    withhold_memory();
    expect_status_without_memory(shoal_sort_with(items, N, size, compare_bytes, &size, NULL),
                                 SHOAL_ERROR_MEMORY);
    free(items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_items),
        cmocka_unit_test(an_array_of_pointers),
        cmocka_unit_test(a_contradictory_comparison_loses_nothing),
        cmocka_unit_test(presorted_input_takes_few_comparisons),
        cmocka_unit_test(copies_are_aligned_as_the_items),
        cmocka_unit_test(refusals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
