/* The first rows of a table under one dialect, and the guesses that are made from them. */
#ifndef SHOAL_IO_SAMPLE_H
#define SHOAL_IO_SAMPLE_H

#include "layout.h"

enum { IO_SAMPLE_ROWS = 256, IO_SAMPLE_COLUMNS = 64 };

typedef struct io_sample_row {
    io_span text;
    size_t cell_count;
    size_t filled_count;
    uint64_t values; /* a bit for each of the first columns that has a number or a date */
    uint64_t words;  /* and for each that has anything else but a missing cell */
    bool has_keys;   /* some keys are names, and it has them all */
    bool lacks_keys; /* some keys are names, and it doesn't */
    bool has_empty_start;
    bool counts_up; /* like a header of years, or of column numbers after an empty cell */
    bool precedes_blank_row;
} io_sample_row;

/* Blank rows and ruled lines are left out, and the sample stops before a faulty row. */
typedef struct io_sample {
    io_sample_row rows[IO_SAMPLE_ROWS];
    size_t count;
    size_t width;          /* the commonest count of cells */
    bool has_met_end;      /* of the text, so that more text might change it */
    io_sample_row comment; /* the last one above the rows, without its '#'; or it has no cells */
} io_sample;

/* Where to look: the text of a comment line, which may be empty, and the text after it. */
typedef struct io_sample_source {
    const io_table_options *options;
    io_span comment;
    io_span text;
} io_sample_source;

void io_take_sample(const io_sample_source *source, const io_dialect *dialect, io_sample *sample);

/* If the first line is a rule, such as Markdown has below a header, returns its end; else NULL. */
const char *io_skip_rule(const io_dialect *dialect, io_span text);

/* Sets the split and the separator of layout->dialect. */
bool io_guess_separator(const io_sample_source *source, io_layout *layout, io_error *error);

typedef struct io_header_guess {
    const io_sample_row *header;      /* or NULL */
    const io_sample_row *last_on_top; /* the header or a title, or NULL */
    bool is_doubtful;
} io_header_guess;

io_header_guess io_guess_header(const io_sample *sample);

/* Changes layout->dialect to split by position, if that suits the sample's rows better. */
void io_guess_gutters(const io_sample *sample, io_span from_header, io_layout *layout);

#endif
