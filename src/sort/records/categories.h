/* A column of wide numbers with few distinct values, such as ids or dates, as 16-bit codes in the
 * same order. Those are sorted by counting, and their ties are cheap to find. */
#ifndef SHOAL_SORT_RECORDS_CATEGORIES_H
#define SHOAL_SORT_RECORDS_CATEGORIES_H

#include "sort/records/records.h"

/* Writes a code for each of `n` rows, or returns false if the values are too many, or the scratch
 * too small: it takes under 8 bytes a row. `column` is as column_at gives it. */
bool shoal_try_coding_categories(const shoal_column *column, size_t n, uint16_t *codes,
                                 const shoal_sort_job *job, shoal_arena scratch);

#endif
