/* shoal_argsort_first against the reference. */
#include "sort/draw.h"
#include "support/trial.h"

static void every_k(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t k = 0; k <= 200; k++)
            check_argsort_first(random_trial(type, 200), k);
}

static void every_twist_with_low_limits(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 8 * TWIST_COUNT; round++) {
            trial test = random_trial(type, 100 + random_size(6000));
            test.awkwardness = (twist)(round % TWIST_COUNT);
            test.limits = &low_limits;
            check_argsort_first(test, random_size(test.n >> random_size(10) | 1));
        }
}

/* Every key beats all before it, so that the list of candidates fills again and again. */
static void long_arrays_in_the_worst_order(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type) {
        trial test = random_trial(type, 60000 + random_size(1000));
        test.arranged = IN_OPPOSITE_ORDER;
        check_argsort_first(test, 1 + random_size(100));
    }
}

static void a_misleading_sample(void **state)
{
    (void)state;
    enum { N = 4000, K = 500, SAMPLES = 64 };
    static uint32_t keys[N], sample[SAMPLES], indices[K];
    for (uint32_t i = 0; i < N; i++)
        keys[i] = i;
    draw_keys(keys, N, sizeof *keys, sample, SAMPLES, 1);
    for (uint32_t i = 0; i < N; i++)
        keys[i] = N + i;
    for (uint32_t i = 0; i < SAMPLES; i++)
        keys[sample[i]] = i;

    assert_int_equal(shoal_argsort_first(keys, N, SHOAL_U32, K, indices, SHOAL_U32, NULL),
                     SHOAL_OK);
    assert_memory_equal(indices, sample, sizeof sample);
    for (uint32_t i = SAMPLES, next = 0; i < K; i++, next++) {
        while (keys[next] < N)
            next++;
        assert_int_equal(indices[i], next);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_k),
        cmocka_unit_test(every_twist_with_low_limits),
        cmocka_unit_test(long_arrays_in_the_worst_order),
        cmocka_unit_test(a_misleading_sample),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
