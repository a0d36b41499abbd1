/* The spellings that a cell of text may have. */
#ifndef SHOAL_IO_CELL_H
#define SHOAL_IO_CELL_H

#include "number.h"

/* Bounds the depth of keys. The longest double, written out in full, has 767 digits. */
enum { IO_MOST_DIGITS = 4096 };

typedef enum io_cell_kind {
    IO_CELL_NUMBER,
    IO_CELL_MISSING,        /* empty, NA, N/A, NaN or null */
    IO_CELL_TOO_LONG,       /* too many digits, or an exponent of 10^17 or more */
    IO_CELL_OTHER_SPELLING, /* probably a number, such as 1,5 or 0x1F or $3 */
    IO_CELL_WORD
} io_cell_kind;

/* Reads a cell, which may have blanks and double quotes around it. */
io_cell_kind io_parse_cell(const char *text, size_t length, io_number *number);

/* Whether a byte has no place in a line of text. */
static inline bool io_is_control_byte(char byte)
{
    return (unsigned char)byte < ' ' && byte != '\t';
}

#endif
