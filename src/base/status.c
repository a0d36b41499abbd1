#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>

enum { MESSAGE_BYTES = 256 };

static _Thread_local char message[MESSAGE_BYTES];

shoal_status shoal_fail(shoal_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return status;
}

const char *shoal_last_error(void)
{
    return message;
}
