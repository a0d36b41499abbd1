#include "ship/stream.h"

enum { LITERAL_COLUMNS = 120, FIRST_PLAIN = ' ', LAST_PLAIN = '~' };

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
    if (!shoal_finish_text(stream) && outcome == SHOAL_OK)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for the text of an image");
    return outcome;
}
