/* What the CPU device tells the checker, which defines these in src/check/. */
#ifndef SHOAL_DEVICE_CPU_WATCH_H
#define SHOAL_DEVICE_CPU_WATCH_H

#include "device/backend.h"

/* Whether SHOAL_CHECK asks for every launch to be checked. */
bool shoal_is_watching(void);

/* In place of the usual launch. */
shoal_status shoal_queue_watched_launch(shoal_queue *queue, const shoal_launch_plan *plan);

/* A buffer that has just been made, with no contents. */
void shoal_watch_buffer(shoal_buffer *buffer);

/* A copy or fill that is done. `buffers` has the one or two that it used, the destination first.
 * `from` is NULL for a fill. */
void shoal_watch_transfer(shoal_buffer *const buffers[2], const char *to, const char *from,
                          size_t size);

/* Frees what checks have left in a program. */
void shoal_forget_program(shoal_program *program);

#endif
