#include "base/text_stream.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct growing_text {
    char *bytes;
    size_t length, capacity;
    bool has_gap;
    char **result;
    size_t *result_length;
} growing_text;

static ssize_t append(void *cookie, const char *bytes, size_t length)
{
    growing_text *text = cookie;
    if (!text->has_gap && text->length + length >= text->capacity) {
        text->capacity = 2 * (text->length + length) + 1;
        char *grown = realloc(text->bytes, text->capacity);
        text->has_gap = !grown;
        if (grown)
            text->bytes = grown;
    }
    if (text->has_gap)
        return 0;
    *(char *)mempcpy(text->bytes + text->length, bytes, length) = '\0';
    text->length += length;
    return (ssize_t)length;
}

static int finish(void *cookie)
{
    growing_text *text = cookie;
    (void)append(text, "", 0);
    const bool is_whole = !text->has_gap;
    if (is_whole)
        *text->result = text->bytes;
    else
        free(text->bytes);
    if (text->result_length)
        *text->result_length = is_whole ? text->length : 0;
    free(text);
    return is_whole ? 0 : EOF;
}

FILE *shoal_open_text_stream(char **text, size_t *length)
{
    *text = NULL;
    growing_text *growing = calloc(1, sizeof *growing);
    if (!growing)
        return NULL;
    growing->result = text;
    growing->result_length = length;
    FILE *stream =
        fopencookie(growing, "w", (cookie_io_functions_t){.write = append, .close = finish});
    if (!stream)
        free(growing);
    return stream;
}
