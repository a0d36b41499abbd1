#include "array.h"

#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "io/ assumes a little-endian host");

void io_swap_bytes(void *keys, size_t count, size_t size)
{
    if (size == sizeof(uint16_t)) {
        for (uint16_t *key = keys, *end = key + count; key < end; key++)
            *key = __builtin_bswap16(*key);
    } else if (size == sizeof(uint32_t)) {
        for (uint32_t *key = keys, *end = key + count; key < end; key++)
            *key = __builtin_bswap32(*key);
    } else if (size == sizeof(uint64_t)) {
        for (uint64_t *key = keys, *end = key + count; key < end; key++)
            *key = __builtin_bswap64(*key);
    }
}

static void swap_if_big_endian(io_array *array)
{
    if (array->layout.is_big_endian)
        io_swap_bytes(array->data, array->layout.count, shoal_type_size(array->layout.type));
}

bool io_check_raw_size(const char *file, size_t size, shoal_type type, io_error *error)
{
    const size_t key_size = shoal_type_size(type);
    const size_t over = size % key_size;
    if (over != 0)
        io_bad_input(error, file,
                     "byte %zu: truncated, or not %s: the last key has %zu of its %zu bytes",
                     size - over, shoal_type_name(type), over, key_size);
    return over == 0;
}

bool io_check_npy_size(const char *file, size_t start, size_t size, size_t wanted, io_error *error)
{
    if (size < wanted)
        io_bad_input(error, file,
                     "byte %zu: truncated: the header promises %zu bytes of data, but %zu follow",
                     start + size, wanted, size);
    else if (size > wanted)
        io_bad_input(
            error, file,
            "byte %zu: trailing bytes after the %zu bytes of data that the header promises",
            start + wanted, wanted);
    return size == wanted;
}

bool io_array_read_bytes(io_input *input, size_t wanted, void **data, io_error *error)
{
    const size_t start = input->offset;
    io_bytes bytes;
    if (!io_input_take(input, wanted + 1, &bytes, error))
        return false;
    if (!io_check_npy_size(input->name, start, bytes.size, wanted, error)) {
        free(bytes.data);
        return false;
    }
    *data = bytes.data;
    return true;
}

bool io_array_read_npy(io_input *input, const io_npy_header *header, io_array *array,
                       io_error *error)
{
    *array = (io_array){.layout = *header, .is_npy = true};
    if (!io_array_read_bytes(input, header->count * shoal_type_size(header->type), &array->data,
                             error))
        return false;
    swap_if_big_endian(array);
    return true;
}

bool io_array_write(io_array *array, io_output *output, io_error *error)
{
    if (array->is_npy && !io_npy_write_header(output, &array->layout, error))
        return false;
    swap_if_big_endian(array);
    return io_output_write(output, array->data,
                           array->layout.count * shoal_type_size(array->layout.type), error);
}
