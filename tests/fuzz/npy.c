/* A .npy header that is accepted has its fields inside its items, and is read back as written. */
#include "io/array.h"
#include "memory_file.h"

static void write_and_read_back(const io_npy_header *header, const io_dtype *dtype)
{
    static io_output output;
    memory_file file;
    io_error error;
    create_output(&file, &output);
    REQUIRE(io_npy_write_any_header(&output, header, dtype, &error));
    REQUIRE(io_output_commit(&output, &error));

    io_input input;
    io_npy_header header_again;
    io_dtype dtype_again;
    read_file(&file, &input);
    REQUIRE(io_npy_read_any_header(&input, &header_again, &dtype_again, &error));
    REQUIRE(input.offset % 64 == 0 && header_again.count == header->count);
    REQUIRE(dtype_again.item_size == dtype->item_size &&
            dtype_again.field_count == dtype->field_count);
    io_dtype_free(&dtype_again);
    io_input_close(&input);
}

static void try_file(memory_file *file)
{
    io_input input;
    io_npy_header header;
    io_dtype dtype;
    io_error error;
    read_file(file, &input);
    if (io_is_npy(&input) && io_npy_read_any_header(&input, &header, &dtype, &error)) {
        for (const io_field *field = dtype.fields; field != dtype.fields + dtype.field_count;
             field++)
            REQUIRE(field->size <= dtype.item_size &&
                    field->offset <= dtype.item_size - field->size);
        write_and_read_back(&header, &dtype);
        io_array array;
        if (header.type != 0 && io_array_read_npy(&input, &header, &array, &error))
            free(array.data);
        io_dtype_free(&dtype);
    }
    io_input_close(&input);
}

/* The input is tried as it is, and as a dictionary up to its first LF with the data after that. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    memory_file file;
    create_file(&file, data, size);
    try_file(&file);

    const uint8_t *line_end = memchr(data, '\n', size);
    const uint32_t length = (uint32_t)(line_end != NULL ? (size_t)(line_end + 1 - data) : size);
    create_file(&file, IO_NPY_SIGNATURE "\2", IO_START_BYTES);
    REQUIRE(write(file.descriptor, &length, sizeof length) == sizeof length);
    REQUIRE(write(file.descriptor, data, size) == (ssize_t)size);
    try_file(&file);
    return 0;
}
