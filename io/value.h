/* Numbers and dates as people spell them. A cell may have several readings; its column decides. */
#ifndef SHOAL_IO_VALUE_H
#define SHOAL_IO_VALUE_H

#include "number.h"
#include "span.h"

/* Bounds the depth of keys. The longest double, written out in full, has 767 digits. */
enum { IO_MOST_DIGITS = 4096 };

/* Two families, and bytes. Where several readings order a column alike, the first is used. */
typedef enum io_reading {
    IO_DECIMAL_POINT,
    IO_DECIMAL_COMMA,
    IO_DAY_FIRST,
    IO_MONTH_FIRST,
    IO_YEAR_FIRST,
    IO_BYTES
} io_reading;

/* Sets of readings. */
enum {
    IO_NUMBER_READINGS = 1 << IO_DECIMAL_POINT | 1 << IO_DECIMAL_COMMA,
    IO_DATE_READINGS = 1 << IO_DAY_FIRST | 1 << IO_MONTH_FIRST | 1 << IO_YEAR_FIRST,
    IO_VALUE_READINGS = IO_NUMBER_READINGS | IO_DATE_READINGS
};

typedef enum io_fit {
    IO_FITS_NONE,     /* of this family's readings */
    IO_FITS_ANOTHER,  /* perhaps; at least it looks like one of the family */
    IO_FITS_TOO_LONG, /* too many digits, or an exponent of 10^17 or more */
    IO_FITS_THIS,     /* and perhaps another, with another value */
    IO_FITS_ALL       /* with one value */
} io_fit;

typedef enum io_scale { IO_ANY_SCALE, IO_PLAIN, IO_PERCENT, IO_DATE, IO_TIME_OF_DAY } io_scale;

/* Values compare safely if they agree in scale and in unit. Zero agrees with everything. */
typedef struct io_value {
    int64_t key; /* see number.h */
    uint32_t scale;
    uint32_t unit; /* stands for a currency, or tells times with an offset from those without */
} io_value;

/* These take a cell without quotes, and set `value` for the last two fits. */
io_fit io_read_number(io_span text, io_reading reading, size_t depth, io_value *value);
io_fit io_read_date(io_span text, io_reading reading, size_t depth, io_value *value);

static inline unsigned io_family_of(io_reading reading)
{
    return reading < IO_DAY_FIRST ? IO_NUMBER_READINGS : IO_DATE_READINGS;
}

static inline io_fit io_read_value(io_span text, io_reading reading, size_t depth, io_value *value)
{
    return (reading < IO_DAY_FIRST ? io_read_number : io_read_date)(text, reading, depth, value);
}

/* Takes a space of any width, in UTF-8 or Latin-1. */
static inline bool io_take_space(io_span *text)
{
    if (io_is_empty(*text) || (*text->next > ' ' && *text->next <= '~'))
        return false;
    return io_take(text, " ") || io_take(text, "\t") || io_take(text, "\xC2\xA0") ||
           io_take(text, "\xA0") || io_take(text, "\xE2\x80\xAF") || io_take(text, "\xE2\x80\x89");
}

static inline bool io_take_spaces(io_span *text)
{
    const char *start = text->next;
    while (io_take_space(text)) {
    }
    return text->next > start;
}

/* Takes a sign if there is one, and returns -1, 1, or 0 for none. */
static inline int io_take_sign(io_span *text)
{
    if (io_take(text, "-") || io_take(text, "\xE2\x88\x92"))
        return -1;
    return io_take(text, "+");
}

#endif
