#include "base/text_stream.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4096 };

/* For `length` more bytes and a NUL. */
static bool make_room(shoal_stream *out, size_t length)
{
    if (out->has_failed || out->length + length < out->capacity)
        return !out->has_failed;
    size_t capacity = FIRST_CAPACITY + 2 * (out->length + length);
    char *grown = realloc(out->bytes, capacity);
    if (grown) {
        out->bytes = grown;
        out->capacity = capacity;
    }
    out->has_failed = !grown;
    return grown != NULL;
}

void shoal_add(shoal_stream *out, const char *format, ...)
{
    for (size_t length = 0; make_room(out, length);) {
        va_list arguments;
        va_start(arguments, format);
        size_t room = out->capacity - out->length;
        int wanted = vsnprintf(out->bytes + out->length, room, format, arguments);
        va_end(arguments);
        out->has_failed = wanted < 0;
        length = (size_t)wanted;
        if (length < room) {
            out->length += length;
            return;
        }
    }
}

void shoal_add_bytes(shoal_stream *out, const char *bytes, size_t length)
{
    if (!make_room(out, length))
        return;
    memcpy(out->bytes + out->length, bytes, length);
    out->length += length;
}

char *shoal_finish_text(shoal_stream *out)
{
    if (make_room(out, 0)) {
        out->bytes[out->length] = '\0';
    } else {
        free(out->bytes);
        *out = (shoal_stream){.has_failed = true};
    }
    return out->bytes;
}
