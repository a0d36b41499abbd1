/* Waiting for a word to change: by spinning for a moment, then by sleeping in the kernel. */
#ifndef SHOAL_POOL_EVENT_H
#define SHOAL_POOL_EVENT_H

#include <stdalign.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Words that different threads write stand this far apart: CPUs fetch cache lines in pairs. */
enum { SHOAL_CONTENDED_BYTES = 128 };

typedef struct shoal_event {
    alignas(SHOAL_CONTENDED_BYTES) _Atomic uint32_t word;
    _Atomic uint32_t sleepers;
} shoal_event;

/* The time at which a wait that starts now must stop spinning. */
uint64_t shoal_spin_deadline(void);

/* Returns true once the word differs from `seen`, or false at the deadline. */
bool shoal_event_spin(shoal_event *event, uint32_t seen, uint64_t deadline);

/* Sleeps until woken, unless the word differs from `seen`; it may also return for no reason.
 * Returns false if it slept for all of `seconds`. */
bool shoal_event_sleep(shoal_event *event, uint32_t seen, int seconds);

/* Wakes at most `count` sleepers. It makes no system call when there are none. */
void shoal_event_wake(shoal_event *event, int count);

#endif
