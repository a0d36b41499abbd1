#include "value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cli/arguments.h"
#include "cli/diagnostics.h"

/* Keeps every count of bytes within a size_t. */
#define MAX_ELEMENTS (SIZE_MAX / 64)

enum { DEFAULT_RANDOM_INTEGERS = 100 };

/* A NaN as a float and as a double, and an unlikely integer. */
static const unsigned char unwritten[8] = {0xA5, 0xA5, 0xF9, 0x7F, 0xA5, 0xA5, 0xF9, 0x7F};

int make_array(const char *name, element_type element, size_t count, io_array *array)
{
    *array = (io_array){.layout = {.type = element.type,
                                   .is_bool = element.is_bool,
                                   .axes = 1,
                                   .shape = {count},
                                   .count = count},
                        .is_npy = true,
                        .data = calloc(count + 1, shoal_type_size(element.type))};
    if (array->data != NULL)
        return EXIT_DONE;
    return fail(EXIT_SYSTEM, "%s: out of memory for %zu elements", name, count);
}

static int to_c_order(const char *name, io_array *array)
{
    const io_npy_header *layout = &array->layout;
    io_array ordered;
    const int code = make_array(name, element_type_of(layout), layout->count, &ordered);
    if (code != EXIT_DONE)
        return code;
    const size_t size = shoal_type_size(layout->type);
    for (size_t to = 0; to < layout->count; to++) {
        size_t from = 0;
        for (size_t axis = layout->axes, rest = to; axis-- > 0; rest /= layout->shape[axis])
            from = from * layout->shape[axis] + rest % layout->shape[axis];
        memcpy((char *)ordered.data + to * size, (const char *)array->data + from * size, size);
    }
    free(array->data);
    array->data = ordered.data;
    array->layout.is_fortran_order = false;
    return EXIT_DONE;
}

static bool read_npy(const char *name, io_input *input, element_type element, io_array *array,
                     io_error *error)
{
    if (!io_is_npy(input)) {
        io_bad_input(error, input->name, "is no .npy file; numpy.save writes one");
        return false;
    }
    io_npy_header header;
    if (!io_npy_read_header(input, &header, error))
        return false;
    /* A bool is a valid byte, but not the reverse. */
    if (element.type == 0 || (header.type == element.type && (header.is_bool || !element.is_bool)))
        return io_array_read_npy(input, &header, array, error);
    io_bad_input(error, input->name, "holds %s, but %s needs %s; convert it with .astype(\"%s\")",
                 element_type_name(element_type_of(&header)), name, element_type_name(element),
                 element_type_name(element));
    return false;
}

int load_array(const char *name, const char *path, element_type element, io_array *array)
{
    io_error error;
    io_input input;
    if (!io_input_open(&input, path, &error))
        return fail_io(&error);
    const bool succeeded = read_npy(name, &input, element, array, &error);
    io_input_close(&input);
    if (!succeeded)
        return fail_io(&error);
    array->layout.is_big_endian = false;
    if (element.type != 0)
        array->layout.is_bool = element.is_bool;
    return array->layout.is_fortran_order ? to_c_order(name, array) : EXIT_DONE;
}

size_t count_unwritten(const io_array *array, size_t *first)
{
    const size_t size = shoal_type_size(array->layout.type);
    size_t count = 0;
    for (size_t i = 0; i < array->layout.count && size >= sizeof(uint32_t); i++) {
        if (memcmp((const char *)array->data + i * size, unwritten, size) == 0 && count++ == 0)
            *first = i;
    }
    return count;
}

/* What one of the forms below needs. `fields` is the text after its colon, and may be cut up. */
typedef struct recipe {
    kernel_value *value;
    const char *name;
    element_type element;
    char *fields;
    uint64_t seed;
    size_t width; /* the numbers in each of the N elements */
} recipe;

static int make_zeros(recipe *asked)
{
    uint64_t count = 0;
    if (!parse_count(asked->name, asked->fields, 0, MAX_ELEMENTS / asked->width, &count))
        return EXIT_BAD_INPUT;
    return make_array(asked->name, asked->element, count * asked->width, &asked->value->array);
}

static int make_output(recipe *asked)
{
    if (asked->value->parameter->flags & SHOAL_PARAMETER_CONST)
        return fail_usage("%s points to const, so the kernel can't write it, as out: demands",
                          asked->name);
    const int code = make_zeros(asked);
    const io_array *array = &asked->value->array;
    const size_t bytes = code == EXIT_DONE && !asked->element.is_bool ? array_bytes(array) : 0;
    for (size_t i = 0; i < bytes; i++)
        ((unsigned char *)array->data)[i] = unwritten[i % sizeof unwritten];
    asked->value->is_output = true;
    return code;
}

static int make_iota(recipe *asked)
{
    const int code = make_zeros(asked);
    if (code != EXIT_DONE)
        return code;
    const io_array *array = &asked->value->array;
    if ((number)array->layout.count - 1 > highest_number(asked->element))
        return fail_usage("%s: iota:%zu would pass %.0Lf, the largest %s", asked->name,
                          array->layout.count, highest_number(asked->element),
                          element_type_name(asked->element));
    for (size_t i = 0; i < array->layout.count; i++)
        store_element(array->data, i, array->layout.type, (number)i);
    return EXIT_DONE;
}

static int make_list(recipe *asked)
{
    size_t count = asked->fields[0] != '\0';
    for (const char *letter = asked->fields; *letter != '\0'; letter++)
        count += *letter == ',';
    io_array *array = &asked->value->array;
    const int code = make_array(asked->name, asked->element, count, array);
    for (size_t i = 0; i < count && code == EXIT_DONE; i++) {
        number item = 0;
        if (!parse_element(asked->name, strsep(&asked->fields, ","), asked->element, &item))
            return EXIT_BAD_INPUT;
        store_element(array->data, i, array->layout.type, item);
    }
    return code;
}

/* SplitMix64, by Steele, Lea and Flood. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += 0x9E3779B97F4A7C15U;
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EBU;
    return bits ^ (bits >> 31);
}

/* Only double and integer arithmetic, so that a seed gives the same numbers on every machine. */
static number draw(uint64_t *state, shoal_type type, number low, number high)
{
    if (!is_real(type)) {
        const uint64_t widest = (uint64_t)(high - 1 - low);
        const uint64_t bits = next_random(state);
        return low + (number)(widest == UINT64_MAX ? bits : bits % (widest + 1));
    }
    for (;;) {
        const double share = (double)(next_random(state) >> 11) * 0x1p-53;
        const double mixed = (double)low * (1 - share) + (double)high * share;
        const number rounded = as_element(mixed, type);
        if (rounded >= low && rounded < high)
            return rounded;
    }
}

static bool parse_bounds(const recipe *asked, char *bounds, number *low, number *high)
{
    const element_type element = asked->element;
    const char *low_text = strsep(&bounds, ":");
    if (bounds == NULL) {
        fail_usage("%s: random needs both bounds or neither: random:N[:LOW:HIGH]", asked->name);
        return false;
    }
    if (!parse_element(asked->name, low_text, element, low))
        return false;
    /* HIGH is left out, so it may be just beyond the type. */
    const bool is_beyond = !is_real(element.type) && read_number(bounds, element.type, high) &&
                           *high == highest_number(element) + 1;
    if (!is_beyond && !parse_element(asked->name, bounds, element, high))
        return false;
    if (isfinite(*low) && isfinite(*high) && *low < *high)
        return true;
    fail_usage("%s: random needs finite bounds with LOW below HIGH, not %s:%s", asked->name,
               low_text, bounds);
    return false;
}

static int make_random(recipe *asked)
{
    const element_type element = asked->element;
    char *bounds = asked->fields;
    strsep(&bounds, ":");
    number low = 0;
    number high = is_real(element.type) ? 1 : element.is_bool ? 2 : DEFAULT_RANDOM_INTEGERS;
    if (bounds != NULL && !parse_bounds(asked, bounds, &low, &high))
        return EXIT_BAD_INPUT;
    const int code = make_zeros(asked);

    /* Each name has numbers of its own, whatever the other arguments are. */
    uint64_t state = asked->seed;
    for (const char *letter = asked->name; *letter != '\0'; letter++)
        state = next_random(&state) + (unsigned char)*letter;
    state = next_random(&state);
    const io_array *array = &asked->value->array;
    for (size_t i = 0; code == EXIT_DONE && i < array->layout.count; i++)
        store_element(array->data, i, element.type, draw(&state, element.type, low, high));
    return code;
}

static int make_ring(recipe *asked)
{
    uint64_t capacity = 0;
    if (!parse_count(asked->name, asked->fields, 1, MAX_ELEMENTS, &capacity))
        return EXIT_BAD_INPUT;
    const size_t bytes = shoal_ring_bytes(capacity);
    io_array *array = &asked->value->array;
    const int code = make_array(asked->name, (element_type){SHOAL_U8, false}, bytes, array);
    asked->value->is_ring = true;
    return code != EXIT_DONE ? code : exit_code_of(shoal_ring_init(array->data, bytes, capacity));
}

static const struct form {
    const char *name;
    int (*make)(recipe *asked);
} forms[] = {
    {"list", make_list},     {"zeros", make_zeros}, {"iota", make_iota},
    {"random", make_random}, {"out", make_output},
};

enum { FORM_COUNT = sizeof forms / sizeof forms[0] };

/* Moves past "WORD:" if the fields start so. */
static bool take_word(recipe *asked, const char *word)
{
    const size_t length = strlen(word);
    if (strncmp(asked->fields, word, length) != 0 || asked->fields[length] != ':')
        return false;
    asked->fields += length + 1;
    return true;
}

/* Returns 0 if the fields start with no type. */
static shoal_type take_type(recipe *asked)
{
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        if (take_word(asked, shoal_type_name(type)))
            return type;
    }
    return 0;
}

/* Ascend kernels take each buffer as bytes, and cast it. */
static bool may_hold(element_type element, shoal_type type)
{
    return element.type == 0 || element.type == type ||
           (shoal_type_size(element.type) == 1 && !element.is_bool);
}

static int make_from_file(recipe *asked, const char *text)
{
    const char *name = asked->name;
    number ignored = 0;
    if (read_number(text, SHOAL_F64, &ignored))
        return fail_usage("%s is a pointer, so it needs a buffer, such as %s=list:%s or %s=zeros:N",
                          name, name, text, name);
    char *rest = asked->fields;
    const char *word = strsep(&rest, ":");
    if (rest == NULL || strpbrk(word, "./") != NULL || strstr(rest, ".npy") != NULL)
        return load_array(name, text, asked->element, &asked->value->array);
    for (size_t i = 0; i < FORM_COUNT; i++) {
        if (resembles(word, forms[i].name))
            return fail_usage("%s: unknown form '%s:'; did you mean '%s:'?", name, word,
                              forms[i].name);
    }
    return fail_usage("%s: unknown form '%s:'; give list:, zeros:, iota:, random:, out: or a file",
                      name, word);
}

element_type element_for(const shoal_parameter_info *parameter)
{
    if (parameter->type != 0)
        return (element_type){parameter->type, (parameter->flags & SHOAL_PARAMETER_BOOL) != 0};
    return (element_type){parameter->size % sizeof(uint32_t) == 0 ? SHOAL_U32 : SHOAL_U8, false};
}

/* A typedef or a template hides the ring's name, which leaves only its size to go by. */
static bool may_be_a_ring(const shoal_parameter_info *parameter)
{
    const size_t slot_bytes = shoal_ring_bytes(2) - shoal_ring_bytes(1);
    return (parameter->flags & SHOAL_PARAMETER_STRUCT) &&
           parameter->size == shoal_ring_bytes(1) - slot_bytes;
}

static int make_buffer(recipe *asked, const char *text)
{
    const shoal_parameter_info *parameter = asked->value->parameter;
    const char *spelling = parameter->spelling;
    if (strstr(spelling, "shoal_ring") != NULL)
        return take_word(asked, "ring")
                   ? make_ring(asked)
                   : fail_usage("%s is a ring: give %s=ring:CAPACITY", asked->name, asked->name);
    if (may_be_a_ring(parameter) && take_word(asked, "ring"))
        return make_ring(asked);
    const shoal_type named = take_type(asked);
    if (named != 0) {
        if (!may_hold(asked->element, named) && !(parameter->flags & SHOAL_PARAMETER_STRUCT))
            return fail_usage("%s is a '%s', so leave out '%s:'", asked->name, spelling,
                              shoal_type_name(named));
        asked->element.type = named;
        text += strlen(shoal_type_name(named)) + 1;
    }
    for (size_t i = 0; i < FORM_COUNT; i++) {
        if (!take_word(asked, forms[i].name))
            continue;
        const bool needs_no_type = forms[i].make == make_zeros || forms[i].make == make_output;
        if (asked->element.type == 0 && needs_no_type && parameter->size > 0)
            asked->element = element_for(parameter);
        if (named == 0 && asked->element.type != 0)
            asked->width = parameter->size / shoal_type_size(asked->element.type);
        if (asked->element.type != 0)
            return forms[i].make(asked);
        return fail_usage("%s is a '%s', so name the type of its numbers and count those, as in "
                          "%s=f32:%s",
                          asked->name, spelling, asked->name, text);
    }
    return make_from_file(asked, text);
}

static int make_scalar(kernel_value *value, element_type element, const char *text)
{
    const shoal_parameter_info *parameter = value->parameter;
    number scalar = 0;
    if (!parse_element(parameter->name, text, element, &scalar))
        return EXIT_BAD_INPUT;
    if (is_real(element.type))
        value->scalar = shoal_real_argument((double)scalar);
    else if (scalar < 0)
        value->scalar = shoal_signed_argument((int64_t)scalar);
    else
        value->scalar = shoal_unsigned_argument((uint64_t)scalar);
    return EXIT_DONE;
}

/* With `prefix` before the text. */
static int make_elements(kernel_value *value, const char *prefix, const char *text, uint64_t seed)
{
    const shoal_parameter_info *parameter = value->parameter;
    const element_type element = {parameter->type, (parameter->flags & SHOAL_PARAMETER_BOOL) != 0};
    char *copy = malloc(strlen(prefix) + strlen(text) + 1);
    if (copy == NULL)
        return fail(EXIT_SYSTEM, "out of memory");
    memcpy(stpcpy(copy, prefix), text, strlen(text) + 1);
    const int code = make_buffer(&(recipe){value, parameter->name, element, copy, seed, 1}, text);
    free(copy);
    return code;
}

int make_value(kernel_value *value, const char *text, uint64_t seed)
{
    if (is_pointer(value->parameter))
        return make_elements(value, "", text, seed);
    return make_scalar(value, element_for(value->parameter), text);
}

int make_block(kernel_value *value, const char *text, uint64_t seed, size_t bytes,
               bool may_be_short)
{
    const char *name = value->parameter->name;
    const bool is_list =
        strchr(text, ':') == NULL && strchr(text, '/') == NULL && strstr(text, ".npy") == NULL;
    if (is_list && value->parameter->type == 0)
        return fail_usage("%s is a '%s', so give its members one by one, as %s%s.MEMBER=VALUE",
                          name, value->parameter->spelling, name,
                          value->parameter->count > 1 ? "[0]" : "");
    const int code = make_elements(value, is_list ? "list:" : "", text, seed);
    if (code != EXIT_DONE)
        return code;
    const size_t given = array_bytes(&value->array);
    if (given > bytes || (given < bytes && (!may_be_short || value->is_output)))
        return fail_usage("%s holds %zu numbers, but was given %zu", name,
                          bytes / shoal_type_size(value->array.layout.type),
                          value->array.layout.count);
    value->scalar = shoal_bytes_argument(value->array.data, bytes);
    return EXIT_DONE;
}
