#include "api/arguments.h"

shoal_status shoal_check_output(const char *function, shoal_array written, shoal_array other)
{
    RETURN_IF_FAILED(check_array(function, written));
    size_t written_bytes = written.count * written.item_bytes;
    size_t other_bytes = other.count * other.item_bytes;
    uintptr_t distance = (uintptr_t)written.start - (uintptr_t)other.start;
    if (written_bytes && other_bytes && (distance < other_bytes || 0 - distance < written_bytes))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s and %s overlap in memory", function,
                          written.name, other.name);
    return SHOAL_OK;
}

shoal_status shoal_check_index_type(const char *function, shoal_type index_type, size_t n)
{
    if (index_type < SHOAL_U32 || index_type > SHOAL_I64)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: the index type must be SHOAL_U32, SHOAL_I32, SHOAL_U64 or SHOAL_I64",
                          function);
    const shoal_type_facts *facts = &shoal_types[index_type];
    if (n > 0 && bit_width(n - 1) > 8U * facts->size - facts->is_signed)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: indices of type %s can't reach position %zu; use a 64-bit type",
                          function, facts->name, n - 1);
    return SHOAL_OK;
}
