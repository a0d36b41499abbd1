#include "base/versioned.h"

#include <string.h>

#include "base/arithmetic.h"
#include "base/status.h"

enum { LARGEST_PLAUSIBLE_SIZE = 4096 };

shoal_status shoal_read_versioned(const char *function, const shoal_versioned *layout,
                                  const void *given, void *copy)
{
    uint32_t struct_size = *(const uint32_t *)given;
    size_t size = struct_size ? struct_size : layout->first_size;
    size_t last_field_bytes = size > layout->narrow_bytes ? sizeof(uint64_t) : sizeof(uint32_t);
    if (size % last_field_bytes != 0 || size > LARGEST_PLAUSIBLE_SIZE)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: %s.struct_size is %zu, the size of no %s; start from %s", function,
                          layout->argument, size, layout->type, layout->initialiser);
    for (size_t i = layout->size; i < size; i++)
        if (((const char *)given)[i] != 0)
            return shoal_fail(SHOAL_ERROR_ARGUMENT,
                              "%s: byte %zu of the %s sets a field that shoal %s lacks", function,
                              i, layout->argument, shoal_version());
    memset(copy, 0, layout->size);
    memcpy(copy, given, min_size(size, layout->size));
    return SHOAL_OK;
}
