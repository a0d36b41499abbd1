#include "error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "unicode.h"

void io_bad_input(io_error *error, const char *file, const char *format, ...)
{
    const int used = snprintf(error->message, sizeof error->message, "%.4096s: ", file);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message + used, sizeof error->message - (size_t)used, format, arguments);
    va_end(arguments);
    error->is_system = false;
}

void io_append(io_error *error, const char *format, ...)
{
    const size_t used = strlen(error->message);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
    va_end(arguments);
}

static bool means_wrong_path(int cause)
{
    return cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == ELOOP ||
           cause == ENAMETOOLONG || cause == EACCES;
}

void io_failed_call(io_error *error, const char *file, const char *action)
{
    const int cause = errno;
    io_bad_input(error, file, "can't %s: %s", action, strerror(cause));
    error->is_system = !means_wrong_path(cause);
}

bool io_succeeded(shoal_status status, const char *file, io_error *error)
{
    if (status == SHOAL_OK)
        return true;
    io_bad_input(error, file, "%s", shoal_last_error());
    error->is_system = status != SHOAL_ERROR_ARGUMENT;
    return false;
}

io_excerpt io_excerpt_of(const char *text, size_t length)
{
    io_excerpt excerpt = {""};
    char *end = excerpt.text;
    io_span rest = {text, text + length};
    while (!io_is_empty(rest) && rest.next - text < IO_EXCERPT_BYTES) {
        const uint32_t character = io_take_character(&rest, false);
        if (character < ' ' || (character > '~' && character < 0xA0))
            end += snprintf(end, sizeof "\\xff", "\\x%02x", character);
        else if ((character >= 0xD800 && character < 0xE000) || character > 0x10FFFF)
            *end++ = '?';
        else
            end = io_put_character(end, character);
    }
    if (!io_is_empty(rest))
        memcpy(end, "...", sizeof "...");
    return excerpt;
}
