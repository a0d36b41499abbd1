/* What the library knows about each key type. */
#ifndef SHOAL_BASE_TYPES_H
#define SHOAL_BASE_TYPES_H

#include <shoal/base.h>

#include "portable/order.h"

typedef struct shoal_type_facts {
    const char *name;
    uint8_t size;
    bool is_signed;
    uint8_t exponent_bits; /* 0 for integers */
} shoal_type_facts;

extern const shoal_type_facts shoal_types[SHOAL_F64 + 1] __attribute__((visibility("hidden")));

static inline bool shoal_is_type(shoal_type type)
{
    return type >= SHOAL_U8 && type <= SHOAL_F64;
}

static inline shoal_order shoal_order_of(shoal_type type, uint32_t flags)
{
    const shoal_type_facts *facts = &shoal_types[type];
    return shoal_make_order(facts->size * 8U, facts->is_signed, facts->exponent_bits,
                            flags & SHOAL_DESCENDING, flags & SHOAL_NAN_FIRST);
}

#endif
