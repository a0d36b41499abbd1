#include "text.h"

#include <stdlib.h>

#include "array.h"
#include "mapping.h"
#include "memory.h"
#include "parallel.h"
#include "row.h"
#include "spill.h"
#include "unicode.h"

#define RAW_HINT " (or, if it is raw binary, give its --type)"

enum {
    FIRST_PIECE_BYTES = 1 << 16,
    UNITS_AT_ONCE = 1 << 14,
    HIGH_SURROGATE = 0xD800,
    LOW_SURROGATE = 0xDC00,
    SURROGATE_BITS = 10,
    FIRST_PAIRED = 0x10000
};

static bool is_utf16(io_encoding encoding)
{
    return encoding == IO_UTF16_LE || encoding == IO_UTF16_BE;
}

static bool check_signature(const io_input *input, io_error *error)
{
    static const struct {
        const char *signature;
        size_t length;
        const char *cause;
    } others[] = {
        {"\xFF\xFE\0\0", 4, "is UTF-32 text; convert it to UTF-8, for example with iconv"},
        {"\x1F\x8B", 2, "is compressed with gzip; pipe it through zcat"},
        {"\x28\xB5\x2F\xFD", 4, "is compressed with zstd; pipe it through zstdcat"},
        {"PK\x03\x04", 4, "is a zip archive, such as .npz or .xlsx; take the data out of it first"},
    };
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        if (input->start_size >= others[i].length &&
            memcmp(input->start, others[i].signature, others[i].length) == 0) {
            io_bad_input(error, input->name, "%s" RAW_HINT, others[i].cause);
            return false;
        }
    }
    return true;
}

/* Without a byte-order mark, UTF-16 shows in the zeros beside its ASCII characters. */
static io_encoding guess_encoding(const io_input *input)
{
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < input->start_size; i++)
        zeros[i % 2] += input->start[i] == '\0';
    if (io_input_starts_with(input, "\xFF\xFE"))
        return IO_UTF16_LE;
    if (io_input_starts_with(input, "\xFE\xFF"))
        return IO_UTF16_BE;
    if (zeros[0] + zeros[1] < 2 || (zeros[0] > 0 && zeros[1] > 0))
        return IO_ENCODING_UNSAID;
    return zeros[1] > 0 ? IO_UTF16_LE : IO_UTF16_BE;
}

static bool is_surrogate(uint32_t unit, uint32_t kind)
{
    return unit >> SURROGATE_BITS == kind >> SURROGATE_BITS;
}

/* A surrogate is written by itself, and taken back if its partner follows. So one without a
 * partner survives, and a pair may straddle two pieces. */
static char *put_unit(const char *start, char *end, uint32_t unit)
{
    enum { SURROGATE_BYTES = 3 };
    if (is_surrogate(unit, LOW_SURROGATE) && end - start >= SURROGATE_BYTES) {
        const uint32_t high = io_take_character(&(io_span){end - SURROGATE_BYTES, end}, false);
        if (is_surrogate(high, HIGH_SURROGATE))
            return io_put_character(end - SURROGATE_BYTES,
                                    FIRST_PAIRED + ((high - HIGH_SURROGATE) << SURROGATE_BITS) +
                                        (unit - LOW_SURROGATE));
    }
    return io_put_character(end, unit);
}

static bool reserve(io_text *text, size_t more, const char *file, io_error *error)
{
    const size_t needed = text->bytes.size + more + IO_SPARE_BYTES;
    char *data = needed > text->capacity ? io_resize(text->bytes.data, needed, 1, file, error)
                                         : text->bytes.data;
    if (data == NULL)
        return false;
    text->bytes.data = data;
    text->capacity = io_most(needed, text->capacity);
    return true;
}

static void grow(io_text *text, size_t more)
{
    text->bytes.size += more;
    memset(text->bytes.data + text->bytes.size, 0, IO_SPARE_BYTES);
}

bool io_text_add(io_text *text, io_span more, const char *file, io_error *error)
{
    if (!reserve(text, io_length(more), file, error))
        return false;
    memcpy(text->bytes.data + text->bytes.size, more.next, io_length(more));
    grow(text, io_length(more));
    return true;
}

static bool append_utf16(io_input *input, size_t limit, io_text *text, io_error *error)
{
    io_bytes *bytes = &text->bytes;
    if (!reserve(text, limit / 2 * 3, input->name, error))
        return false;
    char *data = bytes->data;
    char *end = data + bytes->size;
    uint16_t units[UNITS_AT_ONCE];
    for (size_t size = sizeof units; size == sizeof units && limit >= size; limit -= size) {
        if (!io_input_read(input, units, sizeof units, &size, error))
            return false;
        if (size % 2 != 0) {
            io_bad_input(error, input->name,
                         "byte %zu: the UTF-16 text ends within a character; if it isn't UTF-16, "
                         "give --encoding" RAW_HINT,
                         input->offset);
            return false;
        }
        for (size_t i = 0; i < size / 2; i++)
            end = put_unit(data, end,
                           text->encoding == IO_UTF16_BE ? __builtin_bswap16(units[i]) : units[i]);
    }
    grow(text, (size_t)(end - data) - bytes->size);
    return true;
}

static bool append(io_input *input, size_t limit, io_text *text, io_error *error)
{
    if (is_utf16(text->encoding))
        return append_utf16(input, limit, text, error);
    size_t size = 0;
    if (!reserve(text, limit, input->name, error) ||
        !io_input_read(input, text->bytes.data + text->bytes.size, limit, &size, error))
        return false;
    grow(text, size);
    return true;
}

/* Small 16-bit integers would pass for UTF-16, so there the low control characters count too. */
static bool check_start(const io_input *input, const io_text *text, io_error *error)
{
    const unsigned char least = is_utf16(text->encoding) ? '\t' : 1;
    for (size_t i = 0; i < text->bytes.size; i++) {
        if ((unsigned char)text->bytes.data[i] < least) {
            io_bad_input(error, input->name,
                         "is not text: it has a byte of value %d; raw binary needs --type, and "
                         "UTF-16 may need --encoding",
                         text->bytes.data[i]);
            return false;
        }
    }
    return true;
}

static bool ends_in_endless_line(const io_bytes *bytes)
{
    if (bytes->size <= IO_MOST_ROW_BYTES)
        return false;
    const char *tail = bytes->data + bytes->size - IO_MOST_ROW_BYTES;
    return memchr(tail, '\n', IO_MOST_ROW_BYTES) == NULL &&
           memchr(tail, '\r', IO_MOST_ROW_BYTES) == NULL;
}

bool io_text_extend(io_input *input, size_t size, io_text *text, io_error *error)
{
    /* A piece of UTF-16 takes up to one and a half times its size. */
    const size_t share = is_utf16(text->encoding) ? 2 : 1;
    while (!input->has_ended && text->bytes.size < size) {
        if (ends_in_endless_line(&text->bytes)) {
            io_bad_input(error, input->name, "before byte %zu: %s", input->offset,
                         io_row_fault_text(IO_ROW_TOO_LONG));
            return false;
        }
        const bool is_size_known = input->offset < input->expected_size && share == 1;
        /* The rest of a regular file comes with a byte over, to find its end. */
        const size_t piece =
            io_least((size - text->bytes.size) / share,
                     is_size_known ? input->expected_size - input->offset + 1
                                   : io_most(text->bytes.size, text->capacity) / 2);
        if (!append(input, io_most(piece, FIRST_PIECE_BYTES), text, error))
            return false;
    }
    return true;
}

bool io_text_read(io_input *input, io_encoding encoding, size_t limit, io_text *text,
                  io_error *error)
{
    *text =
        (io_text){.encoding = encoding != IO_ENCODING_UNSAID ? encoding : guess_encoding(input)};
    if (!check_signature(input, error) || !append(input, FIRST_PIECE_BYTES, text, error) ||
        !check_start(input, text, error))
        return false;
    if (input->expected_size > limit)
        return true;
    char *first_piece = text->bytes.data;
    text->is_mapped = !is_utf16(text->encoding) && io_map_input(input, &text->bytes);
    if (text->is_mapped)
        free(first_piece);
    return io_text_extend(input, limit, text, error);
}

bool io_text_put_back(io_input *input, io_text *text, const io_budget *budget, io_error *error)
{
    const io_span bytes = {text->bytes.data, text->bytes.data + text->bytes.size};
    io_spill *copy = NULL;
    const bool succeeded = io_input_can_rewind(input)
                               ? io_input_rewind(input, error)
                               : (copy = io_spill_open(budget, error)) != NULL &&
                                     io_text_write(text->encoding, bytes, &copy->output, error) &&
                                     io_spill_replay(copy, input, error);
    io_spill_close(copy);
    io_text_free(text);
    return succeeded;
}

void io_text_free(io_text *text)
{
    if (text->is_mapped)
        io_unmap_input();
    else
        free(text->bytes.data);
    *text = (io_text){.encoding = text->encoding};
}

bool io_text_write(io_encoding encoding, io_span text, io_output *output, io_error *error)
{
    if (!is_utf16(encoding))
        return io_output_write(output, text.next, io_length(text), error);
    while (!io_is_empty(text)) {
        uint16_t units[UNITS_AT_ONCE + 1];
        size_t count = 0;
        while (count < UNITS_AT_ONCE && !io_is_empty(text)) {
            uint32_t character = io_take_character(&text, false);
            if (character >= FIRST_PAIRED) {
                units[count++] =
                    (uint16_t)(HIGH_SURROGATE + ((character - FIRST_PAIRED) >> SURROGATE_BITS));
                character = LOW_SURROGATE + character % (1 << SURROGATE_BITS);
            }
            units[count++] = (uint16_t)character;
        }
        if (encoding == IO_UTF16_BE)
            io_swap_bytes(units, count, sizeof *units);
        if (!io_output_write(output, units, count * sizeof *units, error))
            return false;
    }
    return true;
}
