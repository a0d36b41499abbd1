/* Text that is written as snprintf writes it: what doesn't fit is only counted. Its users format no
 * floating-point number, since the caller's locale may have a decimal comma. */
#ifndef SHOAL_TRACE_PAGE_H
#define SHOAL_TRACE_PAGE_H

#include <stddef.h>

typedef struct shoal_page {
    char *text;
    size_t size;
    size_t length;
} shoal_page;

__attribute__((format(printf, 2, 3))) void shoal_put(shoal_page *page, const char *format, ...);

#define SHOAL_JSON_ESCAPE "\\u%04x"
#define SHOAL_XML_ESCAPE "&#%d;"

/* Puts a name with one of those formats for each sign that needs it, and ? for all but ASCII. */
void shoal_put_escaped(shoal_page *page, const char *name, const char *format);

#endif
