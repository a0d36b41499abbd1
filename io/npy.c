/* A .npy file starts with a signature, a version, a length, and that many bytes of a Python
 * dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (5,)}. */
#include "npy.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    SIGNATURE_BYTES = 6,
    VERSION_BYTES = 2,
    DATA_ALIGNMENT = 64,
    GROWTH_DIGITS = 21 /* NumPy leaves room for the outermost length to grow to this many */
};

typedef struct parser {
    io_literal literal;
    io_npy_header *header;
    io_dtype *dtype;
} parser;

static bool parse_dtype(parser *p)
{
    if (!io_dtype_parse(&p->literal, p->dtype))
        return false;
    if (!p->dtype->is_structured) {
        const io_field *only = p->dtype->fields;
        p->header->type = only->type;
        p->header->is_bool = only->kind == 'b';
        p->header->is_big_endian = only->is_big_endian;
    }
    return true;
}

static bool parse_order(parser *p)
{
    p->header->is_fortran_order = io_literal_take(&p->literal, "True");
    return p->header->is_fortran_order || io_literal_take(&p->literal, "False") ||
           io_literal_reject(&p->literal, "expected True or False");
}

static bool parse_shape(parser *p)
{
    return io_literal_shape(&p->literal, p->header->shape, &p->header->axes);
}

static const struct entry {
    const char *key;
    bool (*parse_value)(parser *p);
    const char *if_missing;
} entries[] = {
    {"descr", parse_dtype, "'descr' is missing"},
    {"fortran_order", parse_order, "'fortran_order' is missing"},
    {"shape", parse_shape, "'shape' is missing"},
};

enum { ENTRY_COUNT = sizeof entries / sizeof entries[0] };

static bool parse_entry(parser *p, bool seen[ENTRY_COUNT])
{
    io_literal *literal = &p->literal;
    io_span key;
    if (!io_literal_string(literal, &key))
        return false;
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        if (io_equals(key, io_span_of(entries[i].key)) && !seen[i]) {
            seen[i] = true;
            return io_literal_take(literal, ":") ? entries[i].parse_value(p)
                                                 : io_literal_reject(literal, "expected ':'");
        }
    }
    literal->next = key.next;
    return io_literal_reject(literal, "a key is unknown or repeated");
}

static bool parse_dictionary(parser *p)
{
    io_literal *literal = &p->literal;
    bool seen[ENTRY_COUNT] = {false};
    if (!io_literal_take(literal, "{"))
        return io_literal_reject(literal, "expected '{'");
    for (bool may_go_on = true; !io_literal_take(literal, "}");
         may_go_on = io_literal_take(literal, ",")) {
        if (!may_go_on)
            return io_literal_reject(literal, "expected ',' or '}'");
        if (!parse_entry(p, seen))
            return false;
    }
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        if (!seen[i])
            return io_literal_reject(literal, entries[i].if_missing);
    }
    size_t bytes = p->dtype->item_size;
    if (!io_literal_multiply(literal, p->header->shape, p->header->axes, &bytes))
        return false;
    p->header->count = bytes > 0 ? bytes / p->dtype->item_size : 0;
    (void)io_literal_take(literal, "");
    return literal->next == literal->end ||
           io_literal_reject(literal, "expected only blanks after '}'");
}

bool io_is_npy(const io_input *input)
{
    /* A file that ends within the signature is a truncated .npy, not a line of text. */
    const size_t length = input->start_size < SIGNATURE_BYTES ? input->start_size : SIGNATURE_BYTES;
    return length > 0 && memcmp(input->start, IO_NPY_SIGNATURE, length) == 0;
}

static bool is_complete(const io_input *input, size_t size, size_t wanted, io_error *error)
{
    if (size < wanted)
        io_bad_input(error, input->name, "byte %zu: truncated: the file ends in its .npy header",
                     input->offset);
    return size == wanted;
}

static bool read_exactly(io_input *input, unsigned char *buffer, size_t wanted, io_error *error)
{
    size_t size = 0;
    return io_input_read(input, buffer, wanted, &size, error) &&
           is_complete(input, size, wanted, error);
}

static bool read_dictionary_length(io_input *input, size_t *length, bool *is_utf8, io_error *error)
{
    unsigned char start[SIGNATURE_BYTES + VERSION_BYTES];
    if (!read_exactly(input, start, sizeof start, error))
        return false;
    const int major = start[SIGNATURE_BYTES];
    const int minor = start[SIGNATURE_BYTES + 1];
    if (major < 1 || major > 3 || minor != 0) {
        io_bad_input(error, input->name,
                     "byte %d: unknown .npy version %d.%d; shoal reads 1.0, 2.0 and 3.0",
                     SIGNATURE_BYTES, major, minor);
        return false;
    }
    *is_utf8 = major == 3;
    unsigned char bytes[4] = {0};
    if (!read_exactly(input, bytes, major == 1 ? 2 : 4, error))
        return false;
    *length = bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
    return true;
}

bool io_npy_read_any_header(io_input *input, io_npy_header *header, io_dtype *dtype,
                            io_error *error)
{
    *header = (io_npy_header){.axes = 0};
    *dtype = (io_dtype){.spelling = NULL};
    size_t length = 0;
    io_bytes dictionary;
    if (!read_dictionary_length(input, &length, &dtype->is_utf8, error) ||
        !io_input_take(input, length, &dictionary, error))
        return false;
    parser p = {{dictionary.data, dictionary.data + dictionary.size, input, error}, header, dtype};
    const bool succeeded =
        is_complete(input, dictionary.size, length, error) && parse_dictionary(&p);
    free(dictionary.data);
    if (!succeeded)
        io_dtype_free(dtype);
    return succeeded;
}

bool io_npy_read_header(io_input *input, io_npy_header *header, io_error *error)
{
    io_dtype dtype;
    if (!io_npy_read_any_header(input, header, &dtype, error))
        return false;
    if (header->type == 0) {
        const io_excerpt shown = io_excerpt_of(dtype.spelling, strlen(dtype.spelling));
        io_bad_input(
            error, input->name,
            "can't use the dtype %s; it must be bool, an integer, float16, float32 or float64",
            shown.text);
    }
    io_dtype_free(&dtype);
    return header->type != 0;
}

io_npy_shape_text io_npy_shape_of(const io_npy_header *header)
{
    io_npy_shape_text shape = {"("};
    size_t used = 1;
    for (size_t axis = 0; axis < header->axes; axis++)
        used += (size_t)snprintf(shape.text + used, sizeof shape.text - used, "%s%zu",
                                 axis > 0 ? ", " : "", header->shape[axis]);
    (void)snprintf(shape.text + used, sizeof shape.text - used, "%s)",
                   header->axes == 1 ? "," : "");
    return shape;
}

static bool write_text(io_output *output, const char *text, io_error *error)
{
    return io_output_write(output, text, strlen(text), error);
}

static size_t room_to_grow(const io_npy_header *header, bool is_fortran_order)
{
    if (header->axes == 0)
        return 0;
    const size_t outermost = header->shape[is_fortran_order ? header->axes - 1 : 0];
    return GROWTH_DIGITS - (size_t)snprintf(NULL, 0, "%zu", outermost);
}

/* The length of a dictionary with the blanks and the line end that align the data. */
static size_t padded_length(size_t start_size, size_t length)
{
    return ((start_size + length + 1) / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT - start_size;
}

bool io_npy_write_any_header(io_output *output, const io_npy_header *header, const io_dtype *dtype,
                             io_error *error)
{
    enum { LENGTH_AT = SIGNATURE_BYTES + VERSION_BYTES };
    static const char head[] = "{'descr': ";
    const io_npy_shape_text shape = io_npy_shape_of(header);
    const bool is_fortran_order = header->is_fortran_order && header->axes > 1;
    char tail[sizeof shape + 64];
    (void)snprintf(tail, sizeof tail, ", 'fortran_order': %s, 'shape': %s, }",
                   is_fortran_order ? "True" : "False", shape.text);
    const size_t used = strlen(head) + strlen(dtype->spelling) + strlen(tail);
    const size_t needed = used + room_to_grow(header, is_fortran_order);

    const bool is_long = padded_length(LENGTH_AT + 2, needed) > UINT16_MAX;
    char start[LENGTH_AT + 4] = IO_NPY_SIGNATURE;
    start[SIGNATURE_BYTES] = (char)(dtype->is_utf8 ? 3 : is_long ? 2 : 1);
    const size_t start_size = LENGTH_AT + (dtype->is_utf8 || is_long ? 4 : 2);
    const size_t length = padded_length(start_size, needed);
    for (size_t i = 0; i < 4; i++)
        start[LENGTH_AT + i] = (char)(length >> 8 * i);
    char padding[2 * DATA_ALIGNMENT];
    (void)snprintf(padding, sizeof padding, "%*s", (int)(length - used), "\n");
    return io_output_write(output, start, start_size, error) && write_text(output, head, error) &&
           write_text(output, dtype->spelling, error) && write_text(output, tail, error) &&
           write_text(output, padding, error);
}

bool io_npy_write_header(io_output *output, const io_npy_header *header, io_error *error)
{
    const size_t size = shoal_type_size(header->type);
    const int kind = header->is_bool ? 'b' : io_dtype_kind_of(header->type);
    const int order = size == 1 ? '|' : header->is_big_endian ? '>' : '<';
    char spelling[32];
    (void)snprintf(spelling, sizeof spelling, "'%c%c%zu'", order, kind, size);
    return io_npy_write_any_header(output, header, &(io_dtype){.spelling = spelling}, error);
}
