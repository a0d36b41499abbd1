/* shoal_merge against the reference's sort of all the runs, one after another. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "sort/keys.h"
#include "sort/merge/merge.h"
#include "support/refused.h"
#include "support/trial.h"
#include "workload/reference.h"

enum { MOST_GUARDED_RUNS = 8 }; /* the first and last of more; the rest share one array */

typedef struct problem {
    trial test;
    size_t key_bytes, value_bytes;
    char *keys, *values;
    shoal_sorted_run *runs;
    size_t run_count, keys_in_runs;
} problem;

static void *allocate(size_t bytes)
{
    void *memory = calloc(bytes + 1, 1);
    assert_non_null(memory);
    return memory;
}

/* With room for runs, but none yet. A value starts with its position, as far as it has room. */
static problem create_problem(trial test, size_t most_runs, size_t value_bytes)
{
    problem made = {
        .test = test, .key_bytes = shoal_type_size(test.type), .value_bytes = value_bytes};
    made.keys = trial_input(&test);
    made.values = allocate(test.n * value_bytes);
    made.runs = allocate(most_runs * sizeof *made.runs);
    for (size_t i = 0; i < test.n * value_bytes; i++)
        made.values[i] = (char)(i % value_bytes < 4 ? i / value_bytes >> 8 * (i % value_bytes) : i);
    return made;
}

/* Makes a run of the next `n` keys, and returns them. */
static char *add_run(problem *made, size_t n, bool sort)
{
    char *keys = made->keys + made->keys_in_runs * made->key_bytes;
    const char *values = made->values + made->keys_in_runs * made->value_bytes;
    if (sort)
        assert_true(workload_reference_sort(keys, n, made->test.type, made->test.flags));
    made->runs[made->run_count++] = (shoal_sorted_run){keys, values, n};
    made->keys_in_runs += n;
    return keys;
}

/* Runs are even, ragged or mostly empty. Disorder is total, or one swap in each sorted run. */
static void add_random_runs(problem *made, size_t count, bool in_order)
{
    size_t spread = (size_t)1 << random_size(4);
    for (; count > 0; count--) {
        size_t left = made->test.n - made->keys_in_runs;
        size_t n = left / count;
        if (spread > 1 && count > 1)
            n = min_size(left, random_size(spread * n + 2) >> random_size(2 * spread));
        char *keys = add_run(made, n, in_order || spread > 2);
        if (!in_order && n > 0)
            swap_keys(keys, random_size(n), random_size(n), made->key_bytes);
    }
}

static void destroy_problem(problem made)
{
    free(made.runs);
    free(made.values);
    free(made.keys);
}

static void merge_guarded(const problem *given, void *keys, void *values)
{
    const trial *test = &given->test;
    guarded copies[2 * MOST_GUARDED_RUNS];
    size_t copied = 0;
    for (size_t i = 0; i < given->run_count; i++) {
        shoal_sorted_run *run = &given->runs[i];
        if (run->n == 0) {
            *run = (shoal_sorted_run){0};
        } else if (i < MOST_GUARDED_RUNS / 2 || given->run_count - i <= MOST_GUARDED_RUNS / 2) {
            copies[copied] = guarded_create(run->keys, run->n * given->key_bytes, test->where);
            run->keys = copies[copied++].data;
            copies[copied] = guarded_create(run->values, run->n * given->value_bytes, test->where);
            run->values = copies[copied++].data;
        }
        run->values = given->value_bytes > 0 ? run->values : NULL;
    }
    if (test->limits) {
        shoal_sort_job job = trial_job(test);
        shoal_shape shape = {test->n, given->value_bytes, given->run_count};
        guarded scratch = trial_scratch(shoal_merge_need, shape, &job);
        shoal_cpu_merge(given->runs, given->run_count, keys, values, given->value_bytes, &job,
                        as_arena(scratch));
        guarded_destroy(scratch);
    } else {
        assert_int_equal(shoal_merge(given->runs, given->run_count, test->type, keys, values,
                                     given->value_bytes,
                                     SHOAL_OPTIONS(.flags = test->flags, .threads = test->threads)),
                         SHOAL_OK);
    }
    while (copied > 0)
        guarded_destroy(copies[--copied]);
}

/* The order in which the values came out, which must name each position once. */
static void read_order(const problem *given, const char *values, size_t *order)
{
    bool *seen = allocate(given->test.n);
    for (size_t i = 0; i < given->test.n; i++) {
        order[i] = load_key(values + i * given->value_bytes, 0, sizeof(uint32_t));
        assert_true(order[i] < given->test.n && !seen[order[i]]);
        seen[order[i]] = true;
    }
    free(seen);
}

static void expect_in_order(const problem *given, const char *what, const void *actual,
                            const char *items, size_t item_bytes, const size_t *order)
{
    char *expected = allocate(given->test.n * item_bytes);
    for (size_t i = 0; i < given->test.n; i++)
        memcpy(expected + i * item_bytes, items + order[i] * item_bytes, item_bytes);
    expect_same(&given->test, what, actual, expected, given->test.n, item_bytes);
    free(expected);
}

/* Destroys the problem. */
static void check_problem(problem given, bool in_order)
{
    const trial test = given.test;
    const size_t value_bytes = given.value_bytes;
    guarded keys = guarded_create(NULL, test.n * given.key_bytes, test.where);
    guarded values = guarded_create(NULL, test.n * value_bytes, test.where);
    merge_guarded(&given, keys.data, value_bytes > 0 ? values.data : NULL);

    size_t *order = allocate(test.n * sizeof *order);
    if (in_order) {
        assert_true(workload_reference_argsort(given.keys, test.n, test.type, test.flags, order));
    } else if (value_bytes > 0) {
        read_order(&given, values.data, order);
    } else {
        shoal_type bits = (shoal_type)(SHOAL_U8 + 2 * (bit_width(given.key_bytes) - 1));
        assert_true(workload_reference_argsort(given.keys, test.n, bits, 0, order));
        assert_true(workload_reference_sort(keys.data, test.n, bits, 0));
    }
    expect_in_order(&given, "the merge's keys", keys.data, given.keys, given.key_bytes, order);
    expect_in_order(&given, "the merge's values", values.data, given.values, value_bytes, order);
    free(order);
    guarded_destroy(values);
    guarded_destroy(keys);
    destroy_problem(given);
}

static void check_merge(trial test, size_t run_count, bool in_order)
{
    static const size_t value_sizes[] = {0, 0, 0, 0, 1, 2, 3, 4, 8, 12, 16, 17, 40};
    size_t value_bytes = value_sizes[random_size(COUNT_OF(value_sizes))];
    if (!in_order && value_bytes > 0)
        value_bytes = max_size(value_bytes, sizeof(uint32_t));
    problem given = create_problem(test, run_count, value_bytes);
    add_random_runs(&given, run_count, in_order);
    check_problem(given, in_order);
}

static void every_small_size(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 70; n++) {
            check_merge(random_trial(type, n), 1 + random_size(5), true);
            check_merge(random_trial(type, 70 + 7 * n), 2, true);
        }
}

static void two_runs_of_several_blocks(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (twist awkwardness = TWIST_NONE; awkwardness < TWIST_COUNT; awkwardness++) {
            trial test = random_trial(type, 4000 + random_size(12000));
            test.awkwardness = awkwardness;
            check_merge(test, 2, true);
        }
}

static void a_short_run_among_a_long_one(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t ratio = 4; ratio <= 1024; ratio *= 2) {
            trial test = random_trial(type, 9000);
            test.distribution = random_size(2) ? WORKLOAD_UNIFORM : test.distribution;
            size_t scarce = test.n / ratio;
            problem given = create_problem(test, 2, random_size(2) * 3);
            size_t first_n = random_size(2) ? scarce : test.n - scarce;
            add_run(&given, first_n, true);
            add_run(&given, test.n - first_n, true);
            check_problem(given, true);
        }
}

static void check_with_low_limits(bool in_order)
{
    static const size_t run_counts[] = {1, 2, 2, 3, 4, 5, 7, 8, 9, 33, 90, 3000};
    FOR_EACH_TYPE (type)
        for (size_t i = 0; i < 2 * COUNT_OF(run_counts); i++) {
            trial test = random_trial(type, random_size(12000));
            test.limits = &low_limits;
            check_merge(test, run_counts[i / 2], in_order);
        }
}

static void any_number_of_runs_on_threads(void **state)
{
    (void)state;
    check_with_low_limits(true);
}

static void keys_out_of_order_are_not_lost(void **state)
{
    (void)state;
    check_with_low_limits(false);
}

static void large_arrays(void **state)
{
    (void)state;
    static const size_t run_counts[] = {2, 7, 40, 1000, 30000};
    for (size_t i = 0; i < COUNT_OF(run_counts); i++)
        check_merge(random_trial((shoal_type)(SHOAL_F64 - i), 150000), run_counts[i], true);
}

static void ties_come_out_in_the_order_of_their_runs(void **state)
{
    (void)state;
    const double first[] = {INFINITY, 0.0, -NAN}, second[] = {INFINITY, 2, -0.0, NAN};
    const double expected[] = {INFINITY, INFINITY, 2, 0.0, -0.0, -NAN, NAN};
    const shoal_sorted_run runs[] = {{first, "abc", 3}, {NULL, NULL, 0}, {second, "defg", 4}};
    double keys[7];
    char values[8] = "";
    assert_int_equal(
        shoal_merge(runs, 3, SHOAL_F64, keys, values, 1, SHOAL_OPTIONS(.flags = SHOAL_DESCENDING)),
        SHOAL_OK);
    assert_memory_equal(keys, expected, sizeof keys);
    assert_string_equal(values, "adebfcg");
}

static void bad_arguments_change_nothing(void **state)
{
    (void)state;
    const shoal_type u8 = SHOAL_U8;
    char keys[] = "......", values[] = "......", scratch[8];
    shoal_sorted_run runs[] = {{"ab", "12", 2}, {"cd", NULL, 2}, {keys + 4, "56", 2}};
    const shoal_sorted_run endless[] = {{"a", NULL, SIZE_MAX}, {"b", NULL, 2}};
    assert_refused(shoal_merge(NULL, 2, u8, keys, NULL, 0, NULL), "runs is NULL");
    assert_refused(shoal_merge(runs, 2, 0, keys, NULL, 0, NULL), "key type");
    assert_refused(shoal_merge(runs, 2, u8, NULL, NULL, 0, NULL), "keys is NULL");
    assert_refused(shoal_merge(runs, 1, u8, keys, NULL, 1, NULL), "values is NULL");
    assert_refused(shoal_merge(runs, 2, u8, keys, values, 1, NULL), "runs[1].values is NULL");
    assert_refused(shoal_merge(runs, 3, u8, keys, NULL, 0, NULL), "runs[2].keys and keys overlap");
    assert_refused(shoal_merge(runs, 1, u8, keys, keys + 1, 1, NULL), "overlap");
    assert_refused(shoal_merge(runs, 2, u8, runs, NULL, 0, NULL), "overlap");
    assert_refused(shoal_merge(runs, 1, u8, keys, values, SIZE_MAX, NULL), "any memory");
    assert_refused(shoal_merge(endless, 2, u8, keys, NULL, 0, NULL), "any memory");
    assert_refused(shoal_merge(runs, 3, u8, values, NULL, 0,
                               SHOAL_OPTIONS(.scratch = scratch, .scratch_size = sizeof scratch)),
                   "scratch_size is 8");
    assert_string_equal(keys, "......");
    assert_string_equal(values, "......");
    assert_int_equal(shoal_merge(NULL, 0, u8, NULL, NULL, 8, NULL), SHOAL_OK);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_small_size),
        cmocka_unit_test(two_runs_of_several_blocks),
        cmocka_unit_test(a_short_run_among_a_long_one),
        cmocka_unit_test(any_number_of_runs_on_threads),
        cmocka_unit_test(keys_out_of_order_are_not_lost),
        cmocka_unit_test(large_arrays),
        cmocka_unit_test(ties_come_out_in_the_order_of_their_runs),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
