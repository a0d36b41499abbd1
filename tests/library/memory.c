/* How much scratch the sorts take, and what they do without it. */
#include <stdlib.h>
#include <string.h>

#include "sort/sort.h"
#include "support/trial.h"

enum { MIB = 1 << 20 };

static size_t requests, bytes_granted;
static size_t refusals;

shoal_arena __real_shoal_arena_allocate(size_t bytes);
shoal_arena __wrap_shoal_arena_allocate(size_t bytes);

shoal_arena __wrap_shoal_arena_allocate(size_t bytes)
{
    if (requests++ < refusals)
        return NO_SCRATCH;
    bytes_granted += bytes;
    return __real_shoal_arena_allocate(bytes);
}

static void refuse_next(size_t count)
{
    requests = bytes_granted = 0;
    refusals = count;
}

static size_t promised_bytes(size_t input_bytes, unsigned threads)
{
    return input_bytes / 16 + (size_t)threads * 8 * MIB;
}

static void sorts_whichever_allocations_fail(void **state)
{
    (void)state;
    size_t refused = 0;
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 60; round++) {
            trial test = random_trial(type, round % 36 == 0 ? 70000 : random_size(4000));
            test.limits = round % 2 ? &low_limits : NULL;
            test.short_of_scratch = true;
            refuse_next(round % 5 == 1 ? 1 : SIZE_MAX);
            check_sort(test);
            refused += requests > 0;
        }
    assert_true(refused > 100);
}

static void argsort_without_memory_changes_nothing(void **state)
{
    (void)state;
    enum { N = 100000 };
    static uint32_t indices[N], untouched[N];
    trial test = {.n = N, .type = SHOAL_F32};
    void *keys = trial_input(&test);
    refuse_next(SIZE_MAX);
    assert_int_equal(shoal_argsort(keys, N, test.type, indices, SHOAL_U32, NULL),
                     SHOAL_ERROR_MEMORY);
    assert_non_null(strstr(shoal_last_error(), "memory"));
    assert_memory_equal(indices, untouched, sizeof indices);
    free(keys);
}

static void a_sort_takes_no_more_than_promised(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 1 << 14; n <= 1 << 18; n *= 4) {
            trial test = random_trial(type, n);
            test.threads = 1;
            test.awkwardness = TWIST_MANY_SPECIALS;
            refuse_next(0);
            check_sort(test);
            assert_in_range(bytes_granted, 0, promised_bytes(n * shoal_type_size(type), 1));
        }
}

static void the_promise_holds_at_any_size(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (unsigned threads = 1; threads <= SHOAL_MAX_THREADS; threads *= 4) {
            shoal_sort_job job = trial_job(
                &(trial){.type = type, .threads = threads, .limits = &shoal_default_limits});
            for (size_t n = 1; n < (size_t)1 << 44; n += n / 16 + 1)
                assert_in_range(shoal_sort_need((shoal_shape){.n = n}, &job), 0,
                                promised_bytes(n * job.key_bytes, threads));
        }
}

static size_t scratch_for(shoal_operation operation, size_t n, shoal_type type, size_t index_bytes,
                          size_t count, unsigned threads)
{
    size_t bytes = 0;
    assert_int_equal(shoal_scratch_size(operation, n, type, index_bytes, count,
                                        SHOAL_OPTIONS(.threads = threads), &bytes),
                     SHOAL_OK);
    return bytes;
}

/* The figures are those of the table in docs/sort.md. */
static void check_documented_bounds(shoal_type type, size_t n, unsigned threads)
{
    const size_t fixed = promised_bytes(0, threads);
    const size_t bytes = n * shoal_type_size(type);
    assert_in_range(scratch_for(SHOAL_OPERATION_ARGSORT, n, type, 8, 0, threads), 0, fixed + n / 2);
    assert_in_range(scratch_for(SHOAL_OPERATION_ARGSORT, n, type, 4, 0, threads), 0,
                    fixed + 8 * n + n / 2);
    assert_in_range(scratch_for(SHOAL_OPERATION_SELECT, n, type, 0, 1, threads), 0,
                    bytes + promised_bytes(bytes, threads));
    for (size_t k = n; k > 0; k /= 2)
        assert_in_range(scratch_for(SHOAL_OPERATION_ARGSORT_FIRST, n, type, 8, k, threads), 0,
                        fixed + min_size(50 * k * threads, 25 * n));
}

static void the_other_calls_keep_their_bounds(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (unsigned threads = 1; threads <= SHOAL_MAX_THREADS; threads *= 4)
            for (size_t n = 1; n < (size_t)1 << 40; n += n / 2 + 1)
                check_documented_bounds(type, n, threads);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sorts_whichever_allocations_fail),
        cmocka_unit_test(argsort_without_memory_changes_nothing),
        cmocka_unit_test(a_sort_takes_no_more_than_promised),
        cmocka_unit_test(the_promise_holds_at_any_size),
        cmocka_unit_test(the_other_calls_keep_their_bounds),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
