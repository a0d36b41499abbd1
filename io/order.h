/* Ordering a table's rows by the readings that its columns were given. */
#ifndef SHOAL_IO_ORDER_H
#define SHOAL_IO_ORDER_H

#include "table.h"

/* As io_table_sort, without regard to rival readings. It gives up table->keys. */
bool io_order_rows(io_table *table, size_t first, io_error *error);

#endif
