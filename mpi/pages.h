/* Where a rank's keys are while they are exchanged and merged.
 *
 * Fresh memory can cost more than the exchange and the merge together, so arriving keys go where
 * others have left. The keys that a rank brought, and then those that arrive, are numbered by one
 * run of addresses, which is divided into pages. A page lies in a frame: one of the equal parts of
 * the caller's arrays, or a spare one. There are spares enough for the worst case, but they are
 * touched only when no other frame is free. */
#ifndef SHOAL_MPI_PAGES_H
#define SHOAL_MPI_PAGES_H

#include "job.h"

/* Addresses from `first` up to `end`. */
typedef struct span {
    size_t first, end;
} span;

typedef struct page {
    size_t frame;
    size_t live; /* its keys that are yet to be sent or merged */
} page;

struct pager {
    const mpi_job *job;
    size_t page_keys;
    size_t first_arrival; /* the address of the first key that arrives */
    size_t first_spare;   /* the number of frames in the caller's arrays; the last may be short */
    size_t first_fresh;   /* the first spare that has never been used */
    page *pages;
    size_t *occupants; /* the page in each frame */
    span *pieces;      /* of the keys from each rank that are yet to be merged */
    char *spare_keys, *spare_values;
};

/* On a rank with these counts. A page's keys fit one message, and so do its values. */
size_t shoal_mpi_page_keys(const mpi_job *job, rank_counts counts);

pager shoal_mpi_lay_out_pages(const mpi_job *job, layout *memory);

/* Starts with the keys that were brought where they are, and the pages of those to come nowhere. */
void shoal_mpi_start_pages(pager *all, size_t arriving);

/* The keys of a span that lie in its first page. A page that is nowhere gets a frame. */
shoal_sorted_run shoal_mpi_locate(pager *all, span keys);

/* These keys have been sent or merged. */
void shoal_mpi_release(pager *all, span keys);

/* Moves pages away from these positions of the caller's arrays, to frames that lie after them. */
void shoal_mpi_vacate(pager *all, size_t first, size_t end);

/* How many of a span's keys lie in its first page. */
static inline size_t keys_in_first_page(span keys, size_t page_keys)
{
    return min_size(keys.end - keys.first, page_keys - keys.first % page_keys);
}

#endif
