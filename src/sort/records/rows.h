/* Stable argsort of rows by several keys. */
#ifndef SHOAL_SORT_RECORDS_ROWS_H
#define SHOAL_SORT_RECORDS_ROWS_H

#include "sort/keys.h"
#include "sort/records/records.h"

shoal_need shoal_order_rows_need;

/* `n` is at least 2. */
void shoal_order_rows(const shoal_row_keys *keys, size_t n, stored_u64 *order,
                      const shoal_sort_job *job, shoal_arena scratch);

#endif
