/* The file that SHOAL_TRACE names. It is whole JSON after every event, so nothing is lost to a
 * crash, _exit or dlclose, and processes that run at the same time share it. No function here
 * changes errno or shoal_last_error, unless it returns a failure. */
#ifndef SHOAL_TRACE_FILE_H
#define SHOAL_TRACE_FILE_H

#include <stdatomic.h>

#include <shoal/base.h>

#include "base/compiler.h"
#include "trace/page.h"

/* True until the variable has been read, and from then on while there is a trace. */
extern atomic_bool shoal_trace_is_possible __attribute__((visibility("hidden")));

ALWAYS_INLINE bool shoal_may_trace(void)
{
    return atomic_load_explicit(&shoal_trace_is_possible, memory_order_relaxed);
}

/* The first call reads the variable and opens the file. */
bool shoal_is_tracing(void);

/* Fails, with the reason, if a trace was asked for but is not being written. */
shoal_status shoal_check_trace(void);

/* Adds the events that `put` writes. It is called a second time if they are long. */
void shoal_trace(void (*put)(shoal_page *page, void *context), void *context);

#endif
