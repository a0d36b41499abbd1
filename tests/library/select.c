/* shoal_select against the reference. */
#include <stdlib.h>

#include "sort/draw.h"
#include "sort/sort.h"
#include "support/trial.h"
#include "workload/reference.h"

enum { MOST_RANKS = 64 };

static void check_select(trial test, size_t count)
{
    const shoal_sort_job job = trial_job(&test);
    const size_t size = job.key_bytes;
    void *input = trial_input(&test);
    guarded keys = guarded_create(input, test.n * size, test.where);
    assert_true(workload_reference_sort(input, test.n, test.type, test.flags));
    size_t positions[MOST_RANKS];
    uint64_t expected[MOST_RANKS];
    for (size_t i = 0; i < count; i++) {
        size_t choices[] = {0, test.n - 1, test.n / 2, random_size(test.n)};
        positions[i] = choices[min_size(random_size(8), COUNT_OF(choices) - 1)];
        store_key(expected, i, size, load_key(input, positions[i], size));
    }
    guarded ranks = guarded_create(positions, count * sizeof *positions, test.where);
    guarded selected = guarded_create(NULL, count * size, test.where);

    if (test.limits) {
        guarded scratch = trial_scratch(shoal_select_need, (shoal_shape){test.n, 0, count}, &job);
        shoal_cpu_select(keys.data, test.n, &(shoal_selection){ranks.data, count, selected.data},
                         &job, as_arena(scratch));
        guarded_destroy(scratch);
    } else {
        assert_int_equal(shoal_select(keys.data, test.n, test.type, ranks.data, count,
                                      selected.data,
                                      SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads)),
                         SHOAL_OK);
    }
    expect_same(&test, "the selection", selected.data, expected, count, size);
    guarded_destroy(selected);
    guarded_destroy(ranks);
    guarded_destroy(keys);
    free(input);
}

static void small_arrays(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 1; n <= 1100; n += 1 + n / 8)
            check_select(random_trial(type, n), random_size(MOST_RANKS));
}

static void a_few_ranks_with_every_twist(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 6 * TWIST_COUNT; round++) {
            trial test = random_trial(type, 1000 + random_size(5000));
            test.awkwardness = (twist)(round % TWIST_COUNT);
            test.limits = round % 2 ? &low_limits : NULL;
            check_select(test, 1 + random_size(6));
        }
}

static void many_ranks_with_every_twist(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (twist awkwardness = 0; awkwardness < TWIST_COUNT; awkwardness++) {
            trial test = random_trial(type, 33000 + random_size(1000));
            test.awkwardness = awkwardness;
            test.limits = awkwardness % 2 ? &low_limits : NULL;
            check_select(test, 6 + random_size(MOST_RANKS - 6));
        }
}

static void a_misleading_sample(void **state)
{
    (void)state;
    enum { N = 4000, SAMPLES = 128 };
    static uint32_t keys[N], sample[SAMPLES];
    for (uint32_t i = 0; i < N; i++)
        keys[i] = i;
    draw_keys(keys, N, sizeof *keys, sample, SAMPLES, 1);
    for (uint32_t i = 0, drawn = 0; i < N; i++)
        keys[i] = drawn < SAMPLES && sample[drawn] == i ? drawn++ : SAMPLES + i - drawn;

    const size_t middle = N / 2;
    uint32_t median = 0;
    assert_int_equal(shoal_select(keys, N, SHOAL_U32, &middle, 1, &median, NULL), SHOAL_OK);
    assert_int_equal(median, middle);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_arrays),
        cmocka_unit_test(a_few_ranks_with_every_twist),
        cmocka_unit_test(many_ranks_with_every_twist),
        cmocka_unit_test(a_misleading_sample),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
