/* Numbers and dates: the fast path agrees with the general one, keys end, and two numbers are never
 * in the opposite order to the C library's. The input is two cells with an LF between them. */
#include "fuzz.h"
#include "io/cell.h"
#include "io/input.h"

static void check_readings(io_span text)
{
    for (io_reading reading = IO_DECIMAL_POINT; reading < IO_BYTES; reading++) {
        io_value value = {.key = 1};
        const bool fits = io_read_value(text, reading, 0, &value) >= IO_FITS_THIS;
        int64_t key = 0;
        if (reading <= IO_DECIMAL_COMMA &&
            io_short_number_key(text.next, ".,"[reading], &key) == text.end)
            REQUIRE(fits && key == value.key);
        for (size_t depth = 1; fits && io_key_goes_deeper(value.key); depth++)
            REQUIRE(depth < IO_MOST_DIGITS &&
                    io_read_value(text, reading, depth, &value) >= IO_FITS_THIS);
    }
}

static bool read_both_ways(io_span text, double *approximate, io_value *exact)
{
    char *end = NULL;
    *approximate = strtod(text.next, &end);
    return end == text.end && io_read_number(text, IO_DECIMAL_POINT, 0, exact) >= IO_FITS_THIS;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = calloc(size + IO_SPARE_BYTES, 1);
    REQUIRE(text != NULL);
    memcpy(text, data, size);
    const char *split = strchrnul(text, '\n');
    const io_span cells[2] = {{text, split}, io_span_of(split + 1)};
    double approximate[2];
    io_value exact[2];
    bool are_numbers = true;
    for (size_t i = 0; i < 2; i++) {
        check_readings(cells[i]);
        are_numbers &= read_both_ways(cells[i], &approximate[i], &exact[i]);
    }
    if (are_numbers && approximate[0] != approximate[1])
        REQUIRE(exact[0].key == exact[1].key
                    ? io_key_goes_deeper(exact[0].key)
                    : (exact[0].key < exact[1].key) == (approximate[0] < approximate[1]));
    free(text);
    return 0;
}
