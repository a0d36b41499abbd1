/* Argsorting rows that fit the cache by two numeric keys at once. Where the first has many ties,
 * this saves setting up a sort for each. */
#ifndef SHOAL_SORT_RECORDS_TWO_KEYS_H
#define SHOAL_SORT_RECORDS_TWO_KEYS_H

#include "sort/keys.h"
#include "sort/records/records.h"

/* Orders the rows stably by their first two keys, and sets `tied` to 1 where a row has both in
 * common with its predecessor, else to 0. False if the keys don't suit; the arrays then hold
 * nothing. `job` is for words, and the scratch holds `n` of them, or their sort's. */
bool shoal_try_order_by_two_keys(const shoal_row_keys *keys, size_t n, stored_u64 *order,
                                 uint8_t *tied, const shoal_sort_job *job, shoal_arena scratch);

#endif
