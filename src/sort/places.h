/* A key's place is the number of keys that go before it. For a handful of keys, comparing every
 * pair takes less time than starting a sort, and has no branch to mispredict. */
#ifndef SHOAL_SORT_PLACES_H
#define SHOAL_SORT_PLACES_H

#include <stddef.h>

#include "portable/order.h"

enum {
    MOST_PLACED_KEYS = 15, /* less than the longest vector */
    BEST_PLACED_KEYS = 12  /* more are quicker to widen or to pack */
};

void shoal_sort_by_places(void *keys, size_t n, size_t key_bytes, const shoal_order *order);

/* Writes the first `k` positions. */
void shoal_argsort_by_places(const void *keys, size_t n, size_t key_bytes, const shoal_order *order,
                             size_t k, void *indices, size_t index_bytes);

#endif
