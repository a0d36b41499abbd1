/* What a sort may use, and how it tells of its progress when the input doesn't fit. */
#ifndef SHOAL_IO_BUDGET_H
#define SHOAL_IO_BUDGET_H

#include <stddef.h>

/* One pass over the data. */
typedef struct io_progress {
    const char *activity; /* such as "merging"; NULL once the pass is over */
    size_t done;          /* bytes */
    size_t total;         /* 0 if it is unknown */
    size_t passes_after;  /* as far as is known */
} io_progress;

typedef struct io_budget {
    size_t bytes;
    const char *folder; /* for temporary files */
    /* May be NULL. It is called on the caller's thread as a pass starts, goes on and ends. */
    void (*report)(const io_progress *progress);
} io_budget;

#endif
