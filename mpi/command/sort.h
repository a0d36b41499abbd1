/* shoal-mpi sort */
#ifndef SHOAL_MPI_COMMAND_SORT_H
#define SHOAL_MPI_COMMAND_SORT_H

#include <shoal/base.h>

typedef struct sort_request {
    const char *input_path; /* NULL if there is nothing to sort, as after --help */
    const char *output_path;
    shoal_type raw_type; /* 0 for a .npy file */
    bool wants_indices;
    shoal_options options;
} sort_request;

/* Collective. Returns the same exit code on every rank. */
int sort_file(const sort_request *asked);

#endif
