/* The spellings of a number: [(] [sign] [currency] digits [exponent] [currency or %] [-] [)] */
#include "unicode.h"
#include "value.h"

#define EXPONENT_LIMIT INT64_C(100000000000000000)

enum { MOST_GROUPED_BYTES = 128, GROUP_DIGITS = 3, INDIAN_GROUP_DIGITS = 2 };

typedef struct numeral {
    io_span body; /* digits, with the marks between them */
    bool has_point_or_comma;
    bool is_percent;
    uint32_t currency;
    io_number number; /* its sign and the written exponent */
} numeral;

static bool is_currency_sign(uint32_t character)
{
    return character == '$' || (character >= 0xA2 && character <= 0xA5) ||
           (character >= 0x20A0 && character <= 0x20C0);
}

/* Returns a number that stands for the currency, or 0 if there is none. */
static uint32_t take_currency(io_span *text)
{
    static const char names[][4] = {"USD", "EUR", "GBP", "JPY", "CHF", "CNY",      "CAD",
                                    "AUD", "INR", "SEK", "NOK", "DKK", "PLN",      "BRL",
                                    "US$", "R$",  "C$",  "A$",  "kr",  "z\xC5\x82"};
    if (io_is_empty(*text) || (*text->next >= '%' && *text->next <= '9'))
        return 0;
    io_span rest = *text;
    const uint32_t character = io_take_character(&rest, false);
    if (is_currency_sign(character)) {
        *text = rest;
        return character;
    }
    for (uint32_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        if (*text->next != names[i][0])
            continue;
        const size_t length = strlen(names[i]);
        if (length <= io_length(*text) && memcmp(text->next, names[i], length) == 0) {
            text->next += length;
            return i + 1;
        }
    }
    return 0;
}

static bool take_mark(io_span *text)
{
    return io_take(text, ".") || io_take(text, ",") || io_take(text, "'") ||
           io_take(text, "\xE2\x80\x99") || io_take_space(text);
}

static bool take_body(io_span *text, numeral *found)
{
    const char *start = text->next;
    bool has_digits = !io_is_empty(io_take_digits(text));
    for (io_span rest = *text; take_mark(&rest); *text = rest) {
        const char mark = *text->next;
        if (io_is_empty(io_take_digits(&rest)) && mark != '.')
            break;
        has_digits |= io_is_digit(rest.next[-1]);
        found->has_point_or_comma |= mark == '.' || mark == ',';
    }
    found->body = (io_span){start, text->next};
    return has_digits;
}

/* An exponent at or beyond the limit is not read in full. */
static void take_exponent(io_span *text, int64_t *exponent)
{
    io_span rest = *text;
    if (!io_take(&rest, "e"))
        return;
    const bool is_negative = io_take_sign(&rest) < 0;
    const io_span digits = io_take_digits(&rest);
    if (io_is_empty(digits))
        return;
    for (const char *digit = digits.next; digit < digits.end && *exponent < EXPONENT_LIMIT; digit++)
        *exponent = 10 * *exponent + (*digit - '0');
    if (is_negative)
        *exponent = -*exponent;
    *text = rest;
}

/* Takes all that doesn't depend on the decimal mark, and tells whether that is the whole text. */
static bool take_numeral(io_span text, numeral *found)
{
    io_take_spaces(&text);
    bool is_bracketed = io_take(&text, "(");
    int sign = is_bracketed ? -1 : io_take_sign(&text);
    found->currency = take_currency(&text);
    if (found->currency != 0) {
        io_take_spaces(&text);
        if (sign == 0) {
            is_bracketed = io_take(&text, "(");
            sign = is_bracketed ? -1 : io_take_sign(&text);
        }
    }
    found->number.is_infinite = io_take(&text, "infinity") || io_take(&text, "inf");
    if (!found->number.is_infinite) {
        if (!take_body(&text, found))
            return false;
        take_exponent(&text, &found->number.exponent);
    }
    if (sign == 0 && io_take(&text, "-"))
        sign = -1;
    io_take_spaces(&text);
    if (found->currency == 0) {
        found->is_percent = io_take(&text, "%");
        found->currency = found->is_percent ? 0 : take_currency(&text);
    }
    if (is_bracketed && !io_take(&text, ")"))
        return false;
    io_take_spaces(&text);
    found->number.is_negative = sign < 0;
    return io_is_empty(text);
}

/* Copies a whole part without its marks, which must all be one. Groups have three digits, or as in
 * India two before the last. Returns the end of the copy, or NULL. */
static char *join_groups(io_span whole, char *target)
{
    const io_span first = io_take_digits(&whole);
    if (io_is_empty(first) || io_length(first) > GROUP_DIGITS || *first.next == '0')
        return NULL;
    target = mempcpy(target, first.next, io_length(first));
    const char first_mark = *whole.next;
    size_t middle_digits = 0;
    while (*whole.next == first_mark && take_mark(&whole)) {
        const io_span group = io_take_digits(&whole);
        target = mempcpy(target, group.next, io_length(group));
        if (io_is_empty(whole))
            return io_length(group) == GROUP_DIGITS ? target : NULL;
        if (middle_digits == 0)
            middle_digits = io_length(group) == INDIAN_GROUP_DIGITS && first_mark == ','
                                ? INDIAN_GROUP_DIGITS
                                : GROUP_DIGITS;
        if (io_length(group) != middle_digits)
            return NULL;
    }
    return NULL;
}

static bool is_all_digits(io_span text)
{
    (void)io_take_digits(&text);
    return io_is_empty(text);
}

/* `point` is where the whole part of `digits` ends, with or without a decimal mark there. */
static void keep_significant(io_span digits, const char *point, io_number *number)
{
    while (digits.next < digits.end && (*digits.next == '0' || digits.next == point))
        digits.next++;
    while (digits.next < digits.end && (digits.end[-1] == '0' || digits.end - 1 == point))
        digits.end--;
    const bool has_point = digits.next < point && point < digits.end;
    number->digits = digits.next;
    number->digit_count = io_length(digits) - has_point;
    number->point_at = has_point ? (size_t)(point - digits.next) : SIZE_MAX;
    number->exponent += point - digits.next + (digits.next > point);
}

/* `joined` receives the digits of a number that has groups. */
static bool find_digits(io_span body, char decimal_mark, char joined[MOST_GROUPED_BYTES],
                        io_number *number)
{
    const char *point = memchr(body.next, decimal_mark, io_length(body));
    if (point == NULL)
        point = body.end;
    else if (!is_all_digits((io_span){point + 1, body.end}))
        return false;
    const io_span whole = {body.next, point};
    if (!is_all_digits(whole)) {
        char *whole_end = io_length(body) <= MOST_GROUPED_BYTES ? join_groups(whole, joined) : NULL;
        if (whole_end == NULL)
            return false;
        body = (io_span){joined, mempcpy(whole_end, point, (size_t)(body.end - point))};
        point = whole_end;
    }
    keep_significant(body, point, number);
    return true;
}

io_fit io_read_number(io_span text, io_reading reading, size_t depth, io_value *value)
{
    numeral found = {.is_percent = false};
    if (!take_numeral(text, &found))
        return IO_FITS_NONE;
    io_number *number = &found.number;
    if (number->exponent <= -EXPONENT_LIMIT || number->exponent >= EXPONENT_LIMIT)
        return IO_FITS_TOO_LONG;
    char joined[MOST_GROUPED_BYTES];
    if (!number->is_infinite &&
        !find_digits(found.body, reading == IO_DECIMAL_POINT ? '.' : ',', joined, number))
        return IO_FITS_ANOTHER;
    if (number->digit_count > IO_MOST_DIGITS)
        return IO_FITS_TOO_LONG;
    if (found.is_percent)
        number->exponent -= 2;
    const io_scale scale = found.is_percent ? IO_PERCENT : IO_PLAIN;
    *value = (io_value){io_number_key(number, depth),
                        number->digit_count > 0 ? scale : IO_ANY_SCALE, found.currency};
    return found.has_point_or_comma ? IO_FITS_THIS : IO_FITS_ALL;
}
