/* A network that sorts every input of zeros and ones sorts everything. */
#include "sort/keys.h"
#include "support/trial.h"

enum { ROWS = 16, MOST_LANES = 16 };

/* Each bit of `pattern` fills a row of `lanes` keys. */
static void check_pattern(shoal_type type, unsigned pattern, size_t rows, size_t lanes)
{
    const size_t size = shoal_type_size(type);
    const size_t n = rows * lanes;
    uint64_t keys[ROWS * MOST_LANES];
    for (size_t i = 0; i < n; i++)
        store_key(keys, i, size, pattern >> i / lanes & 1);
    assert_int_equal(shoal_sort(keys, n, type, NULL), SHOAL_OK);
    const size_t zeros = n - lanes * (size_t)__builtin_popcount(pattern);
    for (size_t i = 0; i < n; i++)
        if (load_key(keys, i, size) != (i >= zeros))
            fail_msg("pattern %#x, %zu rows of %zu %s", pattern, rows, lanes,
                     shoal_type_name(type));
}

static void every_input_up_to_sixteen_keys(void **state)
{
    (void)state;
    for (size_t n = 1; n <= ROWS; n++)
        for (unsigned pattern = 0; pattern < 1U << n; pattern++) {
            check_pattern(SHOAL_U32, pattern, n, 1);
            check_pattern(SHOAL_U64, pattern, n, 1);
        }
}

static void every_column_of_sixteen_rows(void **state)
{
    (void)state;
    /* Instrumented builds run the same comparisons, so a sample does for them. */
    const unsigned step = INSTRUMENTED ? 61 : 1;
    for (size_t lanes = 2; lanes <= MOST_LANES; lanes *= 2)
        for (unsigned pattern = 0; pattern < 1U << ROWS; pattern += step) {
            check_pattern(SHOAL_U32, pattern, ROWS, lanes);
            check_pattern(SHOAL_U64, pattern, ROWS, lanes / 2);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_input_up_to_sixteen_keys),
        cmocka_unit_test(every_column_of_sixteen_rows),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
