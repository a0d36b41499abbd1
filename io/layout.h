/* Where a table's parts are and how its rows are written: what the user says, and what is guessed.
 */
#ifndef SHOAL_IO_LAYOUT_H
#define SHOAL_IO_LAYOUT_H

#include "cell.h"
#include "names.h"
#include "row.h"
#include "text.h"

/* In every field but `sort`, zero leaves the matter to a guess or a default. */
typedef struct io_table_options {
    io_encoding encoding;
    io_dialect dialect;
    bool has_no_header;
    size_t header_line;
    size_t top_lines; /* that stay on top, whatever the header */
    bool has_footer_lines;
    size_t footer_lines; /* that stay at the bottom, not counting blank ones */
    bool is_ragged;
    unsigned ruled_out_readings;
    const char *missing_words; /* see io_is_missing */
    io_key keys[IO_MOST_KEYS];
    size_t key_count;
    size_t least_part_bytes; /* of a thread's share of the text */
    shoal_options sort;
    const io_budget *budget; /* NULL for no limit */
} io_table_options;

enum { IO_MOST_GUTTERS = 64 };

/* The start of a line whose number is known, in a text that is only part of a file. */
typedef struct io_landmark {
    const char *position;
    size_t line;
} io_landmark;

/* It must not move, since its dialect may point to its gutters. */
typedef struct io_layout {
    const char *file; /* for messages */
    const io_table_options *options;
    io_dialect dialect;
    io_gutter gutters[IO_MOST_GUTTERS];
    io_span top, body, footer; /* whole lines; in a whole text they are adjacent and make it up */
    bool starts_with_crlf;     /* its first line ends so */
    bool starts_with_fence;
    bool needs_more;              /* the guesses met the end of the text */
    const io_landmark *landmarks; /* in order; with none, lines are counted from the top */
    size_t landmark_count;
    size_t label_bytes; /* before each row of the body, if it is a batch; see label.h */
    size_t column_count;
    io_span *names; /* one a column, or NULL without a header; release with free() */
    io_error notes; /* on guesses that could be wrong, each ended by an LF */
} io_layout;

/* Ends the text's last line, if need be, and looks at its first rows. A failure leaves nothing to
 * free. */
bool io_find_layout(io_bytes *text, const char *file, const io_table_options *options,
                    io_layout *layout, io_error *error);

/* The same in two steps, for a file that isn't held whole. The first takes its start, and sets
 * `needs_more` also if it fails. The second takes its last lines, from `start` on, and makes them
 * the body and the footer. */
bool io_find_layout_of_start(const io_bytes *text, const char *file,
                             const io_table_options *options, io_layout *layout, io_error *error);
void io_find_layout_of_end(io_bytes *text, const char *start, io_layout *layout);

/* The start of the last `lines` lines that aren't blank; the last may be unfinished. */
const char *io_find_last_lines(const io_dialect *dialect, io_span text, size_t lines);

size_t io_line_at(const io_layout *layout, const char *position);

/* A row's first line, fit to show in a message. */
io_excerpt io_excerpt_of_row(const io_layout *layout, const char *row);

static inline io_names io_column_names(const io_layout *layout)
{
    return (io_names){layout->file, "column", layout->names, layout->column_count,
                      layout->options->encoding == IO_LATIN1};
}

#endif
