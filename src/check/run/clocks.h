/* Vector clocks with an entry for any of billions of threads.
 *
 * A clock is a Patricia tree that never changes, so clocks share what they have in common, and
 * joining two costs only their difference (Okasaki and Gill, "Fast Mergeable Integer Maps"). NULL
 * is the empty clock. */
#ifndef SHOAL_CHECK_RUN_CLOCKS_H
#define SHOAL_CHECK_RUN_CLOCKS_H

#include <stdint.h>

typedef struct shoal_clock shoal_clock;

/* 0 if it has no such entry. */
uint64_t shoal_clock_time(const shoal_clock *clock, uint64_t key);

/* Both replace `*clock` by one with the later of each time. */
void shoal_clock_absorb(shoal_clock **clock, shoal_clock *other);
void shoal_clock_raise(shoal_clock **clock, uint64_t key, uint64_t time);

void shoal_clock_clear(shoal_clock **clock);

#endif
