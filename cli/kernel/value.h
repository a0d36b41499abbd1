/* The VALUE of an ARG=VALUE, made on the host. Functions return an exit code. */
#ifndef SHOAL_CLI_KERNEL_VALUE_H
#define SHOAL_CLI_KERNEL_VALUE_H

#include "element.h"
#include "io/array.h"

typedef struct kernel_value {
    const shoal_parameter_info *parameter;
    shoal_argument scalar; /* for a parameter that is no pointer */
    io_array array;        /* for a pointer: what its buffer starts with, in C order */
    bool is_output;        /* out:N */
    bool is_ring;          /* ring:N; the array holds the ring's bytes */
    bool is_borrowed;      /* the array and its buffer are another job's */
} kernel_value;

static inline bool is_pointer(const shoal_parameter_info *parameter)
{
    return (parameter->flags & SHOAL_PARAMETER_POINTER) != 0;
}

static inline bool is_writable(const shoal_parameter_info *parameter)
{
    return is_pointer(parameter) && (parameter->flags & SHOAL_PARAMETER_CONST) == 0;
}

static inline size_t array_bytes(const io_array *array)
{
    return array->layout.count * shoal_type_size(array->layout.type);
}

/* Fills in a zeroed value whose parameter is set. The caller frees array.data, also after a
 * failure. */
int make_value(kernel_value *value, const char *text, uint64_t seed);

/* The same for a variable, or for an array or struct that is passed by value. It has this many
 * bytes, of which the value may give only the first if `may_be_short`. Numbers need no "list:". */
int make_block(kernel_value *value, const char *text, uint64_t seed, size_t bytes,
               bool may_be_short);

/* The type of its numbers; for a struct of several types, the words or bytes that it is made of. */
element_type element_for(const shoal_parameter_info *parameter);

/* An array of zeros with one axis. */
int make_array(const char *name, element_type element, size_t count, io_array *array);

/* Reads a .npy file into C order. Its type must be `element`, unless that is 0. */
int load_array(const char *name, const char *path, element_type element, io_array *array);

/* Counts the elements that still have the pattern which out:N starts with. Elements of under four
 * bytes are never counted, since a kernel may well write that value. */
size_t count_unwritten(const io_array *array, size_t *first);

#endif
