/* Characters in UTF-8 and Latin-1. */
#ifndef SHOAL_IO_UNICODE_H
#define SHOAL_IO_UNICODE_H

#include <stdint.h>

#include "span.h"

/* Takes a character from text that isn't empty. A byte that starts no UTF-8 sequence is read as
 * Latin-1, with the euro sign where Windows has it. Surrogates pass as characters. */
static inline uint32_t io_take_character(io_span *text, bool is_latin1)
{
    const uint32_t first = (unsigned char)*text->next++;
    const uint32_t alone = first == 0x80 ? 0x20AC : first;
    if (is_latin1 || first < 0xC2 || first > 0xF4)
        return alone;
    const size_t more = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    uint32_t character = first & (0x3FU >> more);
    for (size_t i = 0; i < more; i++) {
        if (i == io_length(*text) || (text->next[i] & 0xC0) != 0x80)
            return alone;
        character = character << 6 | ((uint32_t)text->next[i] & 0x3F);
    }
    text->next += more;
    return character;
}

/* Writes a character as UTF-8, and returns where it ends. */
static inline char *io_put_character(char *target, uint32_t character)
{
    if (character < 0x80) {
        *target = (char)character;
        return target + 1;
    }
    unsigned more = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    *target++ = (char)(0xFF80U >> more | character >> 6 * more);
    while (more-- > 0)
        *target++ = (char)(0x80 | (character >> 6 * more & 0x3F));
    return target;
}

#endif
