#include "ship/stream.h"

#include <stdarg.h>

#include "base/text_stream.h"

enum { LITERAL_COLUMNS = 120, FIRST_PLAIN = ' ', LAST_PLAIN = '~' };

static bool is_open(shoal_stream *out)
{
    if (!out->file && !out->has_failed)
        out->file = shoal_open_text_stream(&out->bytes, &out->length);
    out->has_failed |= !out->file;
    return !out->has_failed;
}

void shoal_add(shoal_stream *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (is_open(out) && vfprintf(out->file, format, arguments) < 0)
        out->has_failed = true;
    va_end(arguments);
}

void shoal_add_bytes(shoal_stream *out, const char *bytes, size_t length)
{
    if (is_open(out) && fwrite(bytes, 1, length, out->file) != length)
        out->has_failed = true;
}

void shoal_add_literal(shoal_stream *out, const char *bytes, size_t length)
{
    shoal_add(out, "\"");
    for (size_t i = 0, column = 0; i < length; i++) {
        unsigned char byte = (unsigned char)bytes[i];
        if (byte == '\n' || byte == '\t')
            shoal_add(out, byte == '\n' ? "\\n" : "\\t");
        else if (byte == '"' || byte == '\\' || byte == '?') /* two of the last start a trigraph */
            shoal_add(out, "\\%c", byte);
        else if (byte < FIRST_PLAIN || byte > LAST_PLAIN)
            shoal_add(out, "\\%03o", byte);
        else
            shoal_add_bytes(out, &bytes[i], 1);
        if ((byte == '\n' || ++column == LITERAL_COLUMNS) && i + 1 < length) {
            shoal_add(out, "\"\n\"");
            column = 0;
        }
    }
    shoal_add(out, "\"");
}

shoal_status shoal_close_stream(shoal_stream *stream, shoal_status outcome)
{
    bool is_whole = is_open(stream);
    if (stream->file && fclose(stream->file) != 0)
        is_whole = false;
    stream->file = NULL;
    if (outcome == SHOAL_OK && !(is_whole && stream->bytes))
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for the text of an image");
    return outcome;
}
