/* Guessing which row is the header. The names of the keys tell best; next, words above a column of
 * numbers or dates, which is called a typed column here. */
#include "sample.h"

static uint64_t find_typed_columns(const io_sample *sample)
{
    uint64_t typed = 0;
    for (size_t column = 0; column < IO_SAMPLE_COLUMNS && column < sample->width; column++) {
        size_t values = 0;
        size_t words = 0;
        for (size_t i = 0; i < sample->count; i++) {
            const io_sample_row *row = &sample->rows[i];
            values += row->values >> column & 1;
            /* Of the words above the first value, any may be a title or the header. */
            words = values == 0 ? (words | (row->words >> column & 1))
                                : words + (row->words >> column & 1);
        }
        typed |= (uint64_t)(values > 0 && values >= words) << column;
    }
    return typed;
}

static bool is_full(const io_sample *sample, const io_sample_row *row)
{
    return row->cell_count >= sample->width &&
           2 * (row->filled_count + row->has_empty_start) > sample->width;
}

/* A word that is merely the value of some cell must not make its row the header. */
static bool is_amid_data(const io_sample *sample, size_t index, uint64_t typed)
{
    if ((sample->rows[index].words & typed) != 0)
        return false;
    size_t above = 0;
    for (; above < index; above++) {
        const io_sample_row *row = &sample->rows[index - 1 - above];
        if (row->precedes_blank_row || !is_full(sample, row))
            break;
        if ((row->values & typed) != 0)
            return true;
    }
    return above >= 2;
}

static const io_sample_row *find_by_names(const io_sample *sample, uint64_t typed)
{
    const io_sample_row *best = NULL;
    for (size_t i = 0; i < sample->count; i++) {
        const io_sample_row *row = &sample->rows[i];
        if (!row->has_keys || is_amid_data(sample, i, typed))
            continue;
        if (row->cell_count == sample->width && is_full(sample, row))
            return row;
        if (best == NULL || row->filled_count > best->filled_count)
            best = row;
    }
    const io_sample_row *comment = &sample->comment;
    return best == NULL && comment->has_keys && comment->cell_count == sample->width ? comment
                                                                                     : best;
}

/* Some headers have no word in a typed column: years, or pandas' empty name for its index. */
static bool is_header_without_words(const io_sample *sample, size_t index, uint64_t typed)
{
    const io_sample_row *row = &sample->rows[index];
    if (index + 1 == sample->count || (index > 0 && is_full(sample, row - 1)))
        return false;
    if (row->counts_up)
        return !row[1].counts_up;
    return row->has_empty_start && (typed & 1) != 0 && row->values == 0 &&
           row->filled_count + 1 == sample->width;
}

/* A header is as wide as the table, and the table follows it at once. */
static int merit_of(const io_sample *sample, const io_sample_row *row)
{
    const bool is_followed = !row->precedes_blank_row && row + 1 < sample->rows + sample->count &&
                             row[1].cell_count >= sample->width;
    return 4 * is_full(sample, row) + 2 * (row->cell_count == sample->width) + is_followed;
}

/* Lines of one word-like cell above a wider table are titles. */
static io_header_guess without_header(const io_sample *sample)
{
    io_header_guess guess = {.header = NULL};
    for (const io_sample_row *row = sample->rows;
         sample->width > 1 && row < sample->rows + sample->count && row->cell_count == 1 &&
         row->words != 0;
         row++)
        guess = (io_header_guess){.last_on_top = row, .is_doubtful = !row->precedes_blank_row};
    if (sample->comment.cell_count == sample->width && sample->comment.values == 0)
        guess.header = &sample->comment;
    return guess;
}

/* Such as 'about 5' or '#DIV/0!'. */
static bool may_be_spoiled_value(const io_sample_row *row)
{
    for (const char *next = row->text.next; next < row->text.end; next++) {
        if (io_is_digit(*next) || *next == '#')
            return true;
    }
    return false;
}

/* In a list, a title looks just like a header. The last word above the first value is taken for
 * the header, if there are more values than such lines. */
static io_header_guess settle_in_list(const io_sample *sample, const io_sample_row *first,
                                      size_t first_value)
{
    const io_sample_row *last = first;
    for (const io_sample_row *row = first; row < sample->rows + first_value; row++) {
        if (row->words != 0)
            last = row;
        else if (row->filled_count > 0)
            break;
    }
    if (sample->count < 2 * first_value || may_be_spoiled_value(last))
        last = first;
    return (io_header_guess){last, last, last != first || io_try_readings(last->text, 0).is_near};
}

static io_header_guess find_by_types(const io_sample *sample, uint64_t typed)
{
    const io_sample_row *best = NULL;
    size_t index = 0;
    bool is_doubtful = false;
    for (; index < sample->count; index++) {
        const io_sample_row *row = &sample->rows[index];
        const bool has_words = (row->words & typed) != 0;
        if (!has_words && !is_header_without_words(sample, index, typed)) {
            if ((row->values & typed) != 0 && is_full(sample, row))
                break;
        } else if ((row->cell_count > 1 || sample->width == 1) &&
                   (best == NULL || merit_of(sample, row) > merit_of(sample, best))) {
            best = row;
            is_doubtful = row->counts_up ? row->words == 0 && !row->has_empty_start
                                         : !has_words || (row->values & typed) != 0;
        }
    }
    if (best == NULL)
        return without_header(sample);
    if (sample->width == 1)
        return settle_in_list(sample, best, index);
    return (io_header_guess){best, best, is_doubtful};
}

/* Among words alone, nothing tells a header from data, and most tables have one. */
static io_header_guess find_among_words(const io_sample *sample)
{
    for (const io_sample_row *row = sample->rows; row < sample->rows + sample->count; row++) {
        if (is_full(sample, row) && row->words != 0)
            return (io_header_guess){row, row,
                                     row + 1 < sample->rows + sample->count && row[1].words != 0};
        if (is_full(sample, row))
            break;
    }
    return without_header(sample);
}

io_header_guess io_guess_header(const io_sample *sample)
{
    const uint64_t typed = find_typed_columns(sample);
    const io_sample_row *named = find_by_names(sample, typed);
    if (named != NULL)
        return (io_header_guess){named, named != &sample->comment ? named : NULL, false};
    return typed != 0 ? find_by_types(sample, typed) : find_among_words(sample);
}
