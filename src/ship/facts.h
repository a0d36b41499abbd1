/* Writing the fields that device/image.h describes. */
#ifndef SHOAL_SHIP_FACTS_H
#define SHOAL_SHIP_FACTS_H

#include "device/image.h"
#include "ship/stream.h"

void shoal_put_translation(shoal_stream *out, const shoal_translation *translation);
void shoal_put_modules(shoal_stream *out, const shoal_shipped_module *modules, size_t count);

#endif
