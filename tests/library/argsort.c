/* shoal_argsort against the reference. */
#include "support/trial.h"

static void every_small_size(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 300; n++)
            check_argsort(random_trial(type, n));
}

static void every_twist(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 6 * TWIST_COUNT; round++) {
            trial test = random_trial(type, random_size(6000));
            test.awkwardness = (twist)(round % TWIST_COUNT);
            check_argsort(test);
            test.limits = &low_limits;
            check_argsort(test);
        }
}

/* Keys that huddle too closely for their proxies, in groups too small for a sample to show. */
static void huddles(void **state)
{
    (void)state;
    for (shoal_type type = SHOAL_U32; type <= SHOAL_F64; type++)
        for (unsigned round = 0; round < 24; round++) {
            trial test = random_trial(type, 256 + random_size(8000));
            test.distribution = round % 2 ? WORKLOAD_NORMAL : WORKLOAD_UNIFORM;
            test.awkwardness = TWIST_REPEATS;
            test.arranged = AS_MADE;
            check_argsort(test);
            check_sort(test);
        }
}

/* Copies overfill some slots. With more copies the spills are too many, or are counted instead. */
static void spills(void **state)
{
    (void)state;
    for (shoal_type type = SHOAL_U32; type <= SHOAL_F64; type++)
        for (unsigned round = 0; round < 12; round++) {
            trial test = random_trial(type, 256 + random_size(20000));
            test.distribution = WORKLOAD_REPEATED;
            test.awkwardness = round % 2 ? TWIST_REPEATS : TWIST_NONE;
            test.arranged = AS_MADE;
            check_argsort(test);
            check_sort(test);
        }
}

static void large_arrays(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        check_argsort(random_trial(type, 70000 + random_size(100000)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size), cmocka_unit_test(every_twist),
        cmocka_unit_test(huddles),          cmocka_unit_test(spills),
        cmocka_unit_test(large_arrays),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
