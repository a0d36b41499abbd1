#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "cell.h"
#include "memory.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define WIDE_TEXT "is UTF-16 or UTF-32 text; convert it to UTF-8, for example with iconv"

/* How many rows ahead of the one being written its text is fetched into the cache. */
enum { PREFETCH_ROWS = 16 };

static bool is_plain_text(const io_input *input, io_error *error)
{
    static const struct {
        const char *signature;
        const char *cause;
    } others[] = {
        {"\xFF\xFE", WIDE_TEXT},
        {"\xFE\xFF", WIDE_TEXT},
        {"\x1F\x8B", "is compressed with gzip; pipe it through zcat"},
        {"PK\x03\x04", "is a zip archive, such as .npz or .xlsx; take the numbers out of it first"},
    };
    for (size_t i = 0; i < sizeof others / sizeof others[0]; i++) {
        if (io_input_starts_with(input, others[i].signature)) {
            io_bad_input(error, input->name, "%s (or, if it is raw binary, give its --type)",
                         others[i].cause);
            return false;
        }
    }
    return true;
}

/* Ends the last line as the first one ends, and returns the last byte of every line. */
static char end_last_line(io_bytes *text, size_t start)
{
    const char *lines = text->data + start;
    const size_t size = text->size - start;
    const char *line_feed = memchr(lines, '\n', size);
    const char line_end = line_feed == NULL && memchr(lines, '\r', size) != NULL ? '\r' : '\n';
    if (size > 0 && lines[size - 1] != line_end) {
        if (line_feed != NULL && line_feed > lines && line_feed[-1] == '\r' &&
            lines[size - 1] != '\r')
            text->data[text->size++] = '\r';
        text->data[text->size++] = line_end;
    }
    return line_end;
}

static bool has_control_bytes(const char *text, size_t length)
{
    while (length > 0 && text[length - 1] == '\r')
        length--;
    for (size_t i = 0; i < length; i++) {
        if (io_is_control_byte(text[i]))
            return true;
    }
    return false;
}

/* Moves `*start` past the header, if there is one. Binary data is never taken for one. */
static void skip_header(io_table *table, char line_end, size_t *start)
{
    const char *text = table->text.data;
    size_t line = 1;
    for (size_t at = *start; at < table->text.size; line++) {
        const char *end = memchr(text + at, line_end, table->text.size - at);
        const size_t length = (size_t)(end - text) - at;
        if (strspn(text + at, " \t\r") < length) {
            io_number number;
            if (io_parse_cell(text + at, length, &number) == IO_CELL_WORD &&
                !has_control_bytes(text + at, length)) {
                *start = at + length + 1;
                table->first_line = line + 1;
            }
            return;
        }
        at += length + 1;
    }
}

/* The top bit of each of the 8 bytes at `text` that equals `wanted`. Lines are too short for a
 * call of memchr each. */
static uint64_t matches_in_word(const char *text, char wanted)
{
    const uint64_t low_bits = 0x7F7F7F7F7F7F7F7FU;
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
    word ^= 0x0101010101010101U * (unsigned char)wanted;
    return ~(((word & low_bits) + low_bits) | word | low_bits);
}

static bool find_rows(io_table *table, char line_end, size_t start, io_error *error)
{
    const char *text = table->text.data;
    const size_t size = table->text.size;
    size_t count = 0;
    for (size_t at = start; at < size; at += 8) /* the product's top byte adds up the matches */
        count += (matches_in_word(text + at, line_end) >> 7) * 0x0101010101010101U >> 56;

    size_t *starts = io_resize(NULL, count + 1, sizeof *starts, table->name, error);
    if (starts == NULL)
        return false;
    table->row_starts = starts;
    table->row_count = count;
    *starts++ = start;
    for (size_t at = start; at < size; at += 8) {
        for (uint64_t ends = matches_in_word(text + at, line_end); ends != 0; ends &= ends - 1)
            *starts++ = at + (size_t)__builtin_ctzll(ends) / 8 + 1;
    }
    return true;
}

bool io_table_read(io_input *input, io_table *table, io_error *error)
{
    *table = (io_table){.name = input->name, .first_line = 1};
    if (!is_plain_text(input, error) || !io_input_take(input, SIZE_MAX, &table->text, error))
        return false;
    size_t start = io_input_starts_with(input, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    const char line_end = end_last_line(&table->text, start);
    skip_header(table, line_end, &start);
    if (!find_rows(table, line_end, start, error)) {
        io_table_free(table);
        return false;
    }
    return true;
}

void io_table_free(io_table *table)
{
    free(table->text.data);
    free(table->row_starts);
}

bool io_table_write(const io_table *table, const size_t *order, size_t count, io_output *output,
                    io_error *error)
{
    const char *text = table->text.data;
    const size_t *starts = table->row_starts;
    if (!io_output_write(output, text, starts[0], error))
        return false;
    for (size_t i = 0; i < count; i++) {
        /* A row's offset must have arrived before its text can be asked for. */
        const size_t soon = i + PREFETCH_ROWS;
        if (soon + PREFETCH_ROWS < count) {
            __builtin_prefetch(&starts[order[soon + PREFETCH_ROWS]]);
            __builtin_prefetch(&starts[order[soon + PREFETCH_ROWS] + 1]);
            __builtin_prefetch(text + starts[order[soon]]);
            __builtin_prefetch(text + starts[order[soon] + 1] - 1);
        }
        const size_t row = order[i];
        if (!io_output_write(output, text + starts[row], starts[row + 1] - starts[row], error))
            return false;
    }
    return true;
}
