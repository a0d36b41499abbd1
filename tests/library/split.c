#include <shoal/split.h>

#include "support/testing.h"

static void the_first_parts_take_the_remainder(void **state)
{
    (void)state;
    const size_t lengths[] = {3, 3, 2, 2};
    for (size_t part = 0; part < 4; part++)
        assert_int_equal(shoal_split(10, 4, part, 1).length, lengths[part]);
}

static void parts_cover_the_range_once_on_granules(void **state)
{
    (void)state;
    const size_t sizes[] = {0, 1, 7, 64, 65, 1000003, SIZE_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (size_t parts = 1; parts <= 130; parts++)
            for (size_t granule = 1; granule <= 256; granule *= 4) {
                size_t next = 0;
                for (size_t part = 0; part < parts; part++) {
                    shoal_range range = shoal_split(sizes[i], parts, part, granule);
                    assert_int_equal(range.offset, next);
                    assert_true(range.length == 0 || range.offset % granule == 0);
                    next += range.length;
                }
                assert_int_equal(next, sizes[i]);
            }
}

static void odd_arguments_never_divide_by_zero(void **state)
{
    (void)state;
    assert_int_equal(shoal_split(10, 4, 1, 0).offset, 3);
    for (size_t parts = 0; parts <= 4; parts++) {
        assert_int_equal(shoal_split(10, parts, 4, 1).offset, 10);
        assert_int_equal(shoal_split(10, parts, 4, 1).length, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_parts_take_the_remainder),
        cmocka_unit_test(parts_cover_the_range_once_on_granules),
        cmocka_unit_test(odd_arguments_never_divide_by_zero),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
