/* The order of items that are not plain numbers: structures, strings and times. */
#ifndef SHOAL_CLI_SORT_FIELDS_H
#define SHOAL_CLI_SORT_FIELDS_H

#include "sort.h"
#include "sort_lanes.h"

typedef struct field_key {
    const io_field *field;
    bool is_descending;
} field_key;

typedef struct field_keys {
    field_key *keys; /* release with free(), also after a failure */
    size_t count;
} field_keys;

/* The fields that --by names, or else all of them. */
bool choose_fields(const sort_request *asked, const io_dtype *dtype, const char *file,
                   field_keys *chosen, io_error *error);

/* Writes a row of `positions` for each lane, as long as the lane. */
bool argsort_by_fields(const lanes *all, const field_keys *chosen, const shoal_options *options,
                       int64_t *positions, io_error *error);

#endif
