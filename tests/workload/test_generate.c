/* Each distribution has the shape that its name promises, in every key type. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "workload/generate.h"
#include "workload/reference.h"

enum { N = 10000, SEED = 7 };

static unsigned char keys[N * sizeof(uint64_t)];
static unsigned char other[sizeof keys + 2];

static bool is_float(shoal_type type)
{
    return type >= SHOAL_F16;
}

static int compare_at(shoal_type type, uint32_t flags, size_t left, size_t right)
{
    const size_t size = shoal_type_size(type);
    return workload_comparator_for(type, flags)(keys + left * size, keys + right * size);
}

static size_t descents(shoal_type type, uint32_t flags, size_t start, size_t end)
{
    size_t count = 0;
    for (size_t i = start + 1; i < end; i++)
        count += compare_at(type, flags, i - 1, i) > 0;
    return count;
}

/* Leaves the keys sorted. */
static size_t distinct(shoal_type type, workload_distribution distribution)
{
    workload_generate(keys, N, type, distribution, SEED);
    assert_true(workload_reference_sort(keys, N, type, 0));
    return descents(type, SHOAL_DESCENDING, 0, N) + 1;
}

static size_t equal_to(shoal_type type, const void *key)
{
    size_t count = 0;
    for (size_t i = 0; i < N; i++)
        count += workload_comparator_for(type, 0)(keys + i * shoal_type_size(type), key) == 0;
    return count;
}

static void names_lead_back_to_their_distributions(void **state)
{
    (void)state;
    workload_distribution found = WORKLOAD_UNIFORM;
    for (workload_distribution d = 0; d < WORKLOAD_DISTRIBUTION_COUNT; d++) {
        assert_true(workload_find_distribution(workload_distribution_name(d), &found));
        assert_int_equal(found, d);
    }
    assert_false(workload_find_distribution("gaussian", &found));
    assert_null(workload_distribution_name(WORKLOAD_DISTRIBUTION_COUNT));
}

static void a_seed_fixes_the_bytes_at_any_alignment(void **state)
{
    (void)state;
    static const size_t sizes[] = {0, 1, 2, 3, 101};
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        for (workload_distribution d = 0; d < WORKLOAD_DISTRIBUTION_COUNT; d++) {
            for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
                const size_t bytes = sizes[i] * shoal_type_size(type);
                memset(other, 0xA5, bytes + 2);
                workload_generate(keys, sizes[i], type, d, SEED);
                workload_generate(other + 1, sizes[i], type, d, SEED);
                assert_memory_equal(keys, other + 1, bytes);
                assert_int_equal(other[0], 0xA5);
                assert_int_equal(other[bytes + 1], 0xA5);
            }
        }
    }
}

static void arrays_differ_within_and_between_batches(void **state)
{
    (void)state;
    const size_t bytes = 16 * sizeof(uint64_t);
    for (workload_distribution d = 0; d < WORKLOAD_DISTRIBUTION_COUNT; d++) {
        workload_generate_many(keys, 2, 16, SHOAL_U64, d, SEED);
        workload_generate_many(other, 2, 16, SHOAL_U64, d, SEED + 1);
        assert_memory_not_equal(keys, keys + bytes, bytes);
        assert_memory_not_equal(keys, other, bytes);
        assert_memory_not_equal(keys + bytes, other, bytes);
    }
}

static void ordered_inputs_have_their_runs(void **state)
{
    (void)state;
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        workload_generate(keys, N, type, WORKLOAD_SORTED, SEED);
        assert_int_equal(descents(type, 0, 0, N), 0);
        assert_in_range(descents(type, SHOAL_DESCENDING, 0, N), 255, N);
        workload_generate(keys, N, type, WORKLOAD_REVERSED, SEED);
        assert_int_equal(descents(type, SHOAL_DESCENDING, 0, N), 0);
        workload_generate(keys, N, type, WORKLOAD_NEARLY_SORTED, SEED);
        assert_in_range(descents(type, 0, 0, N), 60, 140);
        workload_generate(keys, N, type, WORKLOAD_ORGAN_PIPE, SEED);
        assert_int_equal(descents(type, 0, 0, N / 2), 0);
        assert_int_equal(descents(type, SHOAL_DESCENDING, N / 2, N), 0);
        workload_generate(keys, N, type, WORKLOAD_SAWTOOTH, SEED);
        assert_int_equal(descents(type, 0, 0, N), 99);
    }
}

static void repetitive_inputs_have_their_repeats(void **state)
{
    (void)state;
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        assert_int_equal(distinct(type, WORKLOAD_ALL_EQUAL), 1);
        assert_int_equal(distinct(type, WORKLOAD_FEW_DISTINCT), 16);
        assert_in_range(distinct(type, WORKLOAD_REPEATED), shoal_type_size(type) > 2 ? N / 17 : 200,
                        N / 16 + 1);
        assert_in_range(distinct(type, WORKLOAD_ZIPF), 100, N * 2 / 3);
        assert_in_range(equal_to(type, keys), N / 25, N / 6);
        assert_in_range(distinct(type, WORKLOAD_HALF_ZEROS), 200, N * 0.53);
        assert_in_range(equal_to(type, &(uint64_t){0}), N * 0.47, N * 0.53);
    }
}

static void extreme_inputs_end_in_their_extremes(void **state)
{
    (void)state;
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        const unsigned char *last = keys + (N - 1) * shoal_type_size(type);
        assert_in_range(distinct(type, WORKLOAD_OUTLIER), 64, N);
        assert_int_equal(equal_to(type, last), 1);
        assert_in_range(distinct(type, WORKLOAD_SOME_NAN), 200, N);
        assert_in_range(equal_to(type, last), N * 0.08, N * 0.12);
        assert_int_equal(compare_at(type, SHOAL_NAN_FIRST, N - 1, 0) < 0, is_float(type));
    }
}

static void continuous_inputs_have_their_quantiles(void **state)
{
    (void)state;
    static const struct {
        workload_distribution distribution;
        double quartiles[2][2]; /* bounds on the first and the third */
    } cases[] = {
        {WORKLOAD_UNIFORM, {{0.23, 0.27}, {0.73, 0.77}}},
        {WORKLOAD_NORMAL, {{-0.72, -0.63}, {0.63, 0.72}}},
        {WORKLOAD_LOG_UNIFORM, {{0x1p-17, 0x1p-15}, {0x1p15, 0x1p17}}},
    };
    static double values[N];
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(distinct(SHOAL_F64, cases[i].distribution), N);
        memcpy(values, keys, sizeof values);
        for (size_t q = 0; q < 2; q++) {
            const double quartile = values[N / 4 + q * N / 2];
            assert_true(quartile > cases[i].quartiles[q][0] && quartile < cases[i].quartiles[q][1]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_lead_back_to_their_distributions),
        cmocka_unit_test(a_seed_fixes_the_bytes_at_any_alignment),
        cmocka_unit_test(arrays_differ_within_and_between_batches),
        cmocka_unit_test(ordered_inputs_have_their_runs),
        cmocka_unit_test(repetitive_inputs_have_their_repeats),
        cmocka_unit_test(extreme_inputs_end_in_their_extremes),
        cmocka_unit_test(continuous_inputs_have_their_quantiles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
