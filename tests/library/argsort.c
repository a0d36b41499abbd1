/* shoal_argsort against the reference. */
#include "support/trial.h"

static void every_small_size(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 300; n++)
            check_argsort(random_trial(type, n));
}

static void every_twist_with_low_limits(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 6 * TWIST_COUNT; round++) {
            trial test = random_trial(type, random_size(6000));
            test.awkwardness = (twist)(round % TWIST_COUNT);
            test.limits = &low_limits;
            check_argsort(test);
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
        cmocka_unit_test(every_small_size),
        cmocka_unit_test(every_twist_with_low_limits),
        cmocka_unit_test(large_arrays),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
