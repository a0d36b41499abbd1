/* Records that pass through memory a batch at a time. While one batch is sorted, the next is read
 * and the one before is written. */
#ifndef SHOAL_IO_BATCH_H
#define SHOAL_IO_BATCH_H

#include <string.h>

#include "budget.h"
#include "error.h"

enum { IO_SLOTS = 3 }; /* batches under way */

typedef struct io_batch {
    char *data; /* the records, one after another, and then IO_SPARE_BYTES */
    size_t size;
    size_t count;
    size_t kept;    /* only this many of the sorted records are wanted */
    size_t largest; /* the size of a record, where it varies; for runs only */
    size_t slot;    /* below IO_SLOTS, and different for each batch under way */
} io_batch;

typedef bool io_batch_task(void *context, io_batch *batch, io_error *error);

typedef struct io_stage {
    io_batch_task *run;
    void *context;
} io_stage;

typedef struct io_pass {
    /* The first stage fills a batch and updates `progress`; it ends the pass by leaving the count
     * 0. Each stage sees the batches in order. */
    io_stage stages[IO_SLOTS];
    io_progress progress;
    bool is_continued; /* by the next pass, as far as progress goes */
} io_pass;

bool io_run_pass(io_pass *pass, const io_budget *budget, io_error *error);

/* What a batch may cost. There is a share for each slot, and one for the source of the records. */
static inline size_t io_share_of(const io_budget *budget)
{
    enum { MARGIN_ONE_IN = 32 }; /* for the library's scratch, and for estimates that fall short */
    return (budget->bytes - budget->bytes / MARGIN_ONE_IN) / (IO_SLOTS + 1);
}

/* Gives a batch room for `size` bytes, and keeps what it holds. */
bool io_batch_reserve(io_batch *batch, size_t size, const char *file, io_error *error);

/* Records that vary in size start with it. */
static inline size_t io_record_size(const char *record)
{
    uint32_t size = 0;
    memcpy(&size, record, sizeof size);
    return size;
}

#endif
