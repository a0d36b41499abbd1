/* What the sorts of arrays share, in memory and beyond it. */
#ifndef SHOAL_CLI_SORT_ARRAY_H
#define SHOAL_CLI_SORT_ARRAY_H

#include "io/batch.h"
#include "sort_fields.h"

typedef struct array_job {
    const sort_request *asked;
    const char *file;
    io_npy_header layout; /* a scalar has been given one axis; `type` is 0 unless it is numeric */
    bool is_scalar;
    io_dtype dtype;
    size_t item_size;
    field_keys fields; /* for items that are not numeric */
    size_t axis;
} array_job;

static inline bool is_numeric(const array_job *job)
{
    return job->layout.type != 0;
}

/* Resizes `*positions`, which may be NULL and is to be freed after a failure too, and writes the
 * first `kept` of each lane's order. Items that aren't numbers may have more bytes after them. */
bool argsort_lanes(const array_job *job, const lanes *all, size_t kept, int64_t **positions,
                   io_error *error);

/* Whether sort_lanes does without positions. */
bool sorts_in_place(const array_job *job, size_t length, size_t kept);

/* Replaces each lane by the first `kept` items of its order. */
bool sort_lanes(const array_job *job, lanes *all, size_t kept, io_error *error);

/* Finds the first item that belongs before its predecessor. If there is none, `*lane` becomes the
 * count of lanes. */
bool find_disorder(const array_job *job, const lanes *all, size_t *lane, size_t *position,
                   io_error *error);

int report_disorder(const array_job *job, size_t lane, size_t position);

/* The most memory that sorting or checking takes for each item, beside the item. */
double working_bytes_of(const array_job *job);

/* Writes whatever comes before the items, for `count` lanes of this length before --first. */
bool write_array_header(const array_job *job, size_t count, size_t length, io_output *output,
                        io_error *error);

/* Turns numbers between the file's byte order and the host's. */
void swap_numbers(const array_job *job, void *items, size_t count);

/* Replaces lanes that lie as in the file by what is to be written. */
bool make_output(const array_job *job, lanes *all, io_error *error);

/* Fills a batch with items, which began at `start`, and fails once their size proves wrong. */
bool read_items(const array_job *job, io_input *input, size_t start, size_t most_bytes,
                io_batch *batch, io_error *error);

/* For one lane, and for many, that don't fit the budget. The input is at the first item. */
int sort_large_array(const array_job *job, io_input *input, io_output *output);
int sort_slabs(const array_job *job, size_t batch_slabs, io_input *input, io_output *output);

#endif
