/* Seeded records with fields of every type, and their order as a plain stable sort finds it. */
#ifndef TESTS_LIBRARY_RANDOM_TABLE_H
#define TESTS_LIBRARY_RANDOM_TABLE_H

#include "support/trial.h"

enum { MOST_FIELDS = 5 };

typedef struct random_table {
    trial test; /* its type is that of the first field, if that is a number */
    size_t field_count;
    shoal_field fields[MOST_FIELDS];
    size_t key_bytes[MOST_FIELDS];
    size_t record_bytes;
    char *records;
    size_t *order;
} random_table;

random_table create_table(trial test);
void destroy_table(random_table table);

/* These two return memory for the caller to free. */
void *random_bytes(size_t count, uint64_t seed);
void *gathered(const void *items, size_t item_bytes, const size_t *order, size_t n);

/* Every size at which items are moved in a way of their own, and some between. */
size_t random_item_size(void);

/* Runs `check` on trials of every small size, with low limits, and on a few large ones. */
void run_trials(void (*check)(trial test));

#endif
