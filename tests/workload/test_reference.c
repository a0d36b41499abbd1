/* The reference judges the library, so it is checked against answers that are written out. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "workload/half.h"
#include "workload/reference.h"

enum { MAX_KEYS = 9 };

static void assert_order(const void *keys, size_t n, shoal_type type, uint32_t flags,
                         const size_t *expected)
{
    size_t indices[MAX_KEYS];
    assert_true(workload_reference_argsort(keys, n, type, flags, indices));
    assert_memory_equal(indices, expected, n * sizeof *indices);

    const size_t size = shoal_type_size(type);
    unsigned char storage[MAX_KEYS * sizeof(uint64_t) + 1];
    unsigned char *unaligned = memcpy(storage + 1, keys, n * size);
    assert_true(workload_reference_sort(unaligned, n, type, flags));
    for (size_t i = 0; i < n; i++)
        assert_memory_equal(unaligned + i * size, (const char *)keys + expected[i] * size, size);
}

static void integers_compare_by_their_sign(void **state)
{
    (void)state;
    const void *keys[] = {(int8_t[]){3, -3, 0}, (int16_t[]){3, -3, 0}, (int32_t[]){3, -3, 0},
                          (int64_t[]){3, -3, 0}};
    for (unsigned i = 0; i < 4; i++) {
        assert_order(keys[i], 3, (shoal_type)(SHOAL_U8 + 2 * i), 0, (size_t[]){2, 0, 1});
        assert_order(keys[i], 3, (shoal_type)(SHOAL_I8 + 2 * i), 0, (size_t[]){1, 2, 0});
    }
    assert_order((uint64_t[]){UINT64_MAX, UINT64_MAX - 1}, 2, SHOAL_U64, 0, (size_t[]){1, 0});
}

static void ties_keep_their_order_in_both_directions(void **state)
{
    (void)state;
    const int32_t keys[] = {1, 2, 2, 1};
    assert_order(keys, 4, SHOAL_I32, 0, (size_t[]){0, 3, 1, 2});
    assert_order(keys, 4, SHOAL_I32, SHOAL_DESCENDING, (size_t[]){1, 2, 0, 3});
}

static void zeros_tie_and_so_do_nans(void **state)
{
    (void)state;
    const void *keys[] = {
        (uint16_t[]){0x7E00, 0, 0x7C00, 0xFE00, 0x8000, 0xBC00, 1, 0xFC00, 0},
        (uint16_t[]){0x7FC0, 0, 0x7F80, 0xFFC0, 0x8000, 0xBF80, 1, 0xFF80, 0},
        (float[]){NAN, 0, INFINITY, -NAN, -0.0F, -1, 0x1p-149F, -INFINITY, 0},
        (double[]){NAN, 0, INFINITY, -NAN, -0.0, -1, 0x1p-1074, -INFINITY, 0},
    };
    for (shoal_type type = SHOAL_F16; type <= SHOAL_F64; type++) {
        const void *these = keys[type - SHOAL_F16];
        assert_order(these, 9, type, 0, (size_t[]){7, 5, 1, 4, 8, 6, 2, 0, 3});
        assert_order(these, 9, type, SHOAL_DESCENDING, (size_t[]){2, 6, 1, 4, 8, 5, 7, 0, 3});
        assert_order(these, 9, type, SHOAL_NAN_FIRST, (size_t[]){0, 3, 7, 5, 1, 4, 8, 6, 2});
        assert_order(these, 9, type, SHOAL_DESCENDING | SHOAL_NAN_FIRST,
                     (size_t[]){0, 3, 2, 6, 1, 4, 8, 5, 7});
    }
}

static void no_keys_need_no_arrays(void **state)
{
    (void)state;
    assert_true(workload_reference_sort(NULL, 0, SHOAL_F32, 0));
    assert_true(workload_reference_argsort(NULL, 0, SHOAL_F32, 0, NULL));
}

static void every_finite_f16_converts_exactly(void **state)
{
    (void)state;
    for (uint16_t bits = 0; bits < 0x7C00; bits++) {
        const int exponent = bits >> 10;
        const float value =
            exponent == 0 ? ldexpf(bits, -24) : ldexpf((float)(1024 + bits % 1024), exponent - 25);
        assert_true(workload_widen_f16(bits) == value);
        assert_true(workload_widen_f16(bits | 0x8000U) == -value);
        assert_int_equal(workload_narrow_f16(value), bits);
        assert_int_equal(workload_narrow_f16(-value), bits | 0x8000U);
    }
    assert_int_equal(workload_narrow_f16(1e9F), 0x7BFF);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_compare_by_their_sign),
        cmocka_unit_test(ties_keep_their_order_in_both_directions),
        cmocka_unit_test(zeros_tie_and_so_do_nans),
        cmocka_unit_test(no_keys_need_no_arrays),
        cmocka_unit_test(every_finite_f16_converts_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
