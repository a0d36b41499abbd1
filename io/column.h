/* A column that is sorted by: what its cells are, judged by all of them, and their keys. */
#ifndef SHOAL_IO_COLUMN_H
#define SHOAL_IO_COLUMN_H

#include "layout.h"

/* The first scale or unit that a column shows. Each pointer in a survey is the first row of its
 * kind, or NULL. */
typedef struct io_trait {
    uint32_t value;
    const char *row;
    const char *other_row; /* has a different one */
} io_trait;

/* What some of a column's cells have shown. */
typedef struct io_survey {
    unsigned readings; /* that fit every value */
    const char *misfits[IO_BYTES];
    const char *value;
    const char *word;
    const char *far_word; /* doesn't even start like a value */
    const char *too_long;
    const char *two_way;
    const char *two_way_comma;
    io_trait scale, unit;
    /* Unless 0, cells that io_short_number_key reads with this point would add nothing. */
    char short_point;
} io_survey;

typedef struct io_column {
    const io_layout *layout;
    io_key key;
    size_t index;
    int64_t sign;        /* of its keys: -1 if descending, so that keys always ascend */
    int64_t missing_key; /* with that sign */
    io_reading reading;
    unsigned rivals;    /* other readings that fit every cell, and may give another order */
    bool is_doubt_mild; /* the rival reads a point as a mark between thousands */
    io_survey survey;
} io_column;

/* Finds a key's column, and starts its survey. */
bool io_column_start(const io_layout *layout, const io_key *key, io_column *column,
                     io_error *error);

/* Adds a cell to a survey, which has only earlier rows. Returns its key, if column->reading proves
 * right. */
int64_t io_survey_cell(const io_column *column, io_survey *survey, const char *row,
                       const io_cell *cell);

/* Adds a survey that went on from an earlier state of `whole`, over rows after all that it has. */
void io_survey_merge(io_survey *whole, const io_survey *later);

/* The reading that the survey suggests so far. */
io_reading io_column_likely_reading(const io_column *column);

/* With the survey complete, sets the reading and its rivals, or says why there is none. */
bool io_column_judge(io_column *column, io_error *notes, io_error *error);

/* Adds a sentence on a row whose cell the rival reading would put elsewhere. */
void io_column_describe_doubt(const io_column *column, const char *row, io_reading rival,
                              io_error *message);

/* Whether further rows can no longer change the reading or give it a rival, but only be refused. */
bool io_column_is_settled(const io_column *column);

static inline io_cell io_column_cell_in(const io_column *column, io_span text)
{
    const io_dialect *dialect = &column->layout->dialect;
    return io_unwrap(io_find_cell(dialect, text, column->index), dialect->quote);
}

static inline io_cell io_column_cell(const io_column *column, const char *row)
{
    return io_column_cell_in(column, (io_span){row, column->layout->body.end});
}

/* A cell's key; see number.h. Below depth 0, text needs a pivot that is the same for all. */
int64_t io_column_key(const io_column *column, io_reading reading, const io_cell *cell,
                      size_t depth, const io_cell *pivot);

#endif
