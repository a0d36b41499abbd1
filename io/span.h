/* Pieces of text, and reading them from the front. Nothing here depends on the locale. */
#ifndef SHOAL_IO_SPAN_H
#define SHOAL_IO_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

typedef struct io_span {
    const char *next;
    const char *end;
} io_span;

static inline io_span io_span_of(const char *string)
{
    return (io_span){string, string + strlen(string)};
}

static inline size_t io_length(io_span text)
{
    return (size_t)(text.end - text.next);
}

static inline bool io_is_empty(io_span text)
{
    return text.next == text.end;
}

static inline bool io_equals(io_span left, io_span right)
{
    return io_length(left) == io_length(right) &&
           memcmp(left.next, right.next, io_length(left)) == 0;
}

static inline bool io_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool io_is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r';
}

static inline int io_lower(char c)
{
    return c >= 'A' && c <= 'Z' ? c | ' ' : c;
}

static inline io_span io_trimmed(io_span text)
{
    while (text.next < text.end && io_is_blank(*text.next))
        text.next++;
    while (text.next < text.end && io_is_blank(text.end[-1]))
        text.end--;
    return text;
}

static inline bool io_take_byte(io_span *text, char byte)
{
    const bool is_there = text->next < text->end && *text->next == byte;
    text->next += is_there;
    return is_there;
}

/* Takes `token`, which is in lower case, in either case. */
static inline bool io_take(io_span *text, const char *token)
{
    const char *next = text->next;
    for (; *token != '\0'; token++, next++) {
        if (next == text->end || io_lower(*next) != *token)
            return false;
    }
    text->next = next;
    return true;
}

static inline bool io_is_word(io_span text, const char *word)
{
    return io_take(&text, word) && io_is_empty(text);
}

/* Takes a run of digits, which may be empty. */
static inline io_span io_take_digits(io_span *text)
{
    const char *start = text->next;
    while (text->next < text->end && io_is_digit(*text->next))
        text->next++;
    return (io_span){start, text->next};
}

#endif
