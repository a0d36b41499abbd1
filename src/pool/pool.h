/* The thread pool: a parallel loop over tasks. */
#ifndef SHOAL_POOL_POOL_H
#define SHOAL_POOL_POOL_H

#include <stddef.h>

/* `worker` is below the loop's `threads`, and no two running tasks of one loop share it, so it can
 * index scratch memory. */
typedef void shoal_task(void *context, size_t index, unsigned worker);

/* Runs task(context, index, worker) once for each index below `count`, started in rising order, on
 * at most `threads` threads, and returns when all are done. The caller is worker 0.
 *
 * It can't fail: when no other thread is free or can be started, the caller runs every task. So a
 * task must never wait for one that may not have started. Loops may be run from several threads at
 * once and from inside tasks. */
void shoal_parallel_for(unsigned threads, size_t count, shoal_task *task, void *context);

#endif
