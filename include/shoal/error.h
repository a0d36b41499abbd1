/* For libraries that are built on shoal, and report their failures as it does. */
#ifndef SHOAL_ERROR_H
#define SHOAL_ERROR_H

#include <shoal/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Makes a copy of `text` this thread's shoal_last_error(), of which it may be a part. NULL is
 * taken as "". If memory has run out, only the start of a long message is kept. */
SHOAL_API void shoal_set_last_error(const char *text);

#ifdef __cplusplus
}
#endif

#endif
