#include "cell.h"

#include "parallel.h"
#include "row.h"
#include "vector.h"

enum {
    LEADING_BYTES = 7,
    PARTING_BYTES = 4,
    LENGTH_BITS = 4,
    PARTING_BITS = 8 * PARTING_BYTES + LENGTH_BITS
};

_Static_assert(IO_MOST_ROW_BYTES <= INT64_C(1) << (62 - PARTING_BITS), "a position must fit a key");

static bool is_listed(io_span text, const char *words)
{
    for (const char *next = words;; next++) {
        const io_span word = io_trimmed((io_span){next, strchrnul(next, ',')});
        size_t same = 0;
        while (same < io_length(word) && same < io_length(text) &&
               io_lower(word.next[same]) == io_lower(text.next[same]))
            same++;
        if (same == io_length(word) && same == io_length(text))
            return true;
        next = strchr(next, ',');
        if (next == NULL)
            return false;
    }
}

bool io_is_missing(io_span text, const char *words)
{
    text = io_trimmed(text);
    if (io_is_empty(text))
        return true;
    if (words != NULL)
        return is_listed(text, words);
    return io_length(text) <= strlen("null") &&
           (io_is_word(text, "na") || io_is_word(text, "n/a") || io_is_word(text, "#n/a") ||
            io_is_word(text, "null") || io_is_word(text, "nan") || io_is_word(text, "-nan") ||
            io_is_word(text, "+nan"));
}

/* Every value has a digit near its start, or the nf of inf. */
bool io_may_be_value(io_span text)
{
    enum { MOST_BYTES_BEFORE_DIGIT = 64 };
    const size_t length = io_least(io_length(text), MOST_BYTES_BEFORE_DIGIT);
    uint32_t ns = 0; /* moved up by one, to where an f would be */
    for (size_t at = 0; at < length; at += VECTOR_BYTES) {
        const byte_vector lower = vector_at(text.next + at) | ' ';
        ns = ns >> VECTOR_BYTES | bits_of(lower == 'n') << 1;
        const uint32_t signs = bits_of_digits(text.next + at) | (ns & bits_of(lower == 'f'));
        if (signs != 0)
            return at + (size_t)__builtin_ctz(signs) < length;
    }
    return false;
}

static bool starts_like_number(io_span text)
{
    (void)io_take_sign(&text);
    (void)io_take(&text, "$");
    return !io_is_empty(io_take_digits(&text));
}

io_fits io_try_readings(io_span text, unsigned readings)
{
    io_fits fits = {.readings = 0};
    if (!io_may_be_value(text))
        return fits;
    fits.is_near = starts_like_number(text);
    while (readings != 0) {
        const io_reading reading = (io_reading)__builtin_ctz(readings);
        io_value value;
        const io_fit fit = io_read_value(text, reading, 0, &value);
        const bool is_for_one = fit == IO_FITS_THIS || fit == IO_FITS_ANOTHER;
        const unsigned settled = readings & (is_for_one ? 1U << reading : io_family_of(reading));
        readings &= ~settled;
        fits.is_near |= fit != IO_FITS_NONE;
        fits.is_too_long |= fit == IO_FITS_TOO_LONG;
        if (fit < IO_FITS_THIS)
            continue;
        if (fits.readings == 0)
            fits.value = value;
        else
            fits.is_two_way = true;
        fits.readings |= settled;
        readings &= io_family_of(reading);
    }
    return fits;
}

static unsigned char take_byte(io_cell *cell)
{
    const char byte = *cell->text.next++;
    if (byte == cell->quote && byte != '\0')
        (void)io_take_byte(&cell->text, byte);
    return (unsigned char)byte;
}

/* Up to `count` bytes, then how many they are, so that a zero byte differs from none, then whether
 * more follow. */
static inline int64_t key_of_start(io_cell cell, size_t count)
{
    uint64_t bytes = 0;
    size_t taken = 0;
    if (cell.quote == '\0') {
        taken = io_length(cell.text) < count ? io_length(cell.text) : count;
        memcpy(&bytes, cell.text.next, sizeof bytes);
        bytes = __builtin_bswap64(bytes) >> 8 >> 8 * (sizeof bytes - 1 - taken);
        cell.text.next += taken;
    }
    for (; taken < count && !io_is_empty(cell.text); taken++)
        bytes = bytes << 8 | take_byte(&cell);
    return (int64_t)(bytes << 8 * (count - taken) << LENGTH_BITS | taken << 1 |
                     !io_is_empty(cell.text));
}

int64_t io_text_key(const io_cell *cell)
{
    return key_of_start(*cell, LEADING_BYTES);
}

static int64_t key_of_parting(io_cell cell, io_cell pivot)
{
    for (int64_t shared = 0;; shared++) {
        const io_cell parting = cell;
        const int own = io_is_empty(cell.text) ? -1 : take_byte(&cell);
        const int other = io_is_empty(pivot.text) ? -1 : take_byte(&pivot);
        if (own != other) {
            const int64_t distance = (IO_MOST_ROW_BYTES - shared) << PARTING_BITS;
            return (own < other ? -distance : distance) + key_of_start(parting, PARTING_BYTES);
        }
        if (own < 0)
            return 0;
    }
}

int64_t io_text_key_beside(const io_cell *cell, const io_cell *pivot)
{
    if (cell->quote == pivot->quote && io_equals(cell->text, pivot->text))
        return 0;
    return key_of_parting(*cell, *pivot);
}
