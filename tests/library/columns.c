/* shoal_argsort_columns against the reference. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "library/random_table.h"
#include "library/refusals.h"
#include "sort/keys.h"
#include "sort/records/records.h"
#include "sort/records/rows.h"
#include "sort/records/two_keys.h"

/* A field's keys, adjacent or with gaps, in memory that ends with the last of them. */
static guarded copy_column(const random_table *table, size_t index, shoal_column *column)
{
    shoal_field field = table->fields[index];
    size_t n = table->test.n;
    size_t size = table->key_bytes[index];
    size_t gap = random_size(2) * random_size(10);
    guarded copy = guarded_create(NULL, n ? n * (size + gap) - gap : 0, table->test.where);
    for (size_t row = 0; row < n; row++)
        memcpy((char *)copy.data + row * (size + gap),
               table->records + row * table->record_bytes + field.offset, size);
    *column = (shoal_column){copy.data, field.type, field.flags, field.size, gap ? size + gap : 0};
    return copy;
}

static void check_columns(trial test)
{
    random_table table = create_table(test);
    shoal_column columns[MOST_FIELDS];
    guarded copies[MOST_FIELDS];
    for (size_t i = 0; i < table.field_count; i++)
        copies[i] = copy_column(&table, i, &columns[i]);
    shoal_type index_type = (shoal_type)(SHOAL_U32 + random_size(4));
    size_t width = shoal_type_size(index_type);
    guarded result = guarded_create(NULL, test.n * width, test.where);
    if (test.limits) {
        shoal_sort_job job = trial_job(&test);
        shoal_row_keys keys = {.count = table.field_count, .flags = test.flags, .columns = columns};
        guarded scratch = trial_scratch(shoal_columns_need, (shoal_shape){test.n, width, 0}, &job);
        shoal_cpu_argsort_columns(&keys, test.n, result.data, width, &job, as_arena(scratch));
        guarded_destroy(scratch);
    } else {
        assert_int_equal(
            shoal_argsort_columns(columns, table.field_count, test.n, result.data, index_type,
                                  SHOAL_OPTIONS(.flags = test.flags, .threads = test.threads)),
            SHOAL_OK);
    }
    for (size_t i = 0; i < test.n; i++)
        store_key(table.order, i, width, table.order[i]);
    expect_same(&test, "an index", result.data, table.order, test.n, width);
    guarded_destroy(result);
    for (size_t i = 0; i < table.field_count; i++)
        guarded_destroy(copies[i]);
    destroy_table(table);
}

static void random_columns(void **state)
{
    (void)state;
    run_trials(check_columns);
}

/* Few values get codes, and more get buckets. Among them are zeros and NaNs of both signs. */
static void categories_in_the_first_column(void **state)
{
    (void)state;
    enum { ROWS = 300000 };
    static double first[ROWS];
    static uint32_t second[ROWS], indices[ROWS], expected[ROWS];
    const double unusual[] = {0.0, -0.0, NAN, -NAN};
    const size_t value_counts[] = {5, 1000, 16382, 16383, 100000};
    for (size_t turn = 0; turn < 5; turn++) {
        for (size_t row = 0; row < ROWS; row++) {
            size_t value = random_size(value_counts[turn] + 4);
            first[row] = value < 4 ? unusual[value] : (double)value * (value % 2 ? 0.1 : -0.1);
            second[row] = (uint32_t)random_size(50);
        }
        const shoal_column columns[] = {
            {.keys = first, .type = SHOAL_F64, .flags = turn % 2 ? SHOAL_DESCENDING : 0},
            {.keys = second, .type = SHOAL_U32}};
        assert_int_equal(shoal_argsort_columns(columns, 2, ROWS, indices, SHOAL_U32,
                                               SHOAL_OPTIONS(.threads = turn % 4 == 0 ? 3 : 1)),
                         SHOAL_OK);

        /* Two stable sorts, the less significant key first, give the same order. */
        static double gathered[ROWS];
        assert_int_equal(shoal_argsort(second, ROWS, SHOAL_U32, expected, SHOAL_U32, NULL),
                         SHOAL_OK);
        for (size_t row = 0; row < ROWS; row++)
            gathered[row] = first[expected[row]];
        assert_int_equal(shoal_sort_pairs(gathered, ROWS, SHOAL_F64, expected, sizeof *expected,
                                          SHOAL_OPTIONS(.flags = columns[0].flags)),
                         SHOAL_OK);
        assert_memory_equal(indices, expected, sizeof indices);
    }
}

enum { TRIPLES = 20000 };

static uint64_t triples[TRIPLES][3];

static int compare_triples(const void *left, const void *right)
{
    const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    for (size_t i = 0; i < 3; i++)
        if (triples[a][i] != triples[b][i])
            return triples[a][i] < triples[b][i] ? -1 : 1;
    return a < b ? -1 : 1;
}

/* Checks their order, and returns whether the first two keys were taken at once. */
static bool check_triples(void)
{
    static uint64_t order[TRIPLES], expected[TRIPLES];
    static uint8_t tied[TRIPLES];
    shoal_column columns[3];
    for (size_t i = 0; i < 3; i++)
        columns[i] = (shoal_column){&triples[0][i], SHOAL_U64, .stride = sizeof *triples};
    for (size_t row = 0; row < TRIPLES; row++)
        expected[row] = row;
    qsort(expected, TRIPLES, sizeof *expected, compare_triples);
    assert_int_equal(shoal_argsort_columns(columns, 3, TRIPLES, order, SHOAL_U64, NULL), SHOAL_OK);
    assert_memory_equal(order, expected, sizeof order);

    const shoal_sort_job job = word_job(&shoal_default_limits, 1);
    guarded scratch = trial_scratch(shoal_order_rows_need, (shoal_shape){.n = TRIPLES}, &job);
    const bool at_once =
        shoal_try_order_by_two_keys(&(shoal_row_keys){.count = 3, .columns = columns}, TRIPLES,
                                    order, tied, &job, as_arena(scratch));
    guarded_destroy(scratch);
    for (size_t i = 1; at_once && i < TRIPLES; i++)
        assert_int_equal(
            tied[i], memcmp(triples[order[i]], triples[order[i - 1]], 2 * sizeof **triples) == 0);
    return at_once;
}

static void keys_that_differ_below_their_tops(void **state)
{
    (void)state;
    for (size_t row = 0; row < TRIPLES; row++) {
        triples[row][0] = random_size(3000) * GOLDEN_RATIO + (random_size(20) == 0);
        triples[row][1] = random_size(10) * GOLDEN_RATIO + (random_size(20) == 0);
        triples[row][2] = random_size(3);
    }
    assert_true(check_triples());

    /* Taken singly, the keys' samples look harmless: the moves have to be counted. */
    for (size_t row = 0; row < TRIPLES; row += 25) {
        triples[row][0] = 7 * GOLDEN_RATIO;
        triples[row][1] = UINT64_MAX / 2 - row;
    }
    assert_false(check_triples());

    for (size_t row = 0; row < TRIPLES; row++)
        triples[row][0] = random_size(2) * GOLDEN_RATIO + random_size(1000);
    assert_false(check_triples());
}

enum { DEEP_ROWS = 1500, STEP = 9 };

typedef struct deep_sort {
    const shoal_column *columns;
    size_t count;
    shoal_status status;
    uint32_t indices[DEEP_ROWS];
} deep_sort;

static void *run_deep_sort(void *context)
{
    deep_sort *task = context;
    task->status = shoal_argsort_columns(task->columns, task->count, DEEP_ROWS, task->indices,
                                         SHOAL_U32, NULL);
    return NULL;
}

static void expect_reversal_on_a_small_stack(const shoal_column *columns, size_t count)
{
    deep_sort task = {.columns = columns, .count = count};
    pthread_attr_t small;
    pthread_t thread;
    assert_int_equal(pthread_attr_init(&small), 0);
    assert_int_equal(pthread_attr_setstacksize(&small, (INSTRUMENTED ? 2048 : 128) << 10), 0);
    assert_int_equal(pthread_create(&thread, &small, run_deep_sort, &task), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&small);
    assert_int_equal(task.status, SHOAL_OK);
    for (size_t i = 0; i < DEEP_ROWS; i++)
        assert_int_equal(task.indices[i], DEEP_ROWS - 1 - i);
}

/* Each string is a prefix of the one before, so each step of the sort settles one row. */
static void nested_prefixes(void **state)
{
    (void)state;
    static char text[DEEP_ROWS * STEP];
    static const char *strings[DEEP_ROWS];
    memset(text, 'a', sizeof text - 1);
    for (size_t i = 0; i < DEEP_ROWS; i++)
        strings[i] = text + i * STEP;
    expect_reversal_on_a_small_stack(&(shoal_column){.keys = strings, .type = SHOAL_STRING}, 1);
}

/* Column i is 1 in row i alone. */
static void a_column_for_each_row(void **state)
{
    (void)state;
    static uint64_t lone_one[2 * DEEP_ROWS] = {[DEEP_ROWS] = 1};
    static shoal_column columns[DEEP_ROWS];
    for (size_t i = 0; i < DEEP_ROWS; i++)
        columns[i] = (shoal_column){.keys = lone_one + DEEP_ROWS - i, .type = SHOAL_U64};
    expect_reversal_on_a_small_stack(columns, DEEP_ROWS);
}

static uint32_t data[] = {3, 2, 1, 7, 7, 7};

static shoal_status argsort_by(shoal_column column)
{
    return shoal_argsort_columns(&column, 1, 3, data + 3, SHOAL_U32, NULL);
}

static void bad_arguments(void **state)
{
    (void)state;
    watch_memory(data, sizeof data);
    expect_refused(argsort_by((shoal_column){data + 1, SHOAL_U32, 0, 0, 0}), "overlap");
    expect_refused(argsort_by((shoal_column){data, SHOAL_U8, 0, 0, 6}), "columns[0].keys and");
    expect_refused(argsort_by((shoal_column){data, SHOAL_U8, 0, 0, SIZE_MAX}), "any memory");
    expect_refused(argsort_by((shoal_column){NULL, SHOAL_U32, 0, 0, 0}), "columns[0].keys is NULL");
    expect_refused(argsort_by((shoal_column){data, SHOAL_BYTES, 0, 0, 0}), "columns[0].size");
    expect_refused(argsort_by((shoal_column){data, SHOAL_U32, 8, 0, 0}), "columns[0].flags");
    expect_refused(argsort_by((shoal_column){data, 0, 0, 0, 0}), "columns[0].type");
    const shoal_column good = {.keys = data, .type = SHOAL_U8};
    expect_refused(shoal_argsort_columns(&good, 0, 3, data + 3, SHOAL_U32, NULL), "column_count");
    expect_refused(shoal_argsort_columns(NULL, 1, 3, data + 3, SHOAL_U32, NULL), "columns is NULL");
    expect_refused(shoal_argsort_columns(&good, 1, 3, NULL, SHOAL_U32, NULL), "indices is NULL");
    expect_refused(shoal_argsort_columns(&good, 1, 3, data + 3, SHOAL_U16, NULL), "index type");
    expect_refused(shoal_argsort_columns(&good, 1, (1UL << 31) + 1, data + 3, SHOAL_I32, NULL),
                   "can't reach");
}

static void without_memory(void **state)
{
    (void)state;
    enum { N = 5000 };
    uint64_t *both = random_bytes(sizeof *both * 2 * N, 1);
    const shoal_column column = {.keys = both + N, .type = SHOAL_BYTES, .size = 8};
    watch_memory(both, sizeof *both * N);
    withhold_memory();
    expect_status_without_memory(shoal_argsort_columns(&column, 1, N, both, SHOAL_U64, NULL),
                                 SHOAL_ERROR_MEMORY);
    free(both);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_columns),
        cmocka_unit_test(categories_in_the_first_column),
        cmocka_unit_test(nested_prefixes),
        cmocka_unit_test(a_column_for_each_row),
        cmocka_unit_test(keys_that_differ_below_their_tops),
        cmocka_unit_test(bad_arguments),
        cmocka_unit_test(without_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
