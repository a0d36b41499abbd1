/* A launch's arguments, checked against the kernel's signature and converted to its types. */
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/types.h"
#include "device/program.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a narrow integer starts a wide one");

/* The binders below leave the parameter's name out of their messages; the caller adds it. */
#define refuse(...) shoal_fail(SHOAL_ERROR_ARGUMENT, __VA_ARGS__)

static shoal_status bind_pointer(const shoal_device *device, const shoal_parameter_info *parameter,
                                 const shoal_argument *argument, shoal_value *value)
{
    if (argument->kind != SHOAL_ARGUMENT_BUFFER)
        return refuse("it takes a buffer, not a number");
    shoal_buffer *buffer = argument->as.buffer;
    if (buffer && buffer->device != device)
        return refuse("the buffer belongs to another device (%s) than the queue (%s)",
                      buffer->device->info.selector, device->info.selector);
    size_t size = buffer ? buffer->size : 0;
    if (argument->offset > size)
        return refuse("the offset %" PRIu64 " is past the end of a buffer of %zu bytes",
                      argument->offset, size);
    size_t element_bytes = shoal_is_type(parameter->type) ? shoal_types[parameter->type].size : 1;
    if (argument->offset & (element_bytes - 1))
        return refuse("the offset %" PRIu64 " is no multiple of the element's %zu bytes",
                      argument->offset, element_bytes);
    *value = (shoal_value){.buffer = buffer, .as.offset = argument->offset};
    return SHOAL_OK;
}

static shoal_status bind_integer(const shoal_parameter_info *parameter,
                                 const shoal_argument *argument, shoal_value *value)
{
    if (argument->kind == SHOAL_ARGUMENT_REAL)
        return refuse("it takes an integer, not a floating-point number");
    const shoal_type_facts *type = &shoal_types[parameter->type];
    unsigned bits = parameter->flags & SHOAL_PARAMETER_BOOL ? 1 : 8U * type->size - type->is_signed;
    uint64_t most = UINT64_MAX >> (64 - bits);
    int64_t least = type->is_signed ? -(int64_t)most - 1 : 0;

    uint64_t given = argument->as.unsigned_value;
    bool is_negative = argument->kind == SHOAL_ARGUMENT_SIGNED && argument->as.signed_value < 0;
    if (is_negative ? argument->as.signed_value < least : given > most)
        return refuse("%s%" PRIu64 " is outside its range, %" PRId64 " to %" PRIu64,
                      is_negative ? "-" : "", is_negative ? 0 - given : given, least, most);
    memcpy(value->as.bytes, &given, sizeof given);
    return SHOAL_OK;
}

/* Straight to the parameter's type, because an integer that went through double would round twice.
 */
#define NUMBER_AS(type, argument)                                                                  \
    ((argument)->kind == SHOAL_ARGUMENT_REAL     ? (type)(argument)->as.real_value                 \
     : (argument)->kind == SHOAL_ARGUMENT_SIGNED ? (type)(argument)->as.signed_value               \
                                                 : (type)(argument)->as.unsigned_value)

static shoal_status bind_float(const shoal_argument *argument, shoal_value *value)
{
    /* Half a unit above FLT_MAX. What lies below rounds to a float, like 3.4028235e38. */
    const double overflow = 0x1.ffffffp127;
    double real = argument->kind == SHOAL_ARGUMENT_REAL ? argument->as.real_value : 0;
    if (isfinite(real) && fabs(real) >= overflow)
        return refuse("%g is beyond the largest float, %g", real, (double)FLT_MAX);
    float number = NUMBER_AS(float, argument);
    memcpy(value->as.bytes, &number, sizeof number);
    return SHOAL_OK;
}

static shoal_status bind_scalar(const shoal_parameter_info *parameter,
                                const shoal_argument *argument, shoal_value *value)
{
    if (argument->kind == SHOAL_ARGUMENT_BUFFER)
        return refuse("it takes a number, not a buffer");
    if (argument->offset != 0)
        return refuse("only a buffer has an offset");
    *value = (shoal_value){0};
    if (parameter->type >= SHOAL_U8 && parameter->type <= SHOAL_I64)
        return bind_integer(parameter, argument, value);
    if (parameter->type == SHOAL_F32)
        return bind_float(argument, value);
    if (parameter->type != SHOAL_F64)
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "this type can be passed only in a buffer");
    double number = NUMBER_AS(double, argument);
    memcpy(value->as.bytes, &number, sizeof number);
    return SHOAL_OK;
}

static shoal_status bind(const shoal_device *device, const shoal_parameter_info *parameter,
                         const shoal_argument *argument, shoal_value *value)
{
    if (argument->kind < SHOAL_ARGUMENT_BUFFER || argument->kind > SHOAL_ARGUMENT_MEMBERS)
        return refuse("%" PRIu64 " is no shoal_argument_kind", argument->kind);
    if (argument->kind > SHOAL_ARGUMENT_REAL)
        return refuse("only a struct, or an array in one, takes bytes or members");
    return parameter->flags & SHOAL_PARAMETER_POINTER
               ? bind_pointer(device, parameter, argument, value)
               : bind_scalar(parameter, argument, value);
}

/* A struct's words, and how far into them the part is that is being bound. */
typedef struct place {
    const shoal_device *device;
    shoal_value *words;
    size_t offset;
} place;

static void store_bytes(place to, const void *bytes, size_t size)
{
    for (size_t i = 0, at = to.offset; i < size; i++, at++)
        to.words[at / SHOAL_WORD_BYTES].as.bytes[at % SHOAL_WORD_BYTES] =
            ((const unsigned char *)bytes)[i];
}

static bool holds_pointers(const shoal_parameter_info *part)
{
    bool holds = part->flags & SHOAL_PARAMETER_POINTER;
    for (size_t i = 0; i < part->member_count && !holds; i++)
        holds = holds_pointers(part->members[i]);
    return holds;
}

static shoal_status bind_bytes(place to, const shoal_parameter_info *part,
                               const shoal_argument *argument)
{
    if (holds_pointers(part))
        return refuse("it holds a pointer, so give it with shoal_members_argument");
    if (argument->offset != part->size * part->count)
        return refuse("it has %zu bytes, but was given %" PRIu64, part->size * part->count,
                      argument->offset);
    if (!argument->as.bytes)
        return refuse("its bytes are NULL");
    store_bytes(to, argument->as.bytes, argument->offset);
    return SHOAL_OK;
}

static shoal_status bind_part(place to, const shoal_parameter_info *part,
                              const shoal_argument *argument);

static shoal_status bind_members(place to, const shoal_parameter_info *whole,
                                 const shoal_argument *argument)
{
    bool is_array = whole->count > 1;
    size_t count = is_array ? whole->count : whole->member_count;
    if (argument->offset != count || (count && !argument->as.members))
        return refuse("it has %zu %s, but was given %" PRIu64, count,
                      is_array ? "elements" : "members",
                      argument->as.members ? argument->offset : 0);
    shoal_parameter_info element = *whole;
    element.count = 1;
    size_t stride = whole->flags & SHOAL_PARAMETER_POINTER ? SHOAL_WORD_BYTES : whole->size;
    for (size_t i = 0; i < count; i++) {
        const shoal_parameter_info *part = is_array ? &element : whole->members[i];
        place inside = {to.device, to.words, to.offset + (is_array ? i * stride : part->offset)};
        shoal_status status = bind_part(inside, part, &argument->as.members[i]);
        if (status != SHOAL_OK)
            return is_array ? shoal_fail(status, "element %zu: %s", i, shoal_last_error())
                            : shoal_fail(status, "member %s: %s", part->name, shoal_last_error());
    }
    return SHOAL_OK;
}

static shoal_status bind_part(place to, const shoal_parameter_info *part,
                              const shoal_argument *argument)
{
    if (part->count > 1 || shoal_is_struct_value(part)) {
        if (argument->kind == SHOAL_ARGUMENT_BYTES)
            return bind_bytes(to, part, argument);
        if (argument->kind == SHOAL_ARGUMENT_MEMBERS)
            return bind_members(to, part, argument);
        return refuse("it takes shoal_bytes_argument or shoal_members_argument");
    }
    shoal_value value;
    RETURN_IF_FAILED(bind(to.device, part, argument, &value));
    if (part->flags & SHOAL_PARAMETER_POINTER)
        to.words[to.offset / SHOAL_WORD_BYTES] = value;
    else
        store_bytes(to, value.as.bytes, part->size);
    return SHOAL_OK;
}

static shoal_status bind_parameter(const shoal_device *device,
                                   const shoal_parameter_info *parameter,
                                   const shoal_argument *argument, shoal_value *words)
{
    if (!shoal_is_struct_value(parameter))
        return bind(device, parameter, argument, words);
    memset(words, 0, shoal_words_of(parameter) * sizeof *words);
    return bind_part((place){device, words, 0}, parameter, argument);
}

static const char *gap_after(const char *spelling)
{
    return *spelling && spelling[strlen(spelling) - 1] == '*' ? "" : " ";
}

static shoal_status refuse_count(const shoal_kernel_info *kernel, size_t count)
{
    shoal_set_error("kernel %s(", kernel->name);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const shoal_parameter_info *parameter = kernel->parameters[i];
        shoal_set_error("%s%s%s%s%s", shoal_last_error(), i ? ", " : "", parameter->spelling,
                        gap_after(parameter->spelling), parameter->name);
    }
    return refuse("%s) takes %zu argument%s, but was given %zu", shoal_last_error(),
                  kernel->parameter_count, kernel->parameter_count == 1 ? "" : "s", count);
}

shoal_status shoal_bind_arguments(const shoal_launch_plan *plan, const shoal_argument *arguments,
                                  size_t count, shoal_value values[SHOAL_MOST_PARAMETERS])
{
    const shoal_kernel_facts *facts = plan->kernel->facts;
    const shoal_kernel_info *kernel = &facts->signature;
    if (count != kernel->parameter_count)
        return refuse_count(kernel, count);
    for (size_t i = 0; i < count; i++) {
        const shoal_parameter_info *parameter = kernel->parameters[i];
        shoal_status status =
            bind_parameter(plan->program->device, parameter, &arguments[i], values);
        if (UNLIKELY(status != SHOAL_OK))
            return shoal_fail(status, "kernel %s, argument %zu (%s%s%s): %s", kernel->name, i + 1,
                              parameter->spelling, gap_after(parameter->spelling), parameter->name,
                              shoal_last_error());
        values += shoal_words_of(parameter);
    }
    for (size_t i = 0; i < facts->variable_count; i++)
        values[i] = (shoal_value){.buffer = plan->program->variables[facts->variables[i]]};
    return SHOAL_OK;
}
