/* What a cell holds, and its keys as text. These are keys as in number.h. */
#ifndef SHOAL_IO_CELL_H
#define SHOAL_IO_CELL_H

#include "value.h"

typedef struct io_cell {
    io_span text; /* without the blanks and quotes around it; 17 bytes after it are readable */
    char quote;   /* if not 0, it stands doubled in the text */
} io_cell;

static inline io_cell io_unwrap(io_span raw, char quote)
{
    const io_span text = io_trimmed(raw);
    if (io_length(text) >= 2 && *text.next == quote && text.end[-1] == quote)
        return (io_cell){{text.next + 1, text.end - 1}, quote};
    return (io_cell){text, '\0'};
}

/* Whether the text is empty or one of `words`, which have commas between them. NULL stands for NA,
 * N/A, #N/A, NaN and null. Letter case doesn't count. */
bool io_is_missing(io_span text, const char *words);

/* False for most words, which spares them the parsers. 17 bytes after the text must be readable. */
bool io_may_be_value(io_span text);

/* The readings that fit a text. */
typedef struct io_fits {
    unsigned readings;
    bool is_two_way; /* they may give different values */
    bool is_too_long;
    bool is_near;   /* it starts like a number or a date, whether or not any reading fits */
    io_value value; /* at depth 0, by the first reading that fits */
} io_fits;

/* Here too, 17 bytes after the text must be readable. */
io_fits io_try_readings(io_span text, unsigned readings);

/* The key at depth 0: the first bytes. */
int64_t io_text_key(const io_cell *cell);

/* A key at any greater depth, which orders cells by where and how they part from one of them. A
 * long common start costs one step, however long it is. */
int64_t io_text_key_beside(const io_cell *cell, const io_cell *pivot);

#endif
