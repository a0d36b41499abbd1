/* More keys than 32 bits can count. This takes 17 GiB, so it runs only with SHOAL_TEST_HUGE=1. */
#include <stdio.h>
#include <stdlib.h>

#include "sort/keys.h"
#include "support/trial.h"

/* The same for any order of the keys. */
static uint64_t fingerprint(const void *keys, size_t n, size_t size)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t key = load_key(keys, i, size);
        sum += random_below(&key, 0);
    }
    return sum;
}

static void check_huge(shoal_type type, bool one_heavy_key, shoal_algorithm algorithm)
{
    const size_t n = ((size_t)1 << 32) + 7;
    size_t size = shoal_type_size(type);
    void *keys = malloc(n * size);
    assert_non_null(keys);
    uint64_t random = 1;
    for (size_t i = 0; i < n; i++)
        store_key(keys, i, size, one_heavy_key && i > 3 ? 1 : random_below(&random, 0));
    uint64_t before = fingerprint(keys, n, size);
    assert_int_equal(shoal_sort(keys, n, type, SHOAL_OPTIONS(.algorithm = algorithm)), SHOAL_OK);
    assert_int_equal(fingerprint(keys, n, size), before);
    size_t descents = 0;
    for (size_t i = 1; i < n; i++)
        descents += load_key(keys, i - 1, size) > load_key(keys, i, size);
    assert_int_equal(descents, 0);
    free(keys);
}

static void narrow_counts_have_64_bits(void **state)
{
    (void)state;
    check_huge(SHOAL_U8, true, SHOAL_ALGORITHM_AUTO);
    check_huge(SHOAL_U8, true, SHOAL_ALGORITHM_RADIX);
}

static void wider_counts_and_positions_have_64_bits(void **state)
{
    (void)state;
    check_huge(SHOAL_U16, true, SHOAL_ALGORITHM_AUTO);
    check_huge(SHOAL_U32, false, SHOAL_ALGORITHM_AUTO);
}

int main(int argc, char **argv)
{
    if (!getenv("SHOAL_TEST_HUGE")) {
        puts("SKIPPED: this needs 17 GiB of memory; set SHOAL_TEST_HUGE=1 to run it");
        return EXIT_SKIPPED;
    }
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    const struct CMUnitTest tests[] = {cmocka_unit_test(narrow_counts_have_64_bits),
                                       cmocka_unit_test(wider_counts_and_positions_have_64_bits)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
