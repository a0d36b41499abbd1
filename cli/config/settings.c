#include "settings.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/diagnostics.h"

void *lasting_memory(size_t bytes)
{
    /* The list is for leak checkers. */
    static struct block {
        struct block *earlier;
        max_align_t bytes[];
    } *volatile latest;
    struct block *added = calloc(1, sizeof *added + bytes);
    if (added == NULL)
        exit(fail(EXIT_SYSTEM, "out of memory"));
    added->earlier = latest;
    latest = added;
    return added->bytes;
}

char *lasting_text(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    const size_t bytes = length > 0 ? (size_t)length + 1 : 1;
    char *text = lasting_memory(bytes);
    va_start(arguments, format);
    (void)vsnprintf(text, bytes, format, arguments);
    va_end(arguments);
    return text;
}

void add_setting(settings *list, setting added)
{
    *list->end = memcpy(lasting_memory(sizeof added), &added, sizeof added);
    list->end = &(*list->end)->next;
    list->count++;
}

static bool covers(const char *name, const char *other)
{
    if (name == NULL || other == NULL)
        return name == NULL;
    const size_t length = strcspn(name, "=");
    return length == strcspn(other, "=") && strncmp(name, other, length) == 0;
}

bool is_overridden(const settings *list, const setting *asked)
{
    for (const setting *each = list->first; each != NULL; each = each->next) {
        if (each->rank <= asked->rank)
            continue;
        if (each->key == asked->key
                ? covers(each->name, asked->name)
                : each->value != NULL && are_rivals(each->key->name, asked->key->name))
            return true;
    }
    return false;
}
