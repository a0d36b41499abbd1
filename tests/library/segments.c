/* Rows and segments against the reference, applied to each in turn. */
#include <stdlib.h>
#include <string.h>

#include "sort/keys.h"
#include "sort/segments/segments.h"
#include "support/refused.h"
#include "support/trial.h"
#include "workload/reference.h"

enum { UNTOUCHED = 0x5A };

typedef enum layout { ROWS, RAGGED, FEW_HUGE, LAYOUT_COUNT } layout;

/* Fills in the offsets, for up to test->n keys. Rows cover all the keys, so they lower that. */
static void draw_segments(trial *test, layout kind, size_t *offsets, shoal_segments *work)
{
    size_t usual = 1 + random_size(1 + (test->n >> random_size(12)));
    offsets[0] = kind == ROWS ? 0 : random_size(test->n / 4 + 1);
    while (work->count < test->n) {
        size_t length = kind == ROWS ? usual : random_size(kind == RAGGED ? 2 * usual : 6);
        if (kind == FEW_HUGE && random_size(60) == 0)
            length = random_size(test->n / 2 + 1);
        if (offsets[work->count] + length > test->n)
            break;
        offsets[work->count + 1] = offsets[work->count] + length;
        work->count++;
        work->longest = max_size(work->longest, length);
    }
    work->total_keys = offsets[work->count] - offsets[0];
    if (kind == ROWS)
        test->n = work->total_keys;
    if (work->operation == ARGSORT_FIRST_OF_EACH) {
        size_t most =
            min_size(kind == ROWS ? work->longest : test->n, 4 * test->n / (work->count + 1));
        work->k = random_size(most + 1);
    }
}

static void apply_reference(const trial *test, const shoal_segments *work, const size_t *offsets,
                            char *expected)
{
    size_t key_bytes = shoal_type_size(test->type);
    size_t *order = malloc((work->longest + 1) * sizeof *order);
    assert_non_null(order);
    for (size_t i = 0; i < work->count; i++) {
        size_t n = offsets[i + 1] - offsets[i];
        const char *keys = (const char *)work->keys + offsets[i] * key_bytes;
        assert_true(workload_reference_argsort(keys, n, test->type, test->flags, order));
        for (size_t j = 0; j < work->k; j++)
            store_key(expected, i * work->k + j, work->index_bytes, j < n ? order[j] : SIZE_MAX);
        for (size_t j = 0; j < n && work->operation == ARGSORT_EACH; j++)
            store_key(expected, offsets[i] + j, work->index_bytes, order[j]);
        for (size_t j = 0; j < n && work->operation == SORT_EACH; j++)
            store_key(expected, offsets[i] + j, key_bytes, load_key(keys, order[j], key_bytes));
    }
    free(order);
}

static shoal_status call_public(const trial *test, const shoal_segments *w, shoal_type index_type)
{
    const shoal_options *options = SHOAL_OPTIONS(.flags = test->flags, .threads = test->threads);
    shoal_type type = test->type;
    if (w->operation == SORT_EACH)
        return w->offsets
                   ? shoal_sort_segments(w->output, test->n, type, w->offsets, w->count, options)
                   : shoal_sort_rows(w->output, w->count, w->longest, type, options);
    if (w->operation == ARGSORT_EACH)
        return w->offsets ? shoal_argsort_segments(w->keys, test->n, type, w->offsets, w->count,
                                                   w->output, index_type, options)
                          : shoal_argsort_rows(w->keys, w->count, w->longest, type, w->output,
                                               index_type, options);
    return w->offsets ? shoal_argsort_first_segments(w->keys, test->n, type, w->offsets, w->count,
                                                     w->k, w->output, index_type, options)
                      : shoal_argsort_first_rows(w->keys, w->count, w->longest, type, w->k,
                                                 w->output, index_type, options);
}

static void call_with_limits(const trial *test, const shoal_segments *work)
{
    static shoal_need *const needs[] = {shoal_sort_segments_need, shoal_argsort_segments_need,
                                        shoal_argsort_first_segments_need};
    shoal_sort_job job = trial_job(test);
    size_t bytes = shoal_known_segments_need(work, &job);
    shoal_shape shape = {test->n, work->index_bytes, work->k};
    assert_true(bytes <= needs[work->operation](shape, &job));
    if (work->operation == SORT_EACH && random_size(4) == 0)
        bytes = random_size(bytes + 1);
    guarded scratch = guarded_create(NULL, bytes, AT_END);
    shoal_cpu_segments(work, &job, as_arena(scratch));
    guarded_destroy(scratch);
}

static void check_segments(trial test, shoal_segment_operation operation, layout kind)
{
    shoal_type index_type = (shoal_type)(SHOAL_U32 + random_size(4));
    shoal_segments work = {.operation = operation, .index_bytes = shoal_type_size(index_type)};
    size_t *offsets = malloc((test.n + 1) * sizeof *offsets);
    assert_non_null(offsets);
    draw_segments(&test, kind, offsets, &work);
    size_t key_bytes = shoal_type_size(test.type);
    size_t item_bytes = operation == SORT_EACH ? key_bytes : work.index_bytes;
    size_t items = operation == ARGSORT_FIRST_OF_EACH ? work.count * work.k : test.n;
    void *input = trial_input(&test);
    char *expected = malloc(items * item_bytes + 1);
    assert_non_null(expected);
    memset(expected, UNTOUCHED, items * item_bytes);
    if (operation == SORT_EACH)
        memcpy(expected, input, items * item_bytes);

    guarded keys = guarded_create(input, test.n * key_bytes, test.where);
    guarded output = guarded_create(expected, items * item_bytes, test.where);
    guarded bounds = guarded_create(offsets, (work.count + 1) * sizeof *offsets, test.where);
    work.keys = keys.data;
    work.output = output.data;
    work.offsets = kind == ROWS ? NULL : bounds.data;
    apply_reference(&test, &work, offsets, expected);
    if (test.limits)
        call_with_limits(&test, &work);
    else
        assert_int_equal(call_public(&test, &work, index_type), SHOAL_OK);
    expect_same(&test, "the segments' result", output.data, expected, items, item_bytes);
    expect_same(&test, "the segments' input", keys.data, input, test.n, key_bytes);
    guarded_destroy(bounds);
    guarded_destroy(output);
    guarded_destroy(keys);
    free(expected);
    free(input);
    free(offsets);
}

static void check_every_kind(shoal_type type, size_t least, size_t most,
                             const shoal_sort_limits *limits)
{
    for (shoal_segment_operation each = SORT_EACH; each <= ARGSORT_FIRST_OF_EACH; each++)
        for (layout kind = ROWS; kind < LAYOUT_COUNT; kind++) {
            trial test = random_trial(type, least + random_size(most - least + 1));
            test.limits = limits;
            check_segments(test, each, kind);
        }
}

static void small_arrays(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (size_t n = 0; n <= 600; n += 1 + n / 2)
            check_every_kind(type, n, n + n / 2, NULL);
}

static void threads_with_low_limits(void **state)
{
    (void)state;
    FOR_EACH_TYPE (type)
        for (unsigned round = 0; round < 4; round++)
            check_every_kind(type, 0, 5000, &low_limits);
}

static void large_arrays(void **state)
{
    (void)state;
    check_every_kind(SHOAL_F32, 100000, 200000, NULL);
}

static void offsets_need_not_start_at_zero(void **state)
{
    (void)state;
    static const size_t offsets[] = {600, 800, 1000};
    int32_t keys[1000];
    for (int32_t i = 0; i < 1000; i++)
        keys[i] = -i;
    assert_int_equal(shoal_sort_segments(keys, 1000, SHOAL_I32, offsets, 2, NULL), SHOAL_OK);
    for (int32_t i = 0; i < 1000; i++)
        assert_true(keys[i] == (i < 600 ? -i : i < 800 ? i - 1399 : i - 1799));
}

static void ties_and_short_segments_in_top_k(void **state)
{
    (void)state;
    static const uint8_t keys[] = {8, 3, 8, 6, 8, 1, 2};
    static const size_t offsets[] = {0, 5, 5, 7};
    static const int64_t expected[] = {0, 2, 4, -1, -1, -1, 1, 0, -1};
    int64_t indices[9];
    assert_int_equal(shoal_argsort_first_segments(keys, 7, SHOAL_U8, offsets, 3, 3, indices,
                                                  SHOAL_I64,
                                                  SHOAL_OPTIONS(.flags = SHOAL_DESCENDING)),
                     SHOAL_OK);
    assert_memory_equal(indices, expected, sizeof expected);
}

static void empty_arrays_may_be_null(void **state)
{
    (void)state;
    static const size_t zeros[] = {0, 0, 0};
    assert_int_equal(shoal_sort_rows(NULL, SIZE_MAX, 0, SHOAL_F32, NULL), SHOAL_OK);
    assert_int_equal(shoal_argsort_rows(NULL, 0, 9, SHOAL_F32, NULL, SHOAL_U32, NULL), SHOAL_OK);
    assert_int_equal(shoal_sort_segments(NULL, 0, SHOAL_U8, NULL, 0, NULL), SHOAL_OK);
    assert_int_equal(
        shoal_argsort_first_segments(NULL, 0, SHOAL_U8, zeros, 2, 0, NULL, SHOAL_U32, NULL),
        SHOAL_OK);
}

static void bad_arguments_change_nothing(void **state)
{
    (void)state;
    static const size_t good[] = {0, 2, 4}, falling[] = {0, 3, 2}, beyond[] = {0, 2, 5};
    const shoal_type u64 = SHOAL_U64;
    size_t keys[] = {4, 3, 2, 1}, indices[] = {9, 9, 9, 9}, own[] = {0, 2, 3};
    assert_refused(shoal_sort_segments(keys, 4, u64, falling, 2, NULL), "offsets[2] is 2");
    assert_refused(shoal_sort_segments(keys, 4, u64, beyond, 2, NULL), "only 4 keys");
    assert_refused(shoal_sort_segments(keys, 4, u64, NULL, 2, NULL), "offsets is NULL");
    assert_refused(shoal_sort_segments(keys, 4, u64, good, SIZE_MAX, NULL), "any memory");
    assert_refused(shoal_sort_segments(own, 3, u64, own, 2, NULL), "overlap");
    assert_refused(shoal_sort_rows(NULL, 2, 2, u64, NULL), "keys is NULL");
    assert_refused(shoal_sort_rows(keys, 2, 2, SHOAL_CHARS, NULL), "key type");
    assert_refused(shoal_sort_rows(keys, SIZE_MAX / 2 + 2, 2, u64, NULL), "any memory");
    assert_refused(shoal_argsort_rows(keys, 2, 2, u64, keys, u64, NULL), "overlap");
    assert_refused(shoal_argsort_rows(keys, 2, 2, u64, indices, SHOAL_U16, NULL), "index type");
    assert_refused(shoal_argsort_rows(keys, 1, (size_t)1 << 32, u64, indices, SHOAL_I32, NULL),
                   "can't reach");
    assert_refused(shoal_argsort_first_rows(keys, 2, 2, u64, 3, indices, u64, NULL), "k is 3");
    assert_refused(shoal_argsort_first_segments(keys, 4, u64, good, 2, 5, indices, u64, NULL),
                   "k is 5");
    assert_refused(shoal_argsort_segments(keys, 4, u64, falling, 2, indices, u64, NULL), "less");
    assert_memory_equal(keys, ((size_t[]){4, 3, 2, 1}), sizeof keys);
    assert_memory_equal(indices, ((size_t[]){9, 9, 9, 9}), sizeof indices);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_arrays),
        cmocka_unit_test(threads_with_low_limits),
        cmocka_unit_test(large_arrays),
        cmocka_unit_test(offsets_need_not_start_at_zero),
        cmocka_unit_test(ties_and_short_segments_in_top_k),
        cmocka_unit_test(empty_arrays_may_be_null),
        cmocka_unit_test(bad_arguments_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
