/* Results written out by hand, for faults that other sorts have had. */
#include <math.h>
#include <string.h>

#include "support/trial.h"

#define MINUS_ZERO 0x80000000U
#define ONE 0x3F800000U
#define MINUS_INFINITY 0xFF800000U
#define MINUS_NAN 0xFFC00000U
#define SIGNALLING_NAN 0x7F800001U
#define SUBNORMAL 0x00000001U

static void padding_never_replaces_a_key(void **state)
{
    (void)state;
    for (size_t n = 1; n <= 140; n++) {
        double keys[140];
        for (size_t i = 0; i < n; i++)
            keys[i] = i == n / 2 ? 1 : INFINITY;
        assert_int_equal(shoal_sort(keys, n, SHOAL_TYPE_OF(keys), NULL), SHOAL_OK);
        for (size_t i = 0; i < n; i++)
            assert_true(keys[i] == (i == 0 ? 1 : INFINITY));
    }
}

static void a_negative_nan_is_last_at_every_length(void **state)
{
    (void)state;
    static float keys[200000];
    const uint32_t nan = MINUS_NAN;
    for (size_t n = 8; n <= COUNT_OF(keys); n += n / 3) {
        for (size_t i = 0; i < n; i++)
            keys[i] = (float)i;
        memcpy(&keys[7], &nan, sizeof nan);
        assert_int_equal(shoal_sort(keys, n, SHOAL_F32, NULL), SHOAL_OK);
        for (size_t i = 0; i + 1 < n; i++)
            assert_true(keys[i] == (float)(i + (i >= 7)));
        assert_memory_equal(&keys[n - 1], &nan, sizeof nan);
    }
}

/* Their bits rise from first to last, and so do their ends. */
static void falling_keys_before_a_negative_nan_are_not_in_order(void **state)
{
    (void)state;
    enum { MOST = 600 };
    const uint32_t nan = MINUS_NAN;
    for (size_t n = 3; n <= MOST; n++) {
        float keys[MOST];
        for (size_t i = 0; i < n; i++)
            keys[i] = -1 - (float)i;
        memcpy(&keys[n - 1], &nan, sizeof nan);
        size_t length = 0;
        assert_int_equal(shoal_sorted_until(keys, n, SHOAL_F32, &length, NULL), SHOAL_OK);
        assert_int_equal(length, 1);
    }
}

static void ties_in_the_top_k_do_not_change_with_k(void **state)
{
    (void)state;
    const int32_t keys[] = {8, 3, 8, 6, 8};
    const uint32_t expected[] = {0, 2, 4, 3, 1};
    for (size_t k = 1; k <= COUNT_OF(keys); k++) {
        uint32_t indices[COUNT_OF(keys)];
        assert_int_equal(shoal_argsort_first(keys, COUNT_OF(keys), SHOAL_I32, k, indices, SHOAL_U32,
                                             SHOAL_OPTIONS(.flags = SHOAL_DESCENDING)),
                         SHOAL_OK);
        assert_memory_equal(indices, expected, k * sizeof *indices);
    }
}

static void zeros_and_nans_keep_their_order_and_bits(void **state)
{
    (void)state;
    enum { N = 8 };
    const uint32_t input[N] = {SIGNALLING_NAN, 0, ONE, MINUS_NAN, MINUS_ZERO, SUBNORMAL,
                               MINUS_INFINITY, 0};
    const uint32_t expected[][N] = {
        [0] = {MINUS_INFINITY, 0, MINUS_ZERO, 0, SUBNORMAL, ONE, SIGNALLING_NAN, MINUS_NAN},
        [SHOAL_DESCENDING] = {ONE, SUBNORMAL, 0, MINUS_ZERO, 0, MINUS_INFINITY, SIGNALLING_NAN,
                              MINUS_NAN},
        [SHOAL_NAN_FIRST] = {SIGNALLING_NAN, MINUS_NAN, MINUS_INFINITY, 0, MINUS_ZERO, 0, SUBNORMAL,
                             ONE},
        [SHOAL_DESCENDING | SHOAL_NAN_FIRST] = {SIGNALLING_NAN, MINUS_NAN, ONE, SUBNORMAL, 0,
                                                MINUS_ZERO, 0, MINUS_INFINITY}};
    for (uint32_t flags = 0; flags < COUNT_OF(expected); flags++) {
        uint32_t keys[N];
        memcpy(keys, input, sizeof keys);
        assert_int_equal(shoal_sort(keys, N, SHOAL_F32, SHOAL_OPTIONS(.flags = flags)), SHOAL_OK);
        assert_memory_equal(keys, expected[flags], sizeof keys);
    }
}

static void narrow_keys_keep_their_sign(void **state)
{
    (void)state;
    int8_t keys[] = {3, -3};
    assert_int_equal(shoal_sort(keys, 2, SHOAL_TYPE_OF(keys), NULL), SHOAL_OK);
    assert_memory_equal(keys, ((int8_t[]){-3, 3}), sizeof keys);
}

static void check_indices(const double *keys, size_t n, uint32_t flags, const int32_t *expected)
{
    int32_t indices[16];
    assert_int_equal(
        shoal_argsort(keys, n, SHOAL_F64, indices, SHOAL_I32, SHOAL_OPTIONS(.flags = flags)),
        SHOAL_OK);
    assert_memory_equal(indices, expected, n * sizeof *indices);
}

static void argsort_is_stable_in_both_directions(void **state)
{
    (void)state;
    check_indices((double[]){5, 5, 5, 5, 5, 5, 5, 1, 5}, 9, 0,
                  (int32_t[]){7, 0, 1, 2, 3, 4, 5, 6, 8});
    check_indices((double[]){1, 2, 2, 1}, 4, SHOAL_DESCENDING, (int32_t[]){1, 2, 0, 3});
    check_indices((double[]){NAN, INFINITY, 2, INFINITY}, 4, 0, (int32_t[]){2, 1, 3, 0});
    check_indices((double[]){10, 9, 8, 7, 6, 5, 4, 3, 2, 1, INFINITY}, 11, 0,
                  (int32_t[]){9, 8, 7, 6, 5, 4, 3, 2, 1, 0, 10});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(padding_never_replaces_a_key),
        cmocka_unit_test(a_negative_nan_is_last_at_every_length),
        cmocka_unit_test(falling_keys_before_a_negative_nan_are_not_in_order),
        cmocka_unit_test(ties_in_the_top_k_do_not_change_with_k),
        cmocka_unit_test(zeros_and_nans_keep_their_order_and_bits),
        cmocka_unit_test(narrow_keys_keep_their_sign),
        cmocka_unit_test(argsort_is_stable_in_both_directions),
    };
    return isa_is_missing() ? EXIT_SKIPPED : cmocka_run_group_tests(tests, NULL, NULL);
}
