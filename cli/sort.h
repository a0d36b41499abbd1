/* The parts of `shoal sort`. Functions that return an int return an exit code. */
#ifndef SHOAL_CLI_SORT_H
#define SHOAL_CLI_SORT_H

#include "io/input.h"
#include "io/names.h"
#include "io/output.h"

typedef struct sort_request {
    const char *input_path;
    const char *output_path; /* NULL without -o */
    bool wants_help;
    bool wants_check;
    bool wants_indices;
    size_t first; /* SIZE_MAX without --first */
    bool has_axis;
    int axis;
    bool is_raw;
    shoal_type raw_type;
    io_key keys[IO_MOST_KEYS];
    size_t key_count;
    shoal_options options;
} sort_request;

int parse_sort_request(int argc, char **argv, sort_request *asked);

void print_sort_help(void);

/* With no output, these check. */
int sort_array(const sort_request *asked, io_input *input, io_output *output);
int sort_table(const sort_request *asked, io_input *input, io_output *output);

#endif
