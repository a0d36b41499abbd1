#include <string.h>

#include "fixture.h"
#include "io/cell.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

static int64_t key_in(const char *text, size_t depth)
{
    io_value value = {.key = 0};
    if (io_read_number(io_span_of(text), IO_DECIMAL_POINT, depth, &value) < IO_FITS_THIS)
        fail_msg("'%s' was not read as a number", text);
    return value.key;
}

static int compare(const char *left, const char *right)
{
    for (size_t depth = 0;; depth++) {
        const int64_t left_key = key_in(left, depth);
        const int64_t right_key = key_in(right, depth);
        if (left_key != right_key || !io_key_goes_deeper(left_key))
            return (left_key > right_key) - (left_key < right_key);
    }
}

static void keys_follow_exact_values(void **state)
{
    (void)state;
    static const char *const ascending[] = {
        "0",
        "1e-99999999999999999",
        "1e-400",
        "1.0000000000000000000001e-400",
        "9.99e-257",
        "1e-256",
        "0.1",
        "0.10000000000000001",
        "0.9999999999999999999999999999999999999",
        "1",
        "9007199254740992",
        "9007199254740992.5",
        "9007199254740993",
        "18446744073709551615",
        "18446744073709551616",
        "9.9999999999999999e254",
        "1e255",
        "2e255",
        "1e256",
        "1e99999999999999999",
        "inf",
    };
    for (size_t i = 0; i < COUNT_OF(ascending); i++) {
        for (size_t j = 0; j < i; j++) {
            char low[64];
            char high[64];
            (void)snprintf(low, sizeof low, "-%s", ascending[i]);
            (void)snprintf(high, sizeof high, "-%s", ascending[j]);
            if (compare(ascending[j], ascending[i]) >= 0 || compare(low, high) >= 0)
                fail_msg("%s and %s are out of order", ascending[j], ascending[i]);
        }
    }
    assert_true(key_in("inf", 0) < IO_KEY_BEYOND_NUMBERS);
}

static void spellings_of_one_value_tie(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"0", "-0.0e7"},
        {"1000", "1e3"},
        {"1000.", "+.001E+6"},
        {"010", "10.000"},
        {"0.05", "5e-2"},
        {"-1.5", "\t -1.5 "},
        {"-1234567.5", "($1,234,567.50)"},
        {"-1234567.5", "$-12,34,567.5"},
        {"-1234.5", "1'234.5- CHF"},
        {"1000", "1 000 \xE2\x82\xAC"},
        {"0.125", "12.5 %"},
        {"-2", "\xE2\x88\x92"
               "2\xC2\xA0"},
        {"inf", "+Infinity"},
        {"1e400", "10e399"},
        {"123456789012345678901234567890", "1234567890123456789.0123456789000e11"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        if (compare(pairs[i][0], pairs[i][1]) != 0)
            fail_msg("%s differs from %s", pairs[i][0], pairs[i][1]);
    }
}

static io_fits try_readings(const char *cell)
{
    char padded[256] = "";
    assert_true(strlen(cell) + IO_SPARE_BYTES <= sizeof padded);
    (void)snprintf(padded, sizeof padded, "%s", cell);
    return io_try_readings(io_span_of(padded), IO_VALUE_READINGS);
}

static void expect_readings(unsigned readings, const char *const *cells)
{
    for (; *cells != NULL; cells++) {
        const unsigned found = try_readings(*cells).readings;
        if (found != readings)
            fail_msg("'%s' has the readings %#x, not %#x", *cells, found, readings);
    }
}

static void each_spelling_has_its_readings(void **state)
{
    (void)state;
    expect_readings(IO_NUMBER_READINGS, (const char *[]){"7", "1,234", "-12.345", "1 000", "$3",
                                                         "50%", "(7)", "20240131", NULL});
    expect_readings(1 << IO_DECIMAL_POINT, (const char *[]){"1.5", "0.125", "1234.567", "1,234,567",
                                                            "1,234.5", "3.", NULL});
    expect_readings(1 << IO_DECIMAL_COMMA, (const char *[]){"1,5", "0,125", "1,5e3", "1.234.567",
                                                            "1.234,5", "1 234,5", NULL});
    expect_readings(IO_DATE_READINGS, (const char *[]){"2024-02-29", "2024/1/5", "03/04/05",
                                                       "5 Jan 2024", "2024-01", "9:30", NULL});
    expect_readings(1 << IO_DAY_FIRST | 1 << IO_MONTH_FIRST, (const char *[]){"03/04/2020", NULL});
    expect_readings(1 << IO_DAY_FIRST, (const char *[]){"13.04.2020", "31/1/99", NULL});
    expect_readings(1 << IO_MONTH_FIRST, (const char *[]){"4/13/2020 1:05 PM", "1/31/24", NULL});
    expect_readings(0, (const char *[]){"-",
                                        ".",
                                        "e5",
                                        "1e",
                                        "1e+",
                                        "info",
                                        "0x1F",
                                        "1.2.3",
                                        "1.2.10",
                                        "1,23,4",
                                        "1 2",
                                        "1,234 567,890",
                                        "(7",
                                        "--7",
                                        "$5%",
                                        "2024 sales",
                                        "2024-25",
                                        "2023-02-29",
                                        "1900-02-29",
                                        "13/13/2020",
                                        "2024-01-01 25:00",
                                        "2024-01-01T10:60",
                                        "13:00 PM",
                                        "May",
                                        "May 5",
                                        NULL});
    for (const char *const *cell =
             (const char *[]){"", " ", "NA", "n/a", "NaN", "-nan", "NULL", NULL};
         *cell != NULL; cell++)
        assert_true(io_is_missing(io_span_of(*cell), NULL));
    assert_false(io_is_missing(io_span_of("nano"), NULL));
    assert_true(try_readings("1e100000000000000000").is_too_long);
    assert_true(try_readings("1e-99999999999999999999999").is_too_long);
}

static void expect_same_key(const char *digits, int length, int point)
{
    static const char *const exponents[] = {"", "e0", "E+99", "e-99", "e-05"};
    char text[64] = "";
    for (size_t form = 0; form < 2 * COUNT_OF(exponents); form++) {
        (void)snprintf(text, sizeof text, "%s%.*s%s%s%s", form % 2 == 0 ? "" : "-", point, digits,
                       point <= length ? "." : "", digits + point, exponents[form / 2]);
        int64_t key = 0;
        if (io_short_number_key(text, '.', &key) != text + strlen(text) || key != key_in(text, 0))
            fail_msg("the fast path misreads %s", text);
    }
}

static void the_fast_path_agrees_with_the_general_one(void **state)
{
    (void)state;
    static const char *const patterns[] = {
        "9999999999999999999", "1000000000000000000", "0000000000000000001", "1234567890123456789",
        "0009876500000000010", "1000000000000000100", "8589934592000000001",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (int length = 1; length <= 19; length++) {
            char digits[32] = "";
            memcpy(digits, patterns[i], (size_t)length);
            for (int point = 0; point <= length + 1; point++)
                expect_same_key(digits, length, point);
        }
    }
    /* Each count of bits, at both ends, since the count of digits is estimated from it. */
    for (int bits = 1; bits < 64; bits++) {
        for (unsigned less = 0; less < 2; less++) {
            char digits[32] = "";
            const int length = snprintf(digits, sizeof digits, "%llu", (1ULL << bits) - less);
            expect_same_key(digits, length, length);
        }
    }
}

static void the_fast_path_stops_at_every_other_byte(void **state)
{
    (void)state;
    int64_t key = 0;
    for (int byte = 0; byte < 256; byte++) {
        const char text[32] = {'1', 'e', '5', (char)byte, '.', '7'};
        assert_ptr_equal(io_short_number_key(text, '.', &key),
                         text + (byte >= '0' && byte <= '9' ? 4 : 3));
    }
    assert_null(io_short_number_key((char[32]){"-."}, '.', &key));
    assert_null(io_short_number_key((char[32]){"0e+"}, '.', &key));
    assert_null(io_short_number_key((char[32]){"1e300"}, '.', &key));
    assert_null(io_short_number_key((char[32]){"18446744073709551616"}, '.', &key));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_follow_exact_values),
        cmocka_unit_test(spellings_of_one_value_tie),
        cmocka_unit_test(each_spelling_has_its_readings),
        cmocka_unit_test(the_fast_path_agrees_with_the_general_one),
        cmocka_unit_test(the_fast_path_stops_at_every_other_byte),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
