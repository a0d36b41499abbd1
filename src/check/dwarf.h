/* What the readers of DWARF's sections share. */
#ifndef SHOAL_CHECK_DWARF_H
#define SHOAL_CHECK_DWARF_H

#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "check/elf.h"

enum { FIRST_VERSION = 2, LAST_VERSION = 4 };

/* Reading past the end gives zeros. */
static inline shoal_span take(shoal_span *rest, size_t size)
{
    shoal_span taken = {rest->bytes, min_size(size, rest->size)};
    *rest = (shoal_span){rest->bytes + taken.size, rest->size - taken.size};
    return taken;
}

static inline uint64_t take_number(shoal_span *rest, size_t size)
{
    uint64_t number = 0;
    shoal_span taken = take(rest, min_size(size, sizeof number));
    memcpy(&number, taken.bytes, taken.size);
    return number;
}

static inline uint64_t take_leb128(shoal_span *rest, bool is_signed)
{
    uint64_t number = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint64_t byte = take_number(rest, 1);
        number |= (byte & 0x7F) << shift;
        if (!(byte & 0x80))
            return is_signed && (byte & 0x40) ? number | ~(uint64_t)0x7F << shift : number;
    }
    return number;
}

static inline shoal_span take_text(shoal_span *rest)
{
    shoal_span text = take(rest, strnlen(rest->bytes, rest->size));
    (void)take(rest, 1);
    return text;
}

/* Arrays here grow when their count is a power of two. */
static inline bool make_room(void *array, size_t count, size_t element_size)
{
    void *old = NULL;
    memcpy(&old, array, sizeof old);
    void *grown = count & (count - 1) ? old : realloc(old, max_size(2 * count, 1) * element_size);
    if (grown)
        memcpy(array, &grown, sizeof grown);
    return grown != NULL;
}

#endif
