#include <stdlib.h>

#include "fixture.h"

static const char alphabet[] = "abcdefghijklmnopqrstuvwxyz";

static void pieces_of_any_size_join_up(void **state)
{
    (void)state;
    for (size_t total = 0; total < sizeof alphabet; total++) {
        for (size_t piece = 1; piece <= IO_START_BYTES + 2; piece++) {
            test_pipe channel;
            io_input input;
            io_error error;
            char joined[2 * sizeof alphabet] = "";
            open_bytes(&channel, alphabet, total, &input);
            assert_int_equal(io_input_starts_with(&input, "abc"), total >= 3);
            for (size_t size = piece; size == piece;)
                assert_true(io_input_read(&input, joined + input.offset, piece, &size, &error));
            assert_int_equal(input.offset, total);
            assert_memory_equal(joined, alphabet, total);
            io_input_close(&input);
        }
    }
}

static void expect_taken(io_input *input, size_t limit, const char *wanted, size_t size)
{
    static const char zeros[IO_SPARE_BYTES];
    io_error error;
    io_bytes bytes;
    assert_true(io_input_take(input, limit, &bytes, &error));
    assert_int_equal(bytes.size, size);
    assert_memory_equal(bytes.data, wanted, size);
    assert_memory_equal(bytes.data + size, zeros, sizeof zeros);
    free(bytes.data);
}

static void taking_stops_at_the_limit_or_the_end(void **state)
{
    (void)state;
    test_pipe channel;
    io_input input;
    open_bytes(&channel, alphabet, 12, &input);
    expect_taken(&input, 0, "", 0);
    expect_taken(&input, 3, "abc", 3);
    expect_taken(&input, PTRDIFF_MAX, "defghijkl", 9);
    expect_taken(&input, SIZE_MAX, "", 0);
    io_input_close(&input);
}

static void excerpts_are_short_and_printable(void **state)
{
    (void)state;
    const io_excerpt escaped = io_excerpt_of("a\x1b[2J\xff", 6);
    assert_string_equal(escaped.text, "a\\x1b[2J\xC3\xBF");
    static const char zeros[1000];
    const io_excerpt cut = io_excerpt_of(zeros, sizeof zeros);
    assert_string_equal(cut.text + sizeof cut.text - sizeof "\\x00...", "\\x00...");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_of_any_size_join_up),
        cmocka_unit_test(taking_stops_at_the_limit_or_the_end),
        cmocka_unit_test(excerpts_are_short_and_printable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
