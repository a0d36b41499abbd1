/* A .npy file starts with a signature, a version, a length, and that many bytes of a Python
 * dictionary: {'descr': '<f8', 'fortran_order': False, 'shape': (5,)}. */
#include "npy.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIGNATURE_BYTES = 6, VERSION_BYTES = 2, DATA_ALIGNMENT = 64 };

static const struct dtype {
    const char *code;
    shoal_type type;
    bool is_bool;
} dtypes[] = {
    {"b1", SHOAL_U8, true},   {"u1", SHOAL_U8, false},  {"i1", SHOAL_I8, false},
    {"u2", SHOAL_U16, false}, {"i2", SHOAL_I16, false}, {"u4", SHOAL_U32, false},
    {"i4", SHOAL_I32, false}, {"u8", SHOAL_U64, false}, {"i8", SHOAL_I64, false},
    {"f2", SHOAL_F16, false}, {"f4", SHOAL_F32, false}, {"f8", SHOAL_F64, false},
};

enum { DTYPE_COUNT = sizeof dtypes / sizeof dtypes[0] };

typedef struct parser {
    const char *next; /* a zero byte follows the dictionary, and stops every scan */
    const char *end;
    const io_input *input; /* read as far as `end` */
    io_npy_header *header;
    io_error *error;
} parser;

typedef struct string {
    const char *text;
    size_t length;
} string;

static bool equals(string found, const char *wanted)
{
    return found.length == strlen(wanted) && memcmp(found.text, wanted, found.length) == 0;
}

static bool reject(const parser *p, const char *cause)
{
    const size_t left = (size_t)(p->end - p->next);
    io_bad_input(p->error, p->input->name, "byte %zu: bad .npy header: %s", p->input->offset - left,
                 cause);
    return false;
}

static void skip_blanks(parser *p)
{
    p->next += strspn(p->next, " \t\r\n");
}

static bool take(parser *p, const char *token)
{
    skip_blanks(p);
    const size_t length = strlen(token);
    if (strncmp(p->next, token, length) != 0)
        return false;
    p->next += length;
    return true;
}

static bool parse_string(parser *p, string *result)
{
    if (!take(p, "'") && !take(p, "\""))
        return reject(p, "expected a quoted string");
    const char *closing = strchr(p->next, p->next[-1]);
    if (closing == NULL)
        return reject(p, "a quote is not closed");
    *result = (string){p->next, (size_t)(closing - p->next)};
    p->next = closing + 1;
    return true;
}

static bool reject_dtype(const parser *p, const char *name)
{
    io_bad_input(
        p->error, p->input->name,
        "can't read the dtype %s; shoal reads bool, integers, float16, float32 and float64", name);
    return false;
}

static bool parse_dtype(parser *p)
{
    if (take(p, "["))
        return reject_dtype(p, "of a structured array");
    string whole;
    if (!parse_string(p, &whole))
        return false;
    const size_t order_length = strspn(whole.text, "<>|=") > 0;
    const string code = {whole.text + order_length, whole.length - order_length};
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        if (equals(code, dtypes[i].code)) {
            p->header->type = dtypes[i].type;
            p->header->is_bool = dtypes[i].is_bool;
            p->header->is_big_endian = whole.text[0] == '>';
            return true;
        }
    }
    const io_excerpt quoted = io_excerpt_of(whole.text - 1, whole.length + 2);
    return reject_dtype(p, quoted.text);
}

static bool parse_order(parser *p)
{
    p->header->is_fortran_order = take(p, "True");
    return p->header->is_fortran_order || take(p, "False") || reject(p, "expected True or False");
}

static bool parse_shape(parser *p)
{
    io_npy_header *header = p->header;
    if (!take(p, "("))
        return reject(p, "expected '(' to start the shape");
    for (bool may_go_on = true; !take(p, ")"); may_go_on = take(p, ",")) {
        if (!may_go_on)
            return reject(p, "expected ',' or ')' in the shape");
        if (*p->next < '0' || *p->next > '9')
            return reject(p, "expected a length in the shape");
        if (header->axes == IO_NPY_MOST_AXES)
            return reject(p, "the shape has too many axes");
        char *end = NULL;
        const unsigned long long length = strtoull(p->next, &end, 10);
        if (length > PTRDIFF_MAX)
            return reject(p, "a length in the shape is too large");
        header->shape[header->axes++] = (size_t)length;
        p->next = end + (*end == 'L'); /* as Python 2 wrote long integers */
    }
    return true;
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
    string key;
    if (!parse_string(p, &key))
        return false;
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        if (equals(key, entries[i].key) && !seen[i]) {
            seen[i] = true;
            return take(p, ":") ? entries[i].parse_value(p) : reject(p, "expected ':'");
        }
    }
    p->next = key.text;
    return reject(p, "a key is unknown or repeated");
}

static bool count_elements(const parser *p)
{
    io_npy_header *header = p->header;
    const size_t type_size = shoal_type_size(header->type);
    ptrdiff_t bytes = (ptrdiff_t)type_size;
    for (size_t axis = 0; axis < header->axes; axis++) {
        if (__builtin_mul_overflow(bytes, header->shape[axis], &bytes))
            return reject(p, "the shape is too large");
    }
    header->count = (size_t)bytes / type_size;
    return true;
}

static bool parse_dictionary(parser *p)
{
    bool seen[ENTRY_COUNT] = {false};
    if (!take(p, "{"))
        return reject(p, "expected '{'");
    for (bool may_go_on = true; !take(p, "}"); may_go_on = take(p, ",")) {
        if (!may_go_on)
            return reject(p, "expected ',' or '}'");
        if (!parse_entry(p, seen))
            return false;
    }
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        if (!seen[i])
            return reject(p, entries[i].if_missing);
    }
    if (!count_elements(p))
        return false;
    skip_blanks(p);
    return p->next == p->end || reject(p, "expected only blanks after '}'");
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

static bool read_dictionary_length(io_input *input, size_t *length, io_error *error)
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
    unsigned char bytes[4] = {0};
    if (!read_exactly(input, bytes, major == 1 ? 2 : 4, error))
        return false;
    *length = bytes[0] | (size_t)bytes[1] << 8 | (size_t)bytes[2] << 16 | (size_t)bytes[3] << 24;
    return true;
}

bool io_npy_read_header(io_input *input, io_npy_header *header, io_error *error)
{
    size_t length = 0;
    io_bytes dictionary;
    if (!read_dictionary_length(input, &length, error) ||
        !io_input_take(input, length, &dictionary, error))
        return false;
    *header = (io_npy_header){.axes = 0};
    parser p = {dictionary.data, dictionary.data + dictionary.size, input, header, error};
    const bool succeeded =
        is_complete(input, dictionary.size, length, error) && parse_dictionary(&p);
    free(dictionary.data);
    return succeeded;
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

static const char *dtype_code(const io_npy_header *header)
{
    for (size_t i = 0; i < DTYPE_COUNT; i++) {
        if (dtypes[i].type == header->type && dtypes[i].is_bool == header->is_bool)
            return dtypes[i].code;
    }
    return "V2"; /* NumPy has no bfloat16, and saves one as two opaque bytes */
}

bool io_npy_write_header(io_output *output, const io_npy_header *header, io_error *error)
{
    enum { LENGTH_AT = SIGNATURE_BYTES + VERSION_BYTES, DICTIONARY_AT = LENGTH_AT + 2 };
    char bytes[sizeof(io_npy_shape_text) + 256] = IO_NPY_SIGNATURE "\x01";
    const io_npy_shape_text shape = io_npy_shape_of(header);
    const char *order = header->is_big_endian ? ">" : "<";
    const size_t used =
        DICTIONARY_AT +
        (size_t)snprintf(bytes + DICTIONARY_AT, sizeof bytes - DICTIONARY_AT,
                         "{'descr': '%s%s', 'fortran_order': %s, 'shape': %s, }",
                         shoal_type_size(header->type) == 1 ? "|" : order, dtype_code(header),
                         header->is_fortran_order && header->axes > 1 ? "True" : "False",
                         shape.text);
    const size_t size = (used / DATA_ALIGNMENT + 1) * DATA_ALIGNMENT;
    memset(bytes + used, ' ', size - used);
    bytes[size - 1] = '\n';
    bytes[LENGTH_AT] = (char)((size - DICTIONARY_AT) & 0xFF);
    bytes[LENGTH_AT + 1] = (char)((size - DICTIONARY_AT) >> 8);
    return io_output_write(output, bytes, size, error);
}
