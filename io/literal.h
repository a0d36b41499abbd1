/* Reading the Python literal in a .npy header. */
#ifndef SHOAL_IO_LITERAL_H
#define SHOAL_IO_LITERAL_H

#include "input.h"
#include "span.h"

enum { IO_NPY_MOST_AXES = 64 };

typedef struct io_literal {
    const char *next; /* a zero byte follows the literal, and stops every scan */
    const char *end;
    const io_input *input; /* read as far as `end` */
    io_error *error;
} io_literal;

/* Reports a bad header at the current byte, and returns false. */
bool io_literal_reject(const io_literal *literal, const char *cause);

/* Skips blanks, and takes the token if it comes next. */
bool io_literal_take(io_literal *literal, const char *token);

/* The result lies between the quotes, and keeps its escapes. */
bool io_literal_string(io_literal *literal, io_span *string);

/* A tuple of lengths, each of which fits a ptrdiff_t. */
bool io_literal_shape(io_literal *literal, size_t shape[IO_NPY_MOST_AXES], size_t *axes);

/* Multiplies `*size` by each length. The product must fit a ptrdiff_t. */
bool io_literal_multiply(const io_literal *literal, const size_t *shape, size_t axes, size_t *size);

#endif
