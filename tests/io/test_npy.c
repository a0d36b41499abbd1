#include <string.h>

#include "fixture.h"
#include "io/npy.h"

static bool read_dictionary(const char *dictionary, size_t length, io_npy_header *header,
                            io_error *error)
{
    char bytes[256] = IO_NPY_SIGNATURE "\x01";
    bytes[8] = (char)length;
    memcpy(bytes + 10, dictionary, length);
    test_pipe channel;
    io_input input;
    open_bytes(&channel, bytes, 10 + length, &input);
    const bool succeeded = io_npy_read_header(&input, header, error);
    io_input_close(&input);
    return succeeded;
}

static const char unusual[] = " {\"shape\":(2L, 3L,4L),'fortran_order' :True,\n'descr':'>i2'}";

static void any_order_and_spacing_is_read(void **state)
{
    (void)state;
    io_npy_header header;
    io_error error;
    assert_true(read_dictionary(unusual, strlen(unusual), &header, &error));
    assert_int_equal(header.type, SHOAL_I16);
    assert_true(header.is_big_endian && header.is_fortran_order);
    assert_int_equal(header.count, 24);
    const io_npy_shape_text shape = io_npy_shape_of(&header);
    assert_string_equal(shape.text, "(2, 3, 4)");
}

static void every_unfinished_dictionary_is_bad_input(void **state)
{
    (void)state;
    for (size_t length = 0; length < strlen(unusual); length++) {
        io_npy_header header;
        io_error error;
        assert_false(read_dictionary(unusual, length, &header, &error));
        assert_false(error.is_system);
        assert_non_null(strstr(error.message, "bad .npy header"));
    }
}

static void written_headers_read_back(void **state)
{
    (void)state;
    for (size_t axes = 0; axes <= IO_NPY_MOST_AXES; axes++) {
        /* An empty first axis lets the others be as long as they can be. */
        io_npy_header written = {.type = SHOAL_F32, .is_fortran_order = axes > 1, .axes = axes};
        for (size_t axis = 1; axis < axes; axis++)
            written.shape[axis] = PTRDIFF_MAX - axis;
        test_pipe channel;
        io_output output;
        io_error error;
        open_pipe(&channel);
        assert_true(io_output_open(&output, channel.write_path, &error));
        assert_true(io_npy_write_header(&output, &written, &error));
        assert_true(io_output_commit(&output, &error));

        io_input input;
        io_npy_header found;
        read_pipe(&channel, &input);
        assert_true(io_is_npy(&input));
        assert_true(io_npy_read_header(&input, &found, &error));
        assert_int_equal(input.offset % 64, 0);
        assert_int_equal(found.axes, axes);
        assert_int_equal(found.count, axes == 0);
        assert_int_equal(found.is_fortran_order, written.is_fortran_order);
        assert_memory_equal(found.shape, written.shape, sizeof found.shape);
        io_input_close(&input);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_order_and_spacing_is_read),
        cmocka_unit_test(every_unfinished_dictionary_is_bad_input),
        cmocka_unit_test(written_headers_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
