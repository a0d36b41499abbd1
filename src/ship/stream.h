/* What an image's text needs beyond a plain stream. */
#ifndef SHOAL_SHIP_STREAM_H
#define SHOAL_SHIP_STREAM_H

#include "base/status.h"
#include "base/text_stream.h"

/* As a C string literal, a line of it for each of its own. */
void shoal_add_literal(shoal_stream *out, const char *bytes, size_t length);

/* Returns `outcome` if that is a failure. After success `bytes` is not NULL, and ends in a NUL. */
shoal_status shoal_close_stream(shoal_stream *stream, shoal_status outcome);

#endif
