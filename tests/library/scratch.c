/* Every operation in scratch of the size that shoal_scratch_size names. */
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "support/trial.h"

enum { MOST_KEYS = 140000, ITEM_BYTES = 12, SEGMENTS = 4, RUNS = 3 };

static atomic_size_t arenas, mallocs;

shoal_arena __real_shoal_arena_allocate(size_t bytes);
shoal_arena __wrap_shoal_arena_allocate(size_t bytes);
void *__real_malloc(size_t bytes);
void *__wrap_malloc(size_t bytes);

shoal_arena __wrap_shoal_arena_allocate(size_t bytes)
{
    arenas++;
    return __real_shoal_arena_allocate(bytes);
}

void *__wrap_malloc(size_t bytes)
{
    mallocs++;
    return __real_malloc(bytes);
}

/* Everything that an operation may write. */
typedef struct arrays {
    uint64_t keys[MOST_KEYS];
    uint64_t results[MOST_KEYS * SEGMENTS];
    char items[MOST_KEYS * ITEM_BYTES];
} arrays;

static arrays with_scratch, without;

static int compare_items(const void *left, const void *right, void *context)
{
    (void)context;
    return memcmp(left, right, 2);
}

static shoal_status merge_thirds(arrays *data, size_t n, shoal_type type,
                                 const shoal_options *options)
{
    shoal_sorted_run runs[RUNS];
    for (size_t i = 0; i < RUNS; i++)
        runs[i] = (shoal_sorted_run){data->keys, data->items, n / RUNS};
    assert_int_equal(shoal_sort(data->keys, n / RUNS, type, options), SHOAL_OK);
    return shoal_merge(runs, RUNS, type, data->results, data->results + MOST_KEYS, ITEM_BYTES,
                       options);
}

static shoal_status perform(shoal_operation operation, arrays *data, size_t n, shoal_type type,
                            size_t k, const shoal_options *options)
{
    void *keys = data->keys, *results = data->results;
    const size_t offsets[SEGMENTS + 1] = {0, n / 50, n / 20, n / 20, n};
    const size_t ranks[RUNS] = {n / 2, 0, n - 1};
    const shoal_field fields[] = {{0, SHOAL_U8, 0, 0}, {4, type, 0, 0}};
    const shoal_column columns[] = {{data->items, SHOAL_CHARS, 0, 2, 0}, {keys, type, 0, 0, 0}};
    switch (operation) {
    case SHOAL_OPERATION_SORT: return shoal_sort(keys, n, type, options);
    case SHOAL_OPERATION_SORT_PAIRS:
        return shoal_sort_pairs(keys, n, type, data->items, ITEM_BYTES, options);
    case SHOAL_OPERATION_ARGSORT: return shoal_argsort(keys, n, type, results, SHOAL_U32, options);
    case SHOAL_OPERATION_ARGSORT_FIRST:
        return shoal_argsort_first(keys, n, type, k, results, SHOAL_U32, options);
    case SHOAL_OPERATION_SELECT: return shoal_select(keys, n, type, ranks, RUNS, results, options);
    case SHOAL_OPERATION_SORT_RECORDS:
        return shoal_sort_records(data->items, n, ITEM_BYTES, fields, 2, options);
    case SHOAL_OPERATION_ARGSORT_COLUMNS:
        return shoal_argsort_columns(columns, 2, n, results, SHOAL_U32, options);
    case SHOAL_OPERATION_SORT_WITH:
        return shoal_sort_with(data->items, n, ITEM_BYTES, compare_items, NULL, options);
    case SHOAL_OPERATION_SEARCH:
        return shoal_search(keys, 1, type, keys, n, SHOAL_AFTER_EQUAL, results, SHOAL_U32, options);
    case SHOAL_OPERATION_MERGE: return merge_thirds(data, n, type, options);
    case SHOAL_OPERATION_SORT_SEGMENTS:
        return shoal_sort_segments(keys, n, type, offsets, SEGMENTS, options);
    case SHOAL_OPERATION_ARGSORT_SEGMENTS:
        return shoal_argsort_segments(keys, n, type, offsets, SEGMENTS, results, SHOAL_U32,
                                      options);
    default:
        return shoal_argsort_first_segments(keys, n, type, offsets, SEGMENTS, k, results, SHOAL_U32,
                                            options);
    }
}

static size_t size_for(shoal_operation operation, size_t n, shoal_type type, size_t k,
                       const shoal_options *options)
{
    bool has_items =
        operation == SHOAL_OPERATION_SORT_PAIRS || operation == SHOAL_OPERATION_MERGE ||
        operation == SHOAL_OPERATION_SORT_RECORDS || operation == SHOAL_OPERATION_SORT_WITH;
    bool counts_runs = operation == SHOAL_OPERATION_MERGE || operation == SHOAL_OPERATION_SELECT;
    size_t size = SIZE_MAX;
    assert_int_equal(shoal_scratch_size(operation, n, type,
                                        has_items ? ITEM_BYTES : sizeof(uint32_t),
                                        counts_runs ? RUNS : k, options, &size),
                     SHOAL_OK);
    return size;
}

static void fill(arrays *data, const trial *test)
{
    make_input(data->keys, test->n, test->type, test->distribution, test->awkwardness, test->seed);
    workload_generate(data->items, test->n * ITEM_BYTES, SHOAL_U8, WORKLOAD_UNIFORM, test->seed);
    memset(data->results, 0, test->n * SEGMENTS * sizeof *data->results);
}

/* The scratch is sized for `most` keys, and used on fewer if the trial has fewer. */
static void check_operation(shoal_operation operation, trial test, size_t most)
{
    shoal_options options = *SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads);
    size_t k = random_size(test.n >> random_size(8) | 1);
    fill(&without, &test);
    fill(&with_scratch, &test);
    assert_int_equal(perform(operation, &without, test.n, test.type, k, &options), SHOAL_OK);

    guarded scratch =
        guarded_create(NULL, size_for(operation, most, test.type, k, &options), test.where);
    options.scratch = scratch.data;
    options.scratch_size = scratch.bytes;
    arenas = mallocs = 0;
    if (perform(operation, &with_scratch, test.n, test.type, k, &options) != SHOAL_OK)
        fail_msg("%s (n=%zu of %zu)", shoal_last_error(), test.n, most);
    assert_int_equal(arenas, 0);
    assert_true(mallocs == 0 || test.threads != 1);
    expect_same(&test, "a key", with_scratch.keys, without.keys, test.n, sizeof(uint64_t));
    expect_same(&test, "an item", with_scratch.items, without.items, test.n, ITEM_BYTES);
    expect_same(&test, "a result", with_scratch.results, without.results, test.n * SEGMENTS,
                sizeof(uint64_t));
    guarded_destroy(scratch);
}

#define FOR_EACH_OPERATION(operation)                                                              \
    for (shoal_operation operation = SHOAL_OPERATION_SORT;                                         \
         (operation) <= SHOAL_OPERATION_ARGSORT_FIRST_SEGMENTS; (operation)++)

static void the_named_size_is_enough_and_nothing_is_allocated(void **state)
{
    (void)state;
    FOR_EACH_OPERATION (operation) {
        FOR_EACH_TYPE (type) {
            size_t n = 1 + random_size((size_t)16 << random_size(10));
            check_operation(operation, random_trial(type, n), n);
            check_operation(operation, random_trial(type, 1 + random_size(n)), n);
        }
        shoal_type type = (shoal_type)(SHOAL_U8 + random_size(SHOAL_F64));
        check_operation(operation, random_trial(type, MOST_KEYS), MOST_KEYS);
    }
}

static void more_keys_never_need_less(void **state)
{
    (void)state;
    FOR_EACH_OPERATION (operation)
        FOR_EACH_TYPE (type)
            for (uint32_t threads = 1; threads <= 64; threads *= 8)
                for (size_t n = 100, before = 0; n < (size_t)1 << 36; n += n / 8) {
                    size_t size =
                        size_for(operation, n, type, 100, SHOAL_OPTIONS(.threads = threads));
                    if (size < before)
                        fail_msg("operation %d on %zu %s keys, %u threads", operation, n,
                                 shoal_type_name(type), threads);
                    before = size;
                }
}

static void too_little_is_refused_except_by_the_plain_sort(void **state)
{
    (void)state;
    char little[100];
    const shoal_options *options = SHOAL_OPTIONS(.scratch = little, .scratch_size = sizeof little);
    const trial test = {.n = 5000, .type = SHOAL_F32};
    fill(&without, &test);
    fill(&with_scratch, &test);
    assert_int_equal(
        perform(SHOAL_OPERATION_SORT_PAIRS, &with_scratch, test.n, test.type, 0, options),
        SHOAL_ERROR_ARGUMENT);
    assert_non_null(strstr(shoal_last_error(), "scratch_size is 100"));
    assert_memory_equal(with_scratch.keys, without.keys, test.n * sizeof(float));

    assert_int_equal(shoal_sort(without.keys, test.n, test.type, NULL), SHOAL_OK);
    assert_int_equal(shoal_sort(with_scratch.keys, test.n, test.type, options), SHOAL_OK);
    assert_memory_equal(with_scratch.keys, without.keys, test.n * sizeof(float));
}

static void bad_questions(void **state)
{
    (void)state;
    size_t size = 7;
    const shoal_status statuses[] = {
        shoal_scratch_size(0, 1, SHOAL_U8, 0, 0, NULL, &size),
        shoal_scratch_size(99, 1, SHOAL_U8, 0, 0, NULL, &size),
        shoal_scratch_size(SHOAL_OPERATION_SORT, 1, SHOAL_STRING, 0, 0, NULL, &size),
        shoal_scratch_size(SHOAL_OPERATION_SORT, 1, SHOAL_U8, 0, 0, NULL, NULL),
        shoal_scratch_size(SHOAL_OPERATION_SORT, SIZE_MAX, SHOAL_U8, 0, 0, NULL, &size),
        shoal_scratch_size(SHOAL_OPERATION_ARGSORT, 1, SHOAL_U8, 2, 0, NULL, &size),
        shoal_scratch_size(SHOAL_OPERATION_SORT_WITH, 9, 0, SIZE_MAX / 2, 0, NULL, &size),
        shoal_scratch_size(SHOAL_OPERATION_MERGE, 9, SHOAL_U8, 0, SIZE_MAX, NULL, &size),
    };
    for (size_t i = 0; i < COUNT_OF(statuses); i++)
        assert_int_equal(statuses[i], SHOAL_ERROR_ARGUMENT);
    assert_int_equal(size, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_named_size_is_enough_and_nothing_is_allocated),
        cmocka_unit_test(more_keys_never_need_less),
        cmocka_unit_test(too_little_is_refused_except_by_the_plain_sort),
        cmocka_unit_test(bad_questions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
