#include "trace/page.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

void shoal_put(shoal_page *page, const char *format, ...)
{
    bool has_room = page->length < page->size;
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(has_room ? page->text + page->length : NULL,
                           has_room ? page->size - page->length : 0, format, arguments);
    va_end(arguments);
    page->length += length > 0 ? (size_t)length : 0;
}

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && !strchr("\"\\<>&", byte);
}

void shoal_put_escaped(shoal_page *page, const char *name, const char *format)
{
    while (*name) {
        int plain = 0;
        while (is_plain(name[plain]))
            plain++;
        shoal_put(page, "%.*s", plain, name);
        name += plain;
        if (*name) {
            shoal_put(page, format, *name < ' ' || *name > '~' ? '?' : *name);
            name++;
        }
    }
}
