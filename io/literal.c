#include "literal.h"

#include <stdlib.h>

bool io_literal_reject(const io_literal *literal, const char *cause)
{
    const size_t left = (size_t)(literal->end - literal->next);
    io_bad_input(literal->error, literal->input->name, "byte %zu: bad .npy header: %s",
                 literal->input->offset - left, cause);
    return false;
}

bool io_literal_take(io_literal *literal, const char *token)
{
    literal->next += strspn(literal->next, " \t\r\n");
    const size_t length = strlen(token);
    if (strncmp(literal->next, token, length) != 0)
        return false;
    literal->next += length;
    return true;
}

bool io_literal_string(io_literal *literal, io_span *string)
{
    /* Python 2 wrote a u before some names. */
    if (!io_literal_take(literal, "'") && !io_literal_take(literal, "\"") &&
        !io_literal_take(literal, "u'"))
        return io_literal_reject(literal, "expected a quoted string");
    const char *closing = literal->next;
    for (; *closing != literal->next[-1]; closing++) {
        closing += *closing == '\\';
        if (*closing == '\0')
            return io_literal_reject(literal, "a quote is not closed");
    }
    *string = (io_span){literal->next, closing};
    literal->next = closing + 1;
    return true;
}

bool io_literal_shape(io_literal *literal, size_t shape[IO_NPY_MOST_AXES], size_t *axes)
{
    *axes = 0;
    if (!io_literal_take(literal, "("))
        return io_literal_reject(literal, "expected '(' to start the shape");
    for (bool may_go_on = true; !io_literal_take(literal, ")");
         may_go_on = io_literal_take(literal, ",")) {
        if (!may_go_on)
            return io_literal_reject(literal, "expected ',' or ')' in the shape");
        if (!io_is_digit(*literal->next))
            return io_literal_reject(literal, "expected a length in the shape");
        if (*axes == IO_NPY_MOST_AXES)
            return io_literal_reject(literal, "the shape has too many axes");
        char *end = NULL;
        const unsigned long long length = strtoull(literal->next, &end, 10);
        if (length > PTRDIFF_MAX)
            return io_literal_reject(literal, "a length in the shape is too large");
        shape[(*axes)++] = (size_t)length;
        literal->next = end + (*end == 'L'); /* as Python 2 wrote long integers */
    }
    return true;
}

bool io_literal_multiply(const io_literal *literal, const size_t *shape, size_t axes, size_t *size)
{
    for (size_t axis = 0; axis < axes; axis++) {
        if (__builtin_mul_overflow(*size, shape[axis], size) || *size > PTRDIFF_MAX)
            return io_literal_reject(literal, "the shape is too large");
    }
    return true;
}
