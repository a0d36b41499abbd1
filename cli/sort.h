/* The parts of `shoal sort`. Functions that return an int return an exit code. */
#ifndef SHOAL_CLI_SORT_H
#define SHOAL_CLI_SORT_H

#include "arguments.h"
#include "io/layout.h"

typedef struct sort_request {
    const char *input_path;
    const char *output_path; /* NULL without -o */
    const char *selector;    /* NULL without --device */
    bool wants_help;
    bool wants_check;
    bool wants_indices;
    size_t first; /* SIZE_MAX without --first */
    bool has_axis;
    int axis;
    bool is_raw;
    shoal_type raw_type;
    bool has_text_option;
    bool has_memory;
    io_budget budget;
    io_table_options table; /* its keys and the library's options serve for arrays too */
} sort_request;

enum {
    OPTION_ARGSORT = FIRST_LONG_OPTION,
    OPTION_ALGORITHM,
    OPTION_AXIS,
    OPTION_BY,
    OPTION_DEVICE,
    OPTION_FIRST,
    OPTION_MEMORY,
    OPTION_NAN_FIRST,
    OPTION_TEMP_DIR,
    OPTION_THREADS,
    OPTION_TYPE,
    /* For text only, as is -t. */
    OPTION_DATES,
    OPTION_DECIMAL,
    OPTION_ENCODING,
    OPTION_FOOTER,
    OPTION_HEADER,
    OPTION_LINE_END,
    OPTION_MISSING,
    OPTION_NO_HEADER,
    OPTION_QUOTE,
    OPTION_RAGGED,
    OPTION_TOP
};

bool parse_size(const char *option, const char *text, size_t *size);

bool apply_text_option(int option, const char *text, io_table_options *table);

int parse_sort_request(int argc, char **argv, sort_request *asked);

void print_sort_help(void);

bool parse_memory(const char *text, size_t *bytes);

/* Fills in what the options left open, and holds the threads to the budget. */
int settle_budget(sort_request *asked);

/* Keeps a line on standard error up to date. */
void show_passes(const io_progress *progress);

/* The same, except in the pass that writes the output: for when that goes to the screen too. */
void show_passes_until_output(const io_progress *progress);

/* With no output, these check. */
int sort_array(const sort_request *asked, io_input *input, io_output *output);
int sort_table(const sort_request *asked, io_input *input, io_output *output);

#endif
