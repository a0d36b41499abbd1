#include "names.h"

#include <locale.h>
#include <pthread.h>
#include <wctype.h>

#include "unicode.h"

enum { MOST_NAMES_LISTED = 60, MOST_DIGITS_IN_KEY = 9 };

typedef enum likeness { EXACT, ANY_CASE, ANY_SPACING, LIKENESS_COUNT } likeness;

static locale_t unicode_locale;

static void load_unicode_locale(void)
{
    unicode_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* The user's locale plays no part. Without a C.UTF-8 locale, only ASCII has letter case. */
static uint32_t lower_case(uint32_t character)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (character < 0x80)
        return (uint32_t)io_lower((char)character);
    (void)pthread_once(&once, load_unicode_locale);
    return unicode_locale != (locale_t)0 ? towlower_l(character, unicode_locale) : character;
}

/* Quotes and backslashes count too, because files escape them in names; and so does the '#' that
 * makes a comment of a header. */
static bool is_spacing(uint32_t character)
{
    return character <= ' ' || character == 0xA0 || character == 0xFEFF ||
           (character < 0x80 && strchr("_-#\"\\", (int)character) != NULL);
}

/* Returns UINT32_MAX at the end. */
static uint32_t take_comparable(io_span *name, bool is_latin1, likeness wanted)
{
    while (!io_is_empty(*name)) {
        const uint32_t character = io_take_character(name, is_latin1);
        if (wanted == EXACT)
            return character;
        if (wanted == ANY_CASE || !is_spacing(character))
            return lower_case(character);
    }
    return UINT32_MAX;
}

static bool is_alike(io_span typed, io_span name, bool is_latin1, likeness wanted)
{
    typed = io_trimmed(typed);
    name = io_trimmed(name);
    for (size_t matched = 0;; matched++) {
        const uint32_t character = take_comparable(&typed, false, wanted);
        if (character != take_comparable(&name, is_latin1, wanted))
            return false;
        if (character == UINT32_MAX)
            return matched > 0 || wanted == EXACT;
    }
}

size_t io_number_in_key(const io_key *key)
{
    io_span rest = key->name;
    (void)io_take_byte(&rest, '#');
    const io_span digits = io_take_digits(&rest);
    if (key->is_quoted || !io_is_empty(rest) || io_length(digits) > MOST_DIGITS_IN_KEY)
        return 0;
    size_t number = 0;
    for (const char *digit = digits.next; digit < digits.end; digit++)
        number = 10 * number + (size_t)(*digit - '0');
    return number;
}

bool io_key_names(const io_key *key, io_span name, bool is_latin1)
{
    return is_alike(key->name, name, is_latin1, EXACT) ||
           is_alike(key->name, name, is_latin1, ANY_SPACING);
}

void io_append_names(const io_names *known, io_error *error)
{
    if (known->names == NULL) {
        io_append(error, "; there is no header, so the %ss have only numbers, from 1 to %zu",
                  known->noun, known->count);
        return;
    }
    io_append(error, "; the %ss are", known->noun);
    for (size_t i = 0; i < known->count && i < MOST_NAMES_LISTED; i++) {
        const io_excerpt name = io_excerpt_of(known->names[i].next, io_length(known->names[i]));
        io_append(error, "%s %zu '%s'", i > 0 ? "," : "", i + 1, name.text);
    }
    if (known->count > MOST_NAMES_LISTED)
        io_append(error, ", and %zu more", known->count - MOST_NAMES_LISTED);
}

/* Notes the first two of the names that fit best, and returns how many it noted. */
static size_t find_best_names(const io_names *known, const io_key *key, size_t found[2])
{
    size_t count = 0;
    for (likeness wanted = EXACT; wanted < LIKENESS_COUNT && count == 0; wanted++) {
        for (size_t i = 0; i < known->count && count < 2; i++) {
            if (is_alike(key->name, known->names[i], known->is_latin1, wanted))
                found[count++] = i;
        }
    }
    return count;
}

static bool starts_with_minus(io_span name)
{
    name = io_trimmed(name);
    return io_take_byte(&name, '-');
}

/* Other programs spell a direction as -KEY or KEY:descending. */
static bool refuse_key(const io_names *known, const io_key *key, io_error *error)
{
    const io_excerpt typed = io_excerpt_of(key->name.next, io_length(key->name));
    io_bad_input(error, known->file, "there is no %s '%s'", known->noun, typed.text);
    if (starts_with_minus(key->name))
        io_append(error, "; to sort downwards, write KEY:desc");
    else if (strchr(typed.text, ':') != NULL)
        io_append(error, "; a key may end in :desc, :asc, :text, :number or :date");
    io_append_names(known, error);
    return false;
}

bool io_find_key(const io_names *known, const io_key *key, size_t *index, io_error *error)
{
    const io_excerpt typed = io_excerpt_of(key->name.next, io_length(key->name));
    const size_t number = io_number_in_key(key);
    const bool is_position = number >= 1 && number <= known->count;
    const bool may_be_name = known->names != NULL && !(is_position && *key->name.next == '#');
    size_t found[2] = {0, 0};
    const size_t count = may_be_name ? find_best_names(known, key, found) : 0;
    const bool has_lost_minus =
        count > 0 && starts_with_minus(key->name) && !starts_with_minus(known->names[found[0]]);
    if ((count == 0 && !is_position) || has_lost_minus)
        return refuse_key(known, key, error);
    if (count == 2) {
        io_bad_input(error, known->file,
                     "%ss %zu and %zu are both named '%s'; give --by '#%zu' or --by '#%zu'",
                     known->noun, found[0] + 1, found[1] + 1, typed.text, found[0] + 1,
                     found[1] + 1);
        return false;
    }
    if (count == 1 && is_position && found[0] != number - 1) {
        io_bad_input(
            error, known->file,
            "'%s' is the name of %s %zu and the number of another; give --by '#%zu' or --by '#%zu'",
            typed.text, known->noun, found[0] + 1, found[0] + 1, number);
        return false;
    }
    *index = count == 1 ? found[0] : number - 1;
    return true;
}
