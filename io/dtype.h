/* NumPy's description of an array's items, the 'descr' of a .npy header. */
#ifndef SHOAL_IO_DTYPE_H
#define SHOAL_IO_DTYPE_H

#include "literal.h"

typedef struct io_field {
    char *name; /* "outer.inner" in a nested structure; "" if the dtype is not structured */
    size_t offset;
    size_t size;
    char kind;       /* NumPy's letter; 'V', for opaque bytes, also if the field is an array */
    shoal_type type; /* of a bool, an integer or a float that the library sorts; else 0 */
    bool is_big_endian;
} io_field;

/* datetime64 or timedelta64. */
static inline bool io_is_time(const io_field *field)
{
    return field->kind == 'm' || field->kind == 'M';
}

typedef struct io_dtype {
    char *spelling; /* as the header has it */
    bool is_utf8;   /* the spelling and the names are UTF-8 rather than Latin-1 */
    bool is_structured;
    size_t item_size;
    io_field *fields; /* the innermost ones, in order, without padding */
    size_t field_count;
} io_dtype;

/* `dtype` starts as zeros, and needs io_dtype_free even after a failure. */
bool io_dtype_parse(io_literal *literal, io_dtype *dtype);

void io_dtype_free(io_dtype *dtype);

/* NumPy's letter for a numeric type, or 'V' for bfloat16, which NumPy saves as opaque bytes. */
char io_dtype_kind_of(shoal_type type);

#endif
