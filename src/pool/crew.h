/* The pool's threads: starting them and collecting them. Joining is a cancellation point, so
 * callers disable cancellation. */
#ifndef SHOAL_POOL_CREW_H
#define SHOAL_POOL_CREW_H

#include <pthread.h>
#include <stdbool.h>

/* Called once, before the rest. Each thread runs `routine`, and retires by returning from it. */
void shoal_crew_init(void (*routine)(void));

/* Starts threads until `size` are running, or until the system refuses one. */
void shoal_crew_grow(unsigned size);

/* Waits for every thread to retire. None is started afterwards. */
void shoal_crew_disband(void);

/* For the child of a fork, which has none of its parent's threads. */
void shoal_crew_forget(void);

/* Starts a thread like the crew's, with its signals blocked, that is the caller's to join. */
bool shoal_start_thread(pthread_t *thread, void *(*routine)(void *), void *argument);

#endif
