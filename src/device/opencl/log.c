/* Drivers' build logs, in the form that other compilers use and with the user's own names. */
#include <stdlib.h>
#include <string.h>

#include "device/opencl/handles.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool has(const char *line, const char *end, const char *part)
{
    return memmem(line, (size_t)(end - line), part, strlen(part)) != NULL;
}

static char *copy_with_own_names(char *out, const char *from, const char *end)
{
    while (from < end) {
        if (starts_with(from, SHOAL_RENAMED))
            from += strlen(SHOAL_RENAMED) + strspn(from + strlen(SHOAL_RENAMED), "glpc");
        else
            *out++ = *from++;
    }
    return out;
}

/* PoCL writes `error: FILE:LINE:COLUMN <Spelling=...>: message`. */
static char *copy_line(char *out, const char *line, const char *end)
{
    const char *place = starts_with(line, "error: ") || starts_with(line, "warning: ")
                            ? strchr(line, ' ') + 1
                            : end;
    const char *message = memmem(place, (size_t)(end - place), ": ", 2);
    if (!message || !memchr(place, ':', (size_t)(message - place)))
        return copy_with_own_names(out, line, end);
    const char *spelling = memmem(place, (size_t)(message - place), " <Spelling=", 11);
    out = mempcpy(out, place, (size_t)((spelling ? spelling : message) - place));
    out = mempcpy(out, ": ", 2);
    out = mempcpy(out, line, (size_t)(place - line));
    return copy_with_own_names(out, message + 2, end);
}

char *shoal_opencl_tidy_log(const char *log, bool only_warnings)
{
    char *tidied = malloc(strlen(log) + 2);
    if (!tidied)
        return NULL;
    /* Quoted lines would show the rewritten text, and notes mostly the prelude's. */
    bool has_errors = strstr(log, "error: ") != NULL;
    char *out = tidied;
    for (const char *line = log; *line; line += *line == '\n') {
        const char *end = strchrnul(line, '\n');
        if (has(line, end, "warning: ") ||
            (!only_warnings && (!has_errors || has(line, end, "error: ")))) {
            out = copy_line(out, line, end);
            *out++ = '\n';
        }
        line = end;
    }
    *(only_warnings || out == tidied ? out : out - 1) = '\0';
    return tidied;
}
