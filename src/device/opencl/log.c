/* Drivers' build logs, in the form that other compilers use and with the user's own names. */
#include <stdlib.h>
#include <string.h>

#include "base/text_stream.h"
#include "device/opencl/handles.h"

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static void put_with_own_names(shoal_stream *out, const char *text)
{
    for (const char *ending; (ending = strstr(text, SHOAL_RENAMED)); text += strspn(text, "glpc")) {
        shoal_add_bytes(out, text, (size_t)(ending - text));
        text = ending + strlen(SHOAL_RENAMED);
    }
    shoal_add(out, "%s", text);
}

/* FILE:LINE for line `wanted` of all the parts, as their #line directives have it. */
static void put_position(shoal_stream *out, const char *const *parts, unsigned long wanted)
{
    const char *file = "";
    unsigned long line = 1;
    for (; *parts; parts++) {
        for (const char *at = *parts, *end; wanted > 1 && (end = strchr(at, '\n')); at = end + 1) {
            char *after = NULL;
            line =
                starts_with(at, "#line ") ? strtoul(at + strlen("#line "), &after, 10) : line + 1;
            file = after ? after + strlen(" \"") : file;
            wanted--;
        }
    }
    shoal_add(out, "%.*s:%lu", (int)strcspn(file, "\""), file, line);
}

static void put_line(shoal_stream *out, char *line, const char *const *parts)
{
    char *message = strstr(line, ": ");
    char *place_end = message ? strstr(message + 2, ": ") : NULL;
    if (starts_with(line, "input.cl:") || starts_with(line, "<kernel>:")) {
        /* A driver's own name for the text: it has ignored #line, as Oclgrind does. */
        unsigned long number = strtoul(strchr(line, ':') + 1, &line, 10);
        put_position(out, parts, number);
    } else if (place_end && (starts_with(line, "error: ") || starts_with(line, "warning: ")) &&
               strchr(message + 2, ':') < place_end) {
        /* PoCL writes `error: FILE:LINE:COLUMN <Spelling=...>: message`. */
        char *place = message + 2;
        char *spelling = strstr(place, " <Spelling=");
        *message = '\0';
        *(spelling && spelling < place_end ? spelling : place_end) = '\0';
        shoal_add(out, "%s: %s: ", place, line);
        line = place_end + 2;
    }
    put_with_own_names(out, line);
    shoal_add(out, "\n");
}

char *shoal_opencl_tidy_log(const char *log, const char *const *parts, bool only_warnings)
{
    char *lines = strdup(log);
    if (!lines)
        return NULL;
    shoal_stream *out = &(shoal_stream){0};
    /* Quoted lines would show the rewritten text, and notes mostly the prelude's. */
    bool has_errors = strstr(log, "error: ") != NULL;
    char *rest = NULL;
    for (char *line = strtok_r(lines, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (strstr(line, "warning: ") ||
            (!only_warnings && (!has_errors || strstr(line, "error: "))))
            put_line(out, line, parts);
    free(lines);
    if (out->length > 0 && !only_warnings)
        out->length--;
    return shoal_finish_text(out);
}
