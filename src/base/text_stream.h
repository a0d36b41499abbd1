/* Writing text to memory with stdio. */
#ifndef SHOAL_BASE_TEXT_STREAM_H
#define SHOAL_BASE_TEXT_STREAM_H

#include <stdio.h>

/* Like open_memstream, whose glibc version leaves out what it has no memory for and sets no error.
 * Here `*text` is NULL until fclose, which sets it to the whole text, for the caller to free, or
 * else fails and leaves it NULL. `length` may be NULL. Returns NULL without memory. */
FILE *shoal_open_text_stream(char **text, size_t *length);

#endif
