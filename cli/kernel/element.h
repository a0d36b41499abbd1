/* Single numbers of any element type. */
#ifndef SHOAL_CLI_KERNEL_ELEMENT_H
#define SHOAL_CLI_KERNEL_ELEMENT_H

#include "io/npy.h"

/* On x86-64 and AArch64 it holds every double and every 64-bit integer exactly. */
typedef long double number;

typedef struct element_type {
    shoal_type type;
    bool is_bool; /* held as SHOAL_U8 */
} element_type;

static inline element_type element_type_of(const io_npy_header *layout)
{
    return (element_type){layout->type, layout->is_bool};
}

static inline bool is_real(shoal_type type)
{
    return type >= SHOAL_F16;
}

/* As NumPy spells it: "float32", "bool". */
const char *element_type_name(element_type element);

/* The range of an integer type, or the finite range of a floating-point one. */
number lowest_number(element_type element);
number highest_number(element_type element);

/* Reads 7, -1.5, 1e6, 2^20, 0xff, inf, nan, true or false, rounded to a floating-point `type`. */
bool read_number(const char *text, shoal_type type, number *value);

/* Reads a number that the type can hold, or says why not. `name` is the argument's. */
bool parse_element(const char *name, const char *text, element_type element, number *value);

number load_element(const void *data, size_t index, shoal_type type);

/* What a floating-point type makes of a value in its range. */
number as_element(number value, shoal_type type);

/* `value` is in the type's range. */
void store_element(void *data, size_t index, shoal_type type, number value);

typedef struct number_text {
    char text[48];
} number_text;

/* Few digits, but enough to read back as the same value of the type. */
number_text text_of_number(number value, shoal_type type);

#endif
