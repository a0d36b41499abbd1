#include "cell.h"

#include <string.h>

#define EXPONENT_LIMIT INT64_C(100000000000000000)
#define NO_BREAK_SPACE "\xC2\xA0"
#define UNICODE_MINUS "\xE2\x88\x92"

/* What is left of a cell. */
typedef struct span {
    const char *next;
    const char *end;
} span;

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

/* Takes `token`, which is in lower case, in either case. tolower would depend on the locale. */
static inline bool take(span *cell, const char *token)
{
    const char *next = cell->next;
    for (; *token != '\0'; token++, next++) {
        if (next == cell->end || (*next >= 'A' && *next <= 'Z' ? *next | ' ' : *next) != *token)
            return false;
    }
    cell->next = next;
    return true;
}

static bool is_word(span cell, const char *word)
{
    return take(&cell, word) && cell.next == cell.end;
}

static bool drop_last_blank(span *cell)
{
    const ptrdiff_t length = cell->end - cell->next;
    if (length >= 1 && is_blank(cell->end[-1]))
        cell->end -= 1;
    else if (length >= 2 && memcmp(cell->end - 2, NO_BREAK_SPACE, 2) == 0)
        cell->end -= 2;
    else
        return false;
    return true;
}

static void trim(span *cell)
{
    while (take(cell, " ") || take(cell, "\t") || take(cell, NO_BREAK_SPACE) ||
           drop_last_blank(cell)) {
    }
}

static span unwrap(span cell)
{
    trim(&cell);
    if (cell.end - cell.next >= 2 && cell.next[0] == '"' && cell.end[-1] == '"') {
        cell = (span){cell.next + 1, cell.end - 1};
        trim(&cell);
    }
    return cell;
}

/* Takes a sign if there is one, and tells whether it was a minus. */
static bool take_sign(span *cell)
{
    return !take(cell, "+") && (take(cell, "-") || take(cell, UNICODE_MINUS));
}

static bool take_digits(span *cell)
{
    const char *start = cell->next;
    while (cell->next < cell->end && is_digit(*cell->next))
        cell->next++;
    return cell->next > start;
}

/* An exponent at or beyond the limit is not read in full. */
static bool take_exponent(span *cell, int64_t *exponent)
{
    const bool is_negative = take_sign(cell);
    const char *digit = cell->next;
    if (!take_digits(cell))
        return false;
    for (; digit < cell->next && *exponent < EXPONENT_LIMIT; digit++)
        *exponent = 10 * *exponent + (*digit - '0');
    if (is_negative)
        *exponent = -*exponent;
    return true;
}

/* `point` is where the whole part of `digits` ends, with or without a decimal point there. */
static void keep_significant(span digits, const char *point, io_number *number)
{
    while (digits.next < digits.end && (*digits.next == '0' || *digits.next == '.'))
        digits.next++;
    while (digits.next < digits.end && (digits.end[-1] == '0' || digits.end[-1] == '.'))
        digits.end--;
    const bool has_point = digits.next < point && point < digits.end;
    number->digits = digits.next;
    number->digit_count = (size_t)(digits.end - digits.next) - has_point;
    number->point_at = has_point ? (size_t)(point - digits.next) : SIZE_MAX;
    number->exponent += point - digits.next + (digits.next > point);
}

static io_cell_kind parse_decimal(span cell, io_number *number)
{
    const char *start = cell.next;
    const bool has_whole = take_digits(&cell);
    const char *point = cell.next;
    const bool has_fraction = take(&cell, ".") && take_digits(&cell);
    const span digits = {start, cell.next};
    if ((!has_whole && !has_fraction) ||
        (take(&cell, "e") && !take_exponent(&cell, &number->exponent)) || cell.next != cell.end)
        return IO_CELL_WORD;
    if (number->exponent <= -EXPONENT_LIMIT || number->exponent >= EXPONENT_LIMIT)
        return IO_CELL_TOO_LONG;
    keep_significant(digits, point, number);
    return number->digit_count > IO_MOST_DIGITS ? IO_CELL_TOO_LONG : IO_CELL_NUMBER;
}

static bool take_ornament(span *cell)
{
    if (cell->next < cell->end && *cell->next != '\0' &&
        strchr(" \t,;._'\"()[]%$", *cell->next) != NULL) {
        cell->next++;
        return true;
    }
    /* Two kinds of space, a curly apostrophe, and the euro, pound and yen signs. */
    static const char *const wide[] = {NO_BREAK_SPACE, "\xE2\x80\xAF", "\xE2\x80\x99",
                                       "\xE2\x82\xAC", "\xC2\xA3",     "\xC2\xA5"};
    for (size_t i = 0; i < sizeof wide / sizeof wide[0]; i++) {
        if (take(cell, wide[i]))
            return true;
    }
    return false;
}

/* Whether a cell that is no decimal number was probably meant as one, or as several. */
static bool is_other_spelling(span cell)
{
    if (take(&cell, "0x"))
        return true;
    bool has_digits = false;
    do {
        (void)take_sign(&cell);
        if (take_digits(&cell)) {
            has_digits = true;
            int64_t exponent = 0;
            if ((take(&cell, "e") || take(&cell, "d")) && !take_exponent(&cell, &exponent))
                return false;
        }
    } while (take_ornament(&cell));
    return has_digits && (cell.next == cell.end || is_word(cell, "-"));
}

io_cell_kind io_parse_cell(const char *text, size_t length, io_number *number)
{
    const span cell = unwrap((span){text, text + length});
    span magnitude = cell;
    *number = (io_number){.is_negative = take_sign(&magnitude)};
    const io_cell_kind kind = parse_decimal(magnitude, number);
    if (kind != IO_CELL_WORD)
        return kind;
    number->is_infinite = is_word(magnitude, "inf") || is_word(magnitude, "infinity");
    if (number->is_infinite)
        return IO_CELL_NUMBER;
    if (is_word(cell, "") || is_word(cell, "na") || is_word(cell, "n/a") || is_word(cell, "null") ||
        is_word(magnitude, "nan"))
        return IO_CELL_MISSING;
    return is_other_spelling(magnitude) ? IO_CELL_OTHER_SPELLING : IO_CELL_WORD;
}
