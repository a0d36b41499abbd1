/* Bad arguments get a status and a sentence, and change nothing. */
#include <pthread.h>
#include <string.h>

#include <shoal/shoal.h>

#include "support/testing.h"

static const int32_t unsorted[] = {2, 3, 1};
static const int32_t ascending[] = {1, 2, 3};
static const int32_t descending[] = {3, 2, 1};
static int32_t keys[3];

static int reset_keys(void **state)
{
    (void)state;
    memcpy(keys, unsorted, sizeof keys);
    return 0;
}

static void expect_failure(shoal_status status, shoal_status expected, const char *cause)
{
    assert_int_equal(status, expected);
    if (!strstr(shoal_last_error(), cause))
        fail_msg("\"%s\" doesn't mention \"%s\"", shoal_last_error(), cause);
    assert_memory_equal(keys, unsorted, sizeof keys);
}

static void expect_refusal(shoal_status status, const char *cause)
{
    expect_failure(status, SHOAL_ERROR_ARGUMENT, cause);
}

static shoal_status sort_with(const void *options)
{
    reset_keys(NULL);
    return shoal_sort(keys, 3, SHOAL_I32, options);
}

static void bad_keys(void **state)
{
    (void)state;
    expect_refusal(shoal_sort(NULL, 3, SHOAL_I32, NULL), "shoal_sort: keys is NULL");
    expect_refusal(shoal_sort(keys, 3, 0, NULL), "type 0");
    expect_refusal(shoal_sort(keys, 3, SHOAL_F64 + 1, NULL), "type 13");
    expect_refusal(shoal_sort(keys, (size_t)-1, SHOAL_U8, NULL), "more than any memory");
    expect_refusal(shoal_sort(keys, SIZE_MAX / 4 + 2, SHOAL_I32, NULL), "more than any memory");
    expect_refusal(shoal_is_sorted(keys, 3, SHOAL_I32, NULL, NULL), "result is NULL");
    expect_refusal(shoal_sorted_until(keys, 3, SHOAL_I32, NULL, NULL), "result is NULL");
}

static void empty_arrays_may_be_null(void **state)
{
    (void)state;
    bool sorted = false;
    assert_int_equal(shoal_sort(NULL, 0, SHOAL_F64, NULL), SHOAL_OK);
    assert_int_equal(shoal_argsort(NULL, 0, SHOAL_F64, NULL, SHOAL_U32, NULL), SHOAL_OK);
    assert_int_equal(shoal_is_sorted(NULL, 0, SHOAL_F64, &sorted, NULL), SHOAL_OK);
    assert_true(sorted);
}

static void bad_indices(void **state)
{
    (void)state;
    uint32_t indices[3];
    expect_refusal(shoal_argsort(keys, 3, SHOAL_I32, NULL, SHOAL_U32, NULL), "indices is NULL");
    expect_refusal(shoal_argsort(keys, 3, SHOAL_I32, indices, SHOAL_U16, NULL), "index type");
    expect_refusal(shoal_argsort(keys, 3, SHOAL_I32, indices, SHOAL_F32, NULL), "index type");
    expect_refusal(shoal_argsort(keys, ((size_t)1 << 31) + 1, SHOAL_U8, indices, SHOAL_I32, NULL),
                   "position 2147483648");
    expect_refusal(shoal_argsort(keys, ((size_t)1 << 32) + 1, SHOAL_U8, indices, SHOAL_U32, NULL),
                   "position 4294967296");
    expect_refusal(shoal_argsort(keys, 3, SHOAL_I32, keys, SHOAL_U32, NULL), "overlap");
    expect_refusal(shoal_argsort(keys, 2, SHOAL_I32, keys + 1, SHOAL_U32, NULL), "overlap");
    expect_refusal(shoal_argsort(keys + 1, 2, SHOAL_I32, keys, SHOAL_U32, NULL), "overlap");
    assert_int_equal(shoal_argsort(keys, 1, SHOAL_I32, keys + 1, SHOAL_U32, NULL), SHOAL_OK);
}

static void bad_picks(void **state)
{
    (void)state;
    uint32_t picked[4] = {7, 7, 7, 7};
    const size_t ranks[] = {0, 3};
    expect_refusal(shoal_argsort_first(keys, 3, SHOAL_I32, 4, picked, SHOAL_U32, NULL), "k is 4");
    expect_refusal(shoal_argsort_first(keys, 3, SHOAL_I32, 1, keys + 2, SHOAL_U32, NULL),
                   "overlap");
    expect_refusal(shoal_select(keys, 3, SHOAL_I32, ranks, 2, picked, NULL), "ranks[1] is 3");
    expect_refusal(shoal_select(NULL, 0, SHOAL_I32, ranks, 1, picked, NULL), "there are 0 keys");
    expect_refusal(shoal_select(keys, 3, SHOAL_I32, NULL, 1, picked, NULL), "ranks is NULL");
    expect_refusal(shoal_select(keys, 3, SHOAL_I32, ranks, 1, keys + 1, NULL), "overlap");
    assert_int_equal(picked[0], 7);
    assert_int_equal(shoal_select(keys, 3, SHOAL_I32, NULL, 0, NULL, NULL), SHOAL_OK);
    assert_int_equal(shoal_argsort_first(keys, 3, SHOAL_I32, 0, NULL, SHOAL_U32, NULL), SHOAL_OK);
}

static void bad_option_values(void **state)
{
    (void)state;
    expect_refusal(sort_with(SHOAL_OPTIONS(.flags = 0x81)), "0x80");
    expect_refusal(sort_with(SHOAL_OPTIONS(.threads = UINT32_MAX)), "threads");
    expect_refusal(sort_with(SHOAL_OPTIONS(.algorithm = 3)), "algorithm");
}

static void options_of_other_sizes(void **state)
{
    (void)state;
    struct {
        shoal_options known;
        uint64_t later;
    } longer = {{.struct_size = sizeof longer, .flags = SHOAL_DESCENDING}, 0};
    assert_int_equal(sort_with(&longer), SHOAL_OK);
    assert_memory_equal(keys, descending, sizeof keys);
    longer.later = 1;
    expect_refusal(sort_with(&longer), "lacks");

    shoal_options shorter = {.struct_size = 8, .flags = SHOAL_DESCENDING, .algorithm = 99};
    assert_int_equal(sort_with(&shorter), SHOAL_OK);
    assert_memory_equal(keys, descending, sizeof keys);
    shorter.struct_size = 4;
    assert_int_equal(sort_with(&shorter), SHOAL_OK);
    assert_memory_equal(keys, ascending, sizeof keys);

    assert_int_equal(sort_with(&(shoal_options){.flags = SHOAL_DESCENDING}), SHOAL_OK);
    assert_memory_equal(keys, descending, sizeof keys);
    expect_refusal(sort_with(&(shoal_options){.struct_size = 7}), "struct_size");
    expect_refusal(sort_with(&(shoal_options){.struct_size = 20}), "struct_size");
    expect_refusal(sort_with(&(shoal_options){.struct_size = 0xDEADBEE0}), "struct_size");
}

static void *fail_on_own_thread(void *was_empty)
{
    *(bool *)was_empty = shoal_last_error()[0] == '\0';
    (void)shoal_sort(keys, 3, 99, NULL);
    return NULL;
}

static void each_thread_has_its_own_message(void **state)
{
    (void)state;
    shoal_status status = shoal_sort(NULL, 3, SHOAL_I32, NULL);
    pthread_t thread;
    bool was_empty = false;
    assert_int_equal(pthread_create(&thread, NULL, fail_on_own_thread, &was_empty), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(was_empty);
    expect_refusal(status, "keys is NULL");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(bad_keys, reset_keys),
        cmocka_unit_test(empty_arrays_may_be_null),
        cmocka_unit_test_setup(bad_indices, reset_keys),
        cmocka_unit_test_setup(bad_picks, reset_keys),
        cmocka_unit_test(bad_option_values),
        cmocka_unit_test(options_of_other_sizes),
        cmocka_unit_test_setup(each_thread_has_its_own_message, reset_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
