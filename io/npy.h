/* The header of NumPy's .npy format, versions 1 to 3. */
#ifndef SHOAL_IO_NPY_H
#define SHOAL_IO_NPY_H

#include "dtype.h"
#include "input.h"
#include "output.h"

#define IO_NPY_SIGNATURE "\x93NUMPY"

typedef struct io_npy_header {
    shoal_type type;
    bool is_bool; /* held as SHOAL_U8 */
    bool is_big_endian;
    bool is_fortran_order;
    size_t axes;
    size_t shape[IO_NPY_MOST_AXES];
    size_t count; /* the product of the shape; its size in bytes fits a ptrdiff_t */
} io_npy_header;

typedef struct io_npy_shape_text {
    char text[IO_NPY_MOST_AXES * sizeof "18446744073709551615, " + sizeof "()"];
} io_npy_shape_text;

/* Whether the input starts as a .npy file does. */
bool io_is_npy(const io_input *input);

/* Reads up to the first byte of data. It takes any shape, and the dtypes that have a shoal_type. */
bool io_npy_read_header(io_input *input, io_npy_header *header, io_error *error);

/* Writes version 1, which every reader knows, with the data aligned to 64 bytes. */
bool io_npy_write_header(io_output *output, const io_npy_header *header, io_error *error);

/* The same two for any dtype but Python objects. header->type is 0 for a dtype without a
 * shoal_type. A success leaves `dtype` to be freed. Long or UTF-8 dtypes get a later version. */
bool io_npy_read_any_header(io_input *input, io_npy_header *header, io_dtype *dtype,
                            io_error *error);
bool io_npy_write_any_header(io_output *output, const io_npy_header *header, const io_dtype *dtype,
                             io_error *error);

/* The shape as Python spells it: "()", "(5,)" or "(2, 3)". */
io_npy_shape_text io_npy_shape_of(const io_npy_header *header);

#endif
