/* Putting items in the order that an argsort has found: item order[i] moves to position i. These
 * leave rubbish in `order`. */
#ifndef SHOAL_SORT_RECORDS_PERMUTE_H
#define SHOAL_SORT_RECORDS_PERMUTE_H

#include "base/memory.h"
#include "sort/keys.h"

/* 0 for items of up to 8 bytes. */
size_t shoal_permute_bytes(size_t n, size_t item_bytes);
void shoal_permute(stored_u64 *order, size_t n, void *items, size_t item_bytes, unsigned threads,
                   shoal_arena scratch);

/* Keys are of 1, 2, 4 or 8 bytes. */
size_t shoal_permute_pairs_bytes(size_t n, size_t key_bytes, size_t value_bytes);
void shoal_permute_pairs(stored_u64 *order, size_t n, void *keys, size_t key_bytes, void *values,
                         size_t value_bytes, unsigned threads, shoal_arena scratch);

/* Sets each order[i] to i. */
void shoal_identity_order(stored_u64 *order, size_t n, unsigned threads);

#endif
