#include "device/cpu/loader.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

#include "base/status.h"

/* A constructor that forks holds the loader's own lock, which those that it waits for need. */
enum { MOST_WAIT_SECONDS = 5 };

/* Users of the loader share it, since one of them may be in a constructor too. */
static pthread_rwlock_t lock = PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
static _Thread_local bool holds_for_fork;

void shoal_enter_loader(void)
{
    (void)pthread_rwlock_rdlock(&lock);
}

void shoal_leave_loader(void)
{
    (void)pthread_rwlock_unlock(&lock);
}

bool shoal_can_have_storage(size_t bytes)
{
    void *volatile trial = malloc(bytes); /* or the compiler would drop both calls */
    const bool has_room = trial != NULL;
    free(trial);
    return has_room;
}

shoal_status shoal_fail_without_storage(size_t bytes)
{
    return shoal_fail(SHOAL_ERROR_MEMORY, "no memory for a kernel's %zu bytes of block memory",
                      bytes);
}

static void lock_for_fork(void)
{
    struct timespec deadline = {time(NULL) + MOST_WAIT_SECONDS, 0};
    holds_for_fork = pthread_rwlock_timedwrlock(&lock, &deadline) == 0;
}

static void unlock_after_fork(void)
{
    if (holds_for_fork)
        (void)pthread_rwlock_unlock(&lock);
}

/* Unlocking is not enough, since the lock knows its owner and waiters by the parent's threads. But
 * ThreadSanitizer sees only that. */
static void reset_in_child(void)
{
    unlock_after_fork();
    lock = (pthread_rwlock_t)PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP;
}

__attribute__((constructor)) static void watch_for_fork(void)
{
    (void)pthread_atfork(lock_for_fork, unlock_after_fork, reset_in_child);
}
