/* Sorting more records than fit in memory. Sorted batches become runs, which all lie in one
 * temporary file. A merge takes the least records of all runs into a batch, earlier runs first, and
 * has that sorted again. So the order is that of the sort in memory, and stable if that is. */
#ifndef SHOAL_IO_RUNS_H
#define SHOAL_IO_RUNS_H

#include "batch.h"
#include "spill.h"

typedef struct io_records {
    const char *file; /* for messages */
    size_t size;      /* 0 if each starts with its own, as a uint32_t */
    size_t overhead;  /* what else a record costs in each share of the budget */
    void *context;
    io_batch_task *sort;
    /* Sets `*answer` to whether `left` belongs before `right`. */
    bool (*precedes)(void *context, const char *left, const char *right, bool *answer,
                     io_error *error);
    /* Writes the kept records of a sorted batch as they are. */
    bool (*save)(void *context, io_batch *batch, io_output *output, io_error *error);
} io_records;

/* It starts as zeros but for `budget` and `records`, and needs io_runs_free. */
typedef struct io_runs {
    const io_budget *budget;
    io_records records;
    io_spill *file; /* NULL until there is a run */
    size_t count;
    size_t record_count; /* of all batches that became runs, with what wasn't kept */
    size_t record_bytes;
    size_t largest;
    size_t saved_bytes;
} io_runs;

/* The bytes of a run in the file. All zeros stand before the first run. */
typedef struct io_run {
    off_t next, end;
} io_run;

/* Makes a run of each batch that `read` takes from `input`, unless none of it is kept. In between,
 * `work` sorts the batch, or checks it. */
bool io_runs_form(io_runs *runs, const io_input *input, io_batch_task *read, io_batch_task *work,
                  io_error *error);

/* Has `change` work on each of the first runs as they were formed, and saves them in place. */
bool io_runs_redo(io_runs *runs, size_t count, io_batch_task *change, io_error *error);

/* Merges runs into longer ones, of at most `first` records, until one pass can merge them all. */
bool io_runs_reduce(io_runs *runs, size_t first, io_error *error);

/* After that, hands the `first` records to `deliver` in sorted batches. It can be repeated. */
bool io_runs_merge(const io_runs *runs, size_t first, io_batch_task *deliver, size_t passes_after,
                   io_error *error);

void io_runs_free(io_runs *runs);

/* The rest is for merging. */

/* Moves on to the next run. */
bool io_run_follow(const io_spill *file, io_run *run, io_error *error);

/* What is written between these two is a run. */
bool io_run_start(io_spill *file, io_run *run, io_error *error);
bool io_run_finish(io_spill *file, io_run *run, io_error *error);

#endif
