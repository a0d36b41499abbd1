/* A text file in memory. UTF-16 is held as UTF-8, and written back as it was. */
#ifndef SHOAL_IO_TEXT_H
#define SHOAL_IO_TEXT_H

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
    io_encoding encoding;
    bool is_mapped;
} io_text;

/* Reads to the end of the input, but gives up early on binary data and on an endless line. Even
 * after a failure, the text needs io_text_free. */
bool io_text_read(io_input *input, io_encoding encoding, io_text *text, io_error *error);

void io_text_free(io_text *text);

/* Writes whole characters of such a text in its file's encoding. */
bool io_text_write(io_encoding encoding, io_span text, io_output *output, io_error *error);

#endif
