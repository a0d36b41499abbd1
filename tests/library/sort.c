/* shoal_sort against the reference, byte for byte. */
#include "support/trial.h"

static void every_small_size_at_each_placement(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 300; n++)
            for (placement where = 0; where < PLACEMENT_COUNT; where++) {
                trial test = random_trial(type, n);
                test.where = where;
                check_sort(test);
            }
}

static void every_distribution_and_twist(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (workload_distribution shape = 0; shape < WORKLOAD_DISTRIBUTION_COUNT; shape++)
            for (twist awkwardness = 0; awkwardness < TWIST_COUNT; awkwardness++) {
                trial test = random_trial(type, 256 + random_size(4000));
                test.distribution = shape;
                test.awkwardness = awkwardness;
                check_sort(test);
                test.limits = &low_limits;
                check_sort(test);
            }
}

static void runs_and_strays(void **state)
{
    (void)state;
    for (shoal_type type = SHOAL_U32; type <= SHOAL_F64; type++)
        for (unsigned round = 0; round < 16 * TWIST_COUNT; round++) {
            trial test = random_trial(type, 256 + random_size(round % 3 ? 1000 : 8000));
            test.arranged = round % 2 ? IN_RUNS : WITH_STRAYS;
            test.threads = 1;
            test.limits = round % 4 < 2 ? &low_limits : NULL;
            check_sort(test);
        }
}

static void both_sides_of_each_threshold(void **state)
{
    (void)state;
    const shoal_sort_limits *limits = &shoal_default_limits;
    const size_t thresholds[] = {2048, limits->radix_keys, limits->widen_keys, limits->leaf_keys,
                                 2 * limits->thread_keys};
    FOR_EACH_TYPE (type)
        for (size_t i = 0; i < COUNT_OF(thresholds); i++)
            for (size_t n = thresholds[i] - 1; n <= thresholds[i] + 1; n++) {
                trial test = random_trial(type, n);
                test.awkwardness = TWIST_FEW_SPECIALS;
                check_sort(test);
            }
}

static void nested_distributions_on_every_thread_count(void **state)
{
    (void)state;
    static const unsigned thread_counts[] = {1, 2, 3, 4, 5, 8, 13, 64};
    FOR_EACH_TYPE (type)
        for (size_t i = 0; i < 2 * COUNT_OF(thread_counts); i++) {
            trial test = random_trial(type, 5000 + random_size(40000));
            test.threads = thread_counts[i / 2];
            test.limits = &low_limits;
            check_sort(test);
        }
}

static void depth_limits_hand_over_to_the_fallbacks(void **state)
{
    (void)state;
    shoal_sort_limits limits = low_limits;
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 24; round++) {
            limits.distributions = round % 3;
            limits.partitions_each = round % 2;
            trial test = random_trial(type, random_size(5000));
            test.limits = &limits;
            check_sort(test);
        }
}

static void large_arrays(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type) {
        trial test = random_trial(type, 600000 + random_size(1000));
        test.distribution = type % 2 ? WORKLOAD_NORMAL : WORKLOAD_UNIFORM;
        test.awkwardness = TWIST_FEW_SPECIALS;
        test.arranged = AS_MADE;
        check_sort(test);
        check_sort(random_trial(type, 70000 + random_size(200000)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size_at_each_placement),
        cmocka_unit_test(every_distribution_and_twist),
        cmocka_unit_test(runs_and_strays),
        cmocka_unit_test(both_sides_of_each_threshold),
        cmocka_unit_test(nested_distributions_on_every_thread_count),
        cmocka_unit_test(depth_limits_hand_over_to_the_fallbacks),
        cmocka_unit_test(large_arrays),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
