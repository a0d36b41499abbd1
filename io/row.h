/* Finding rows and cells in a piece of text that starts with a row. Nothing here keeps state
 * between rows, so a file can be scanned in chunks: carry an unfinished row over to the next one.
 * The IO_SPARE_BYTES after the text must be readable, and may hold anything. */
#ifndef SHOAL_IO_ROW_H
#define SHOAL_IO_ROW_H

#include "span.h"

enum { IO_MOST_ROW_BYTES = 64 << 20, IO_MOST_COLUMNS = 1000000 };

typedef enum io_split {
    IO_SPLIT_UNSAID,
    IO_SPLIT_NOWHERE,   /* a row is one cell */
    IO_SPLIT_AT_BYTE,   /* at each separator */
    IO_SPLIT_AT_BLANKS, /* at runs of spaces and tabs */
    IO_SPLIT_AT_GAPS,   /* the same, but not at a single space */
    IO_SPLIT_AT_GUTTERS /* by position, whatever the quotes */
} io_split;

/* The positions between two aligned columns, counted in characters. Each row has a blank there. */
typedef struct io_gutter {
    size_t start, end;
} io_gutter;

/* An LF always ends a row, so it also stands for "none" in the first two bytes. A quote counts only
 * at the start of a cell, after any blanks, and is doubled inside. */
typedef struct io_dialect {
    io_split split;
    char separator;
    char quote;
    char line_end; /* '\r' if a CR ends a row too; else '\n', and a CR is a blank */
    const io_gutter *gutters;
    size_t gutter_count;
} io_dialect;

typedef enum io_row_fault {
    IO_ROW_WHOLE,
    IO_ROW_UNFINISHED,  /* the text ends first */
    IO_ROW_IN_QUOTES,   /* the text ends first, inside quotes */
    IO_ROW_STRAY_QUOTE, /* a quote runs past the limit, or into the middle of a later line's cell */
    IO_ROW_MISALIGNED,
    IO_ROW_TOO_LONG,
    IO_ROW_TOO_WIDE
} io_row_fault;

typedef struct io_row {
    const char *end; /* after the line end of a whole row */
    size_t cell_count;
    io_row_fault fault;
} io_row;

/* Scans the first row. `*cell` becomes its cell in `column`, with any blanks and quotes, or is
 * empty if the row is too short. */
io_row io_scan_row(const io_dialect *dialect, io_span text, size_t column, io_span *cell);

/* The same for one or more columns at once. */
io_row io_scan_row_for(const io_dialect *dialect, io_span text, const size_t *columns, size_t count,
                       io_span *cells);

/* One such cell, in a row that is known to be whole. The rest of the row is not looked at. */
io_span io_find_cell(const io_dialect *dialect, io_span text, size_t column);

/* The slower way, which visits every cell. `row` is complete once io_next_cell returns false. */
typedef struct io_cells {
    const io_dialect *dialect;
    io_span rest;
    size_t position;   /* of `rest` in its line, where there are gutters */
    bool is_cut_short; /* the limit on a row's length comes before the end of the text */
    io_row row;
} io_cells;

io_cells io_cells_of(const io_dialect *dialect, io_span text);
bool io_next_cell(io_cells *cells, io_span *cell);

const char *io_row_fault_text(io_row_fault fault);

/* Whether more text could mend the fault. */
static inline bool io_is_unfinished(io_row_fault fault)
{
    return fault == IO_ROW_UNFINISHED || fault == IO_ROW_IN_QUOTES;
}

static inline bool io_splits_at_blanks(const io_dialect *dialect)
{
    return dialect->split == IO_SPLIT_AT_BLANKS || dialect->split == IO_SPLIT_AT_GAPS;
}

static inline bool io_is_line_end(const io_dialect *dialect, char byte)
{
    return byte == '\n' || byte == dialect->line_end;
}

/* What follows the line end at `next`. A CR and an LF are one. */
static inline const char *io_after_line_end(io_span text)
{
    return text.next + 1 + (*text.next == '\r' && text.next + 1 < text.end && text.next[1] == '\n');
}

/* If the first row has only blanks and separators, returns its end; else NULL. */
static inline const char *io_skip_blank_row(const io_dialect *dialect, io_span text)
{
    for (; !io_is_empty(text); text.next++) {
        if (io_is_line_end(dialect, *text.next))
            return io_after_line_end(text);
        if (!io_is_blank(*text.next) && *text.next != dialect->separator)
            break;
    }
    return NULL;
}

static inline io_span io_skip_blank_rows(const io_dialect *dialect, io_span text)
{
    for (const char *end = NULL; (end = io_skip_blank_row(dialect, text)) != NULL;)
        text.next = end;
    return text;
}

/* The start of the second line, whatever the quotes; or the end of the text. */
const char *io_skip_line(const io_dialect *dialect, io_span text);

size_t io_count_line_ends(const io_dialect *dialect, io_span text);

#endif
