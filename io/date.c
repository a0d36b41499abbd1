/* The spellings of dates and times. The key at depth 0 counts microseconds, in UTC if there is an
 * offset; the one at depth 1 holds the rest of the second. */
#include "value.h"

enum {
    MOST_FIELD_DIGITS = 8,
    MICRO_DIGITS = 6,
    FINER_DIGITS = 18,
    FIRST_YEAR_OF_1900S = 69, /* of two-digit years, as in POSIX */
    SECONDS_A_DAY = 86400
};

enum { LOCAL_TIME = 1, TIME_WITH_OFFSET = 2 };

/* A number in a date, or the name of a month, which has no digits. */
typedef struct field {
    int value;
    size_t digits;
} field;

typedef struct moment {
    field fields[3]; /* of the date, as written */
    size_t field_count;
    char separator; /* between all of them, or ' ' if they differ */
    int64_t seconds;
    io_span fraction;
    uint32_t unit;
} moment;

static int64_t value_of(const char *digits, size_t count)
{
    int64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = 10 * value + (digits[i] - '0');
    return value;
}

static bool take_number(io_span *text, field *number)
{
    const io_span digits = io_take_digits(text);
    number->digits = io_length(digits);
    if (number->digits == 0 || number->digits > MOST_FIELD_DIGITS)
        return false;
    number->value = (int)value_of(digits.next, number->digits);
    return true;
}

static bool take_two_digits(io_span *text, int most, int *value)
{
    if (io_length(*text) < 2 || !io_is_digit(text->next[0]) || !io_is_digit(text->next[1]))
        return false;
    *value = (int)value_of(text->next, 2);
    text->next += 2;
    return *value <= most;
}

/* Takes a name or at least its first three letters, and returns its number from 1; or 0. */
static int take_name(io_span *text, const char *const *names, int count)
{
    if (io_length(*text) < 3 || io_is_digit(*text->next))
        return 0;
    for (int i = 0; i < count; i++) {
        size_t length = 0;
        while (length < io_length(*text) && names[i][length] != '\0' &&
               io_lower(text->next[length]) == names[i][length])
            length++;
        if (length >= 3) {
            text->next += length;
            return i + 1;
        }
    }
    return 0;
}

static void skip_weekday(io_span *text)
{
    static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};
    if (take_name(text, days, 7) > 0) {
        (void)io_take(text, ",");
        io_take_spaces(text);
    }
}

static bool take_field(io_span *text, field *found)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    *found = (field){take_name(text, months, 12), 0};
    if (found->value > 0)
        return true;
    if (!take_number(text, found))
        return false;
    if (found->digits <= 2)
        (void)(io_take(text, "st") || io_take(text, "nd") || io_take(text, "rd") ||
               io_take(text, "th"));
    return true;
}

/* Returns the separator, ' ' for a comma or spaces, or 0 for none. */
static char take_separator(io_span *text)
{
    if (io_take(text, "-") || io_take(text, "/"))
        return text->next[-1];
    const bool is_point = io_take(text, ".");
    const bool is_comma = !is_point && io_take(text, ",");
    const bool has_spaces = io_take_spaces(text);
    return (char)(is_point ? '.' : is_comma || has_spaces ? ' ' : '\0');
}

static bool take_offset(io_span *text, moment *found)
{
    io_span rest = *text;
    io_take_spaces(&rest);
    const bool is_named = io_take(&rest, "z") || io_take(&rest, "utc") || io_take(&rest, "gmt");
    const int sign = io_take_sign(&rest);
    found->unit = is_named || sign != 0 ? TIME_WITH_OFFSET : LOCAL_TIME;
    if (sign != 0) {
        field hours;
        if (!take_number(&rest, &hours) || hours.digits > 4)
            return false;
        int minutes = 0;
        if (hours.digits > 2) {
            minutes = hours.value % 100;
            hours.value /= 100;
        } else if (io_take(&rest, ":") && !take_two_digits(&rest, 59, &minutes)) {
            return false;
        }
        if (hours.value > 23 || minutes > 59)
            return false;
        found->seconds -= sign * (hours.value * 60 + minutes) * 60;
        (void)io_take(&rest, " utc");
    }
    if (found->unit == TIME_WITH_OFFSET)
        *text = rest;
    return true;
}

static bool take_half_of_day(io_span *text, int *hour)
{
    io_span rest = *text;
    io_take_spaces(&rest);
    const bool is_morning = io_take(&rest, "am") || io_take(&rest, "a.m.");
    if (!is_morning && !io_take(&rest, "pm") && !io_take(&rest, "p.m."))
        return true;
    *text = rest;
    const bool is_valid = *hour >= 1 && *hour <= 12;
    *hour = *hour % 12 + (is_morning ? 0 : 12);
    return is_valid;
}

/* After the T of ISO 8601, the colons and the minutes may be left out. */
static bool take_clock(io_span *text, bool follows_t, int most_hours, moment *found)
{
    field hours = {0, 0};
    int minute = 0;
    int second = 0;
    if (follows_t ? !take_two_digits(text, most_hours, &hours.value)
                  : !take_number(text, &hours) || hours.value > most_hours)
        return false;
    const bool has_colons = io_take(text, ":");
    const bool has_minutes = has_colons || (!io_is_empty(*text) && io_is_digit(*text->next));
    if (has_minutes ? !take_two_digits(text, 59, &minute) : !follows_t)
        return false;
    if (has_colons ? io_take(text, ":") : !io_is_empty(*text) && io_is_digit(*text->next)) {
        if (!take_two_digits(text, 60, &second))
            return false;
        if (io_take(text, ".") || io_take(text, ","))
            found->fraction = io_take_digits(text);
    }
    if (!take_half_of_day(text, &hours.value))
        return false;
    found->seconds = ((int64_t)hours.value * 60 + minute) * 60 + second;
    return io_length(found->fraction) <= MICRO_DIGITS + FINER_DIGITS && take_offset(text, found);
}

static bool starts_with_clock(io_span text)
{
    return !io_is_empty(io_take_digits(&text)) && io_take(&text, ":");
}

static bool take_date(io_span *text, moment *found)
{
    field *fields = found->fields;
    skip_weekday(text);
    if (!take_field(text, &fields[0]))
        return false;
    found->field_count = 3;
    if (fields[0].digits == 8) { /* without a time after it, this is a number */
        const int all = fields[0].value;
        fields[0] = (field){all / 10000, 4};
        fields[1] = (field){all / 100 % 100, 2};
        fields[2] = (field){all % 100, 2};
        found->separator = '-';
        return !io_is_empty(*text) && *text->next == 'T';
    }
    found->separator = take_separator(text);
    if (found->separator == '\0' || !take_field(text, &fields[1]))
        return false;
    if (io_is_empty(*text)) {
        found->field_count = 2;
        return true;
    }
    if (take_separator(text) != found->separator)
        found->separator = ' ';
    /* date(1) puts the time before the year. */
    if (fields[0].digits == 0 && starts_with_clock(*text) &&
        !(take_clock(text, false, 24, found) && io_take_spaces(text)))
        return false;
    return take_number(text, &fields[2]);
}

static bool take_time_after_date(io_span *text, moment *found)
{
    if (io_take(text, "t"))
        return take_clock(text, true, 24, found);
    const bool has_mark = io_take(text, ",") || io_take(text, ":") || io_take(text, " at");
    return (io_take_spaces(text) || has_mark) && take_clock(text, false, 24, found);
}

/* Adds the days since a time before the year 0, if the date exists. */
static bool add_date(field year_field, field month_field, field day_field, moment *found)
{
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334, 365};
    int year = year_field.value;
    const int month = month_field.value;
    if (year_field.digits == 2)
        year += year < FIRST_YEAR_OF_1900S ? 2000 : 1900;
    if ((year_field.digits != 2 && year_field.digits != 4) || month_field.digits > 2 || month < 1 ||
        month > 12 || day_field.digits < 1 || day_field.digits > 2)
        return false;
    const bool is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    const int month_days = days_before[month] - days_before[month - 1] + (is_leap && month == 2);
    const int64_t years = year + 399; /* whole ones since the start of a cycle of 400 */
    const int64_t days = years * 365 + years / 4 - years / 100 + years / 400 +
                         days_before[month - 1] + (is_leap && month > 2) + day_field.value;
    found->seconds += days * SECONDS_A_DAY;
    return day_field.value >= 1 && day_field.value <= month_days;
}

/* A month: 2024-01, 01/2024 or Jan 2024. */
static bool add_month(moment *found)
{
    const bool is_year_first = found->fields[0].digits == 4;
    const field year = found->fields[!is_year_first];
    const field month = found->fields[is_year_first];
    const bool is_joined = found->separator == '-' || found->separator == '/';
    return year.digits == 4 && (month.digits == 0 || (month.digits == 2 && is_joined)) &&
           add_date(year, month, (field){1, 1}, found);
}

static io_fit add_fields(moment *found, io_reading reading)
{
    const field *fields = found->fields;
    if (found->field_count == 2)
        return add_month(found) ? IO_FITS_ALL : IO_FITS_NONE;
    const bool has_name = fields[0].digits == 0 || fields[1].digits == 0;
    /* 1.2.10 is more likely a version. */
    const bool is_version =
        found->separator == '.' && fields[0].digits + fields[1].digits + fields[2].digits < 6;
    if (!has_name && (found->separator == ' ' || is_version))
        return IO_FITS_NONE;
    const bool is_settled = has_name || fields[0].digits == 4;
    if (is_settled)
        reading = fields[0].digits == 4   ? IO_YEAR_FIRST
                  : fields[0].digits == 0 ? IO_MONTH_FIRST
                                          : IO_DAY_FIRST;
    const bool exists = reading == IO_YEAR_FIRST ? add_date(fields[0], fields[1], fields[2], found)
                        : reading == IO_DAY_FIRST
                            ? add_date(fields[2], fields[1], fields[0], found)
                            : add_date(fields[2], fields[0], fields[1], found);
    if (!exists)
        return IO_FITS_ANOTHER;
    return is_settled ? IO_FITS_ALL : IO_FITS_THIS;
}

/* `count` digits of a fraction from the one at `first`, with zeros beyond the last. */
static int64_t fraction_digits(io_span fraction, size_t first, size_t count)
{
    int64_t value = 0;
    for (size_t i = first; first < io_length(fraction) && i < first + count; i++)
        value = 10 * value + (i < io_length(fraction) ? fraction.next[i] - '0' : 0);
    return value;
}

io_fit io_read_date(io_span text, io_reading reading, size_t depth, io_value *value)
{
    enum { MOST_HOURS_ALONE = 99999 };
    io_take_spaces(&text);
    moment found = {.fraction = {text.next, text.next}};
    const bool is_time_alone = starts_with_clock(text);
    io_fit fit = IO_FITS_ALL;
    if (is_time_alone ? !take_clock(&text, false, MOST_HOURS_ALONE, &found)
                      : !take_date(&text, &found))
        return IO_FITS_NONE;
    if (!is_time_alone) {
        io_span rest = text;
        if (found.unit == 0 && take_time_after_date(&rest, &found))
            text = rest;
        fit = add_fields(&found, reading);
    }
    io_take_spaces(&text);
    if (fit < IO_FITS_THIS || !io_is_empty(text))
        return fit == IO_FITS_NONE ? fit : IO_FITS_ANOTHER;

    const int64_t micros =
        found.seconds * 1000000 + fraction_digits(found.fraction, 0, MICRO_DIGITS);
    const int64_t finer = fraction_digits(found.fraction, MICRO_DIGITS, FINER_DIGITS);
    *value = (io_value){depth == 0 ? 2 * micros + (finer != 0) : 2 * finer,
                        is_time_alone ? IO_TIME_OF_DAY : IO_DATE, found.unit};
    return fit;
}
