#include "element.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostics.h"
#include "workload/half.h"

_Static_assert(LDBL_MANT_DIG >= 64, "a number must hold every 64-bit integer");

static const struct {
    const char *name;
    number lowest;
    number highest;
} types[] = {
    [SHOAL_U8] = {"uint8", 0, UINT8_MAX},
    [SHOAL_I8] = {"int8", INT8_MIN, INT8_MAX},
    [SHOAL_U16] = {"uint16", 0, UINT16_MAX},
    [SHOAL_I16] = {"int16", INT16_MIN, INT16_MAX},
    [SHOAL_U32] = {"uint32", 0, UINT32_MAX},
    [SHOAL_I32] = {"int32", INT32_MIN, INT32_MAX},
    [SHOAL_U64] = {"uint64", 0, UINT64_MAX},
    [SHOAL_I64] = {"int64", INT64_MIN, INT64_MAX},
    [SHOAL_F16] = {"float16", -0x1.FFCp15, 0x1.FFCp15},
    [SHOAL_BF16] = {"bfloat16", -0x1.FEp127, 0x1.FEp127},
    [SHOAL_F32] = {"float32", -FLT_MAX, FLT_MAX},
    [SHOAL_F64] = {"float64", -DBL_MAX, DBL_MAX},
};

const char *element_type_name(element_type element)
{
    return element.is_bool ? "bool" : types[element.type].name;
}

number lowest_number(element_type element)
{
    return types[element.type].lowest;
}

number highest_number(element_type element)
{
    return element.is_bool ? 1 : types[element.type].highest;
}

/* Each type has its own function, since rounding twice can be off by one bit. */
static number read_decimal(const char *text, shoal_type type, char **end)
{
    if (type == SHOAL_F64)
        return strtod(text, end);
    return is_real(type) ? strtof(text, end) : strtold(text, end);
}

bool read_number(const char *text, shoal_type type, number *value)
{
    if (strcmp(text, "true") == 0 || strcmp(text, "false") == 0) {
        *value = text[0] == 't';
        return true;
    }
    char *end = NULL;
    errno = 0;
    *value = read_decimal(text, type, &end);
    if (end == text || (errno == ERANGE && isinf(*value)))
        return false;
    if (end[0] == '^' && isdigit((unsigned char)end[1])) {
        const number exponent = (number)strtoul(end + 1, &end, 10);
        *value = copysignl(powl(fabsl(*value), exponent), *value);
        return *end == '\0' && isfinite(*value);
    }
    /* C's suffix, as in 0.5f. */
    return *end == '\0' || (is_real(type) && strcmp(end, "f") == 0);
}

bool parse_element(const char *name, const char *text, element_type element, number *value)
{
    const bool is_number = read_number(text, element.type, value);
    const bool is_in_range = *value >= lowest_number(element) && *value <= highest_number(element);
    if (is_real(element.type)) {
        if (is_number && (is_in_range || !isfinite(*value))) {
            *value = as_element(*value, element.type);
            return true;
        }
        fail_usage("%s needs a number that a %s can hold, not '%s'", name,
                   element_type_name(element), text);
        return false;
    }
    if (is_number && is_in_range && *value == truncl(*value))
        return true;
    fail_usage("%s needs a whole number from %.0Lf to %.0Lf, not '%s'", name,
               lowest_number(element), highest_number(element), text);
    return false;
}

number load_element(const void *data, size_t index, shoal_type type)
{
    switch (type) {
    case SHOAL_U8: return ((const uint8_t *)data)[index];
    case SHOAL_I8: return ((const int8_t *)data)[index];
    case SHOAL_U16: return ((const uint16_t *)data)[index];
    case SHOAL_I16: return ((const int16_t *)data)[index];
    case SHOAL_U32: return ((const uint32_t *)data)[index];
    case SHOAL_I32: return ((const int32_t *)data)[index];
    case SHOAL_U64: return ((const uint64_t *)data)[index];
    case SHOAL_I64: return ((const int64_t *)data)[index];
    case SHOAL_F16: return workload_widen_f16(((const uint16_t *)data)[index]);
    case SHOAL_BF16: return workload_widen_bf16(((const uint16_t *)data)[index]);
    case SHOAL_F32: return ((const float *)data)[index];
    default: return ((const double *)data)[index];
    }
}

/* The narrowing rounds towards zero, so the nearest is that or the next; a tie goes to the even. */
static uint16_t nearest_half(number value, shoal_type type)
{
    enum { QUIET_NAN = 0x7FFF };
    uint16_t pair[2];
    pair[0] = (type == SHOAL_F16 ? workload_narrow_f16 : workload_narrow_bf16)((float)value);
    pair[1] = (uint16_t)(pair[0] + 1);
    if (!isfinite(value))
        return isnan(value) ? QUIET_NAN : pair[load_element(pair, 0, type) != value];
    const number below = fabsl(value - load_element(pair, 0, type));
    const number above = fabsl(value - load_element(pair, 1, type));
    return pair[above < below || (above == below && pair[0] % 2 == 1)];
}

void store_element(void *data, size_t index, shoal_type type, number value)
{
    switch (type) {
    case SHOAL_U8: ((uint8_t *)data)[index] = (uint8_t)value; break;
    case SHOAL_I8: ((int8_t *)data)[index] = (int8_t)value; break;
    case SHOAL_U16: ((uint16_t *)data)[index] = (uint16_t)value; break;
    case SHOAL_I16: ((int16_t *)data)[index] = (int16_t)value; break;
    case SHOAL_U32: ((uint32_t *)data)[index] = (uint32_t)value; break;
    case SHOAL_I32: ((int32_t *)data)[index] = (int32_t)value; break;
    case SHOAL_U64: ((uint64_t *)data)[index] = (uint64_t)value; break;
    case SHOAL_I64: ((int64_t *)data)[index] = (int64_t)value; break;
    case SHOAL_F16:
    case SHOAL_BF16: ((uint16_t *)data)[index] = nearest_half(value, type); break;
    case SHOAL_F32: ((float *)data)[index] = (float)value; break;
    default: ((double *)data)[index] = (double)value; break;
    }
}

number as_element(number value, shoal_type type)
{
    union {
        uint16_t half;
        float single;
        double wide;
    } stored;
    store_element(&stored, 0, type, value);
    return load_element(&stored, 0, type);
}

number_text text_of_number(number value, shoal_type type)
{
    number_text result = {"nan"};
    if (isnan(value))
        return result;
    if (!is_real(type) || (value == truncl(value) && fabsl(value) < 1e16L)) {
        (void)snprintf(result.text, sizeof result.text, "%.0Lf", value);
        return result;
    }
    for (int digits = type == SHOAL_F64 ? DBL_DIG : FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        (void)snprintf(result.text, sizeof result.text, "%.*g", digits, (double)value);
        if (read_decimal(result.text, type, NULL) == value)
            break;
    }
    return result;
}
