/* Memory between two inaccessible pages. */
#ifndef TESTS_SUPPORT_GUARDED_H
#define TESTS_SUPPORT_GUARDED_H

#include <stddef.h>

typedef enum placement { AT_START, AT_END, MISALIGNED, PLACEMENT_COUNT } placement;

typedef struct guarded {
    void *data;
    size_t bytes;
    unsigned char *pages;
    size_t page_bytes;
} guarded;

/* Holds a copy of `contents`, unless that is NULL. */
guarded guarded_create(const void *contents, size_t bytes, placement where);

/* Fails the test if the accessible bytes around the data were written. */
void guarded_destroy(guarded memory);

#endif
