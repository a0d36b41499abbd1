#include "status_line.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define ERASE_LINE "\r\x1B[K"

static bool is_shown;

/* A job in the background keeps quiet. */
static bool may_draw(void)
{
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return isatty(STDERR_FILENO) && (foreground <= 0 || foreground == getpgrp());
}

void show_status(const char *format, ...)
{
    if (!may_draw())
        return;
    char line[160];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    /* A line that wrapped could not be erased. */
    struct winsize screen = {0};
    (void)ioctl(STDERR_FILENO, TIOCGWINSZ, &screen);
    const int width = screen.ws_col > 0 ? screen.ws_col - 1 : (int)sizeof line;
    (void)fprintf(stderr, ERASE_LINE "%.*s", width, line);
    is_shown = true;
}

void clear_status(void)
{
    if (is_shown)
        (void)fputs(ERASE_LINE, stderr);
    is_shown = false;
}
