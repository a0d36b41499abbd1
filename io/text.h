/* A text file in memory. UTF-16 is held as UTF-8, and written back as it was. */
#ifndef SHOAL_IO_TEXT_H
#define SHOAL_IO_TEXT_H

#include "budget.h"
#include "input.h"
#include "output.h"
#include "span.h"

#define IO_BYTE_ORDER_MARK "\xEF\xBB\xBF"

typedef enum io_encoding {
    IO_ENCODING_UNSAID, /* after reading: UTF-8, with Latin-1 for bytes that aren't */
    IO_UTF8,
    IO_LATIN1,
    IO_UTF16_LE,
    IO_UTF16_BE
} io_encoding;

typedef struct io_text {
    io_bytes bytes;
    size_t capacity;
    io_encoding encoding;
    bool is_mapped;
} io_text;

/* Reads to the end of the input, but gives up early on binary data and on an endless line. It stops
 * before the end once the text is known to exceed `limit` bytes. Even after a failure, the text
 * needs io_text_free. */
bool io_text_read(io_input *input, io_encoding encoding, size_t limit, io_text *text,
                  io_error *error);

/* Adds to a text that isn't mapped until it has about `size` bytes or more, or the input ends. */
bool io_text_extend(io_input *input, size_t size, io_text *text, io_error *error);

/* Adds bytes to the end of a text that isn't mapped. */
bool io_text_add(io_text *text, io_span more, const char *file, io_error *error);

/* Makes the input, of which only this text has been read, start over. Releases the text. */
bool io_text_put_back(io_input *input, io_text *text, const io_budget *budget, io_error *error);

void io_text_free(io_text *text);

/* Writes whole characters of such a text in its file's encoding. */
bool io_text_write(io_encoding encoding, io_span text, io_output *output, io_error *error);

#endif
