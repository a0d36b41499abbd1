#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 256 };

static _Thread_local char message[MESSAGE_BYTES];

void shoal_set_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
}

const char *shoal_last_error(void)
{
    return message;
}
