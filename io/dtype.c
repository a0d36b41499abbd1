/* A dtype is a string such as '<f8', or a list of fields: (name, dtype) or (name, dtype, shape).
 * A name may be (title, name). Fields lie back to back; padding is a field without a name. */
#include "dtype.h"

#include <stdio.h>
#include <stdlib.h>

#include "memory.h"

enum { MOST_NESTING = 32, MOST_NAME_BYTES = 512, MOST_SIZE_DIGITS = 10, CHARACTER_BYTES = 4 };

char io_dtype_kind_of(shoal_type type)
{
    const char letter = shoal_type_name(type)[0];
    return (char)(letter == 'b' ? 'V' : letter);
}

static shoal_type type_of(char kind, size_t size)
{
    for (shoal_type type = SHOAL_U8; kind != 'V' && shoal_type_name(type) != NULL; type++) {
        if (io_dtype_kind_of(type) == (kind == 'b' ? 'u' : kind) && shoal_type_size(type) == size)
            return type;
    }
    return 0;
}

static bool read_code(io_span code, io_field *field)
{
    field->is_big_endian = *code.next == '>';
    code.next += strspn(code.next, "<>|=") > 0;
    if (io_is_empty(code) || strchr("biufcmMSUV", *code.next) == NULL)
        return false;
    field->kind = *code.next++;
    const io_span digits = io_take_digits(&code);
    if (io_is_empty(digits) || io_length(digits) > MOST_SIZE_DIGITS)
        return false;
    field->size = strtoull(digits.next, NULL, 10) * (field->kind == 'U' ? CHARACTER_BYTES : 1);
    field->type = type_of(field->kind, field->size);
    if (io_is_time(field))
        return field->size == sizeof(int64_t) &&
               (io_is_empty(code) || (*code.next == '[' && code.end[-1] == ']'));
    return io_is_empty(code) && (field->kind != 'b' || field->size == 1);
}

static bool add_field(const io_literal *literal, io_dtype *dtype, io_field field, const char *name)
{
    const char *file = literal->input->name;
    const size_t count = dtype->field_count;
    if ((count & (count - 1)) == 0) {
        io_field *grown = io_resize(dtype->fields, 2 * count, sizeof field, file, literal->error);
        if (grown == NULL)
            return false;
        dtype->fields = grown;
    }
    field.name = io_copy_string(io_span_of(name), file, literal->error);
    if (field.name != NULL)
        dtype->fields[dtype->field_count++] = field;
    return field.name != NULL;
}

static void keep_fields(io_dtype *dtype, size_t count)
{
    while (dtype->field_count > count)
        free(dtype->fields[--dtype->field_count].name);
}

static bool parse_simple(io_literal *literal, io_dtype *dtype, const char *name)
{
    io_span code;
    if (!io_literal_string(literal, &code))
        return false;
    io_field field = {.offset = dtype->item_size};
    if (!read_code(code, &field)) {
        const io_excerpt shown = io_excerpt_of(code.next, io_length(code));
        io_bad_input(literal->error, literal->input->name, "can't read the dtype '%s'%s",
                     shown.text, io_is_word(code, "|o") ? ": it holds pickled Python objects" : "");
        return false;
    }
    dtype->item_size += field.size;
    return add_field(literal, dtype, field, name);
}

static bool expect(io_literal *literal, const char *token)
{
    return io_literal_take(literal, token) ||
           io_literal_reject(literal, "expected a field as (name, dtype) or (name, dtype, shape)");
}

static bool parse_name(io_literal *literal, io_span *name)
{
    if (!io_literal_take(literal, "("))
        return io_literal_string(literal, name);
    io_span title;
    return io_literal_string(literal, &title) && expect(literal, ",") &&
           io_literal_string(literal, name) && expect(literal, ")");
}

/* Replaces what was parsed since `before` by one opaque field: an array of it. */
static bool parse_repeats(io_literal *literal, io_dtype *dtype, const io_dtype *before,
                          const char *name)
{
    size_t shape[IO_NPY_MOST_AXES];
    size_t axes = 0;
    io_field array = {
        .offset = before->item_size, .size = dtype->item_size - before->item_size, .kind = 'V'};
    if (!io_literal_shape(literal, shape, &axes) ||
        !io_literal_multiply(literal, shape, axes, &array.size))
        return false;
    (void)io_literal_take(literal, ",");
    keep_fields(dtype, before->field_count);
    dtype->item_size = array.offset + array.size;
    return add_field(literal, dtype, array, name) && expect(literal, ")");
}

static bool parse_any(io_literal *literal, io_dtype *dtype, const char *name, int depth);

static bool parse_field(io_literal *literal, io_dtype *dtype, const char *outer, int depth)
{
    io_span own = {"", NULL};
    if (!expect(literal, "(") || !parse_name(literal, &own) || !expect(literal, ","))
        return false;
    char name[MOST_NAME_BYTES];
    (void)snprintf(name, sizeof name, "%s%s%.*s", outer, depth > 0 ? "." : "",
                   (int)(io_length(own) < sizeof name ? io_length(own) : sizeof name), own.next);
    const io_dtype before = *dtype;
    if (!parse_any(literal, dtype, name, depth + 1))
        return false;
    const bool has_comma = io_literal_take(literal, ",");
    if (!io_literal_take(literal, ")") &&
        !(has_comma ? parse_repeats(literal, dtype, &before, name) : expect(literal, ")")))
        return false;
    if (io_is_empty(own) && dtype->field_count == before.field_count + 1 &&
        dtype->fields[before.field_count].kind == 'V')
        keep_fields(dtype, before.field_count);
    return dtype->item_size <= INT32_MAX || io_literal_reject(literal, "an item is too large");
}

static bool parse_any(io_literal *literal, io_dtype *dtype, const char *name, int depth)
{
    if (!io_literal_take(literal, "["))
        return parse_simple(literal, dtype, name);
    if (depth == MOST_NESTING)
        return io_literal_reject(literal, "structures are nested too deeply");
    dtype->is_structured = true;
    for (bool may_go_on = true; !io_literal_take(literal, "]");
         may_go_on = io_literal_take(literal, ",")) {
        if (!may_go_on)
            return io_literal_reject(literal, "expected ',' or ']' after a field");
        if (!parse_field(literal, dtype, name, depth))
            return false;
    }
    return true;
}

bool io_dtype_parse(io_literal *literal, io_dtype *dtype)
{
    (void)io_literal_take(literal, "");
    const char *start = literal->next;
    if (!parse_any(literal, dtype, "", 0))
        return false;
    if (dtype->item_size == 0)
        return io_literal_reject(literal, "the items have no bytes");
    dtype->spelling =
        io_copy_string((io_span){start, literal->next}, literal->input->name, literal->error);
    return dtype->spelling != NULL;
}

void io_dtype_free(io_dtype *dtype)
{
    keep_fields(dtype, 0);
    free(dtype->fields);
    free(dtype->spelling);
    *dtype = (io_dtype){.spelling = NULL};
}
