#include "pool/crew.h"

#include <link.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include <shoal/base.h>

enum {
    MAX_MEMBERS = SHOAL_MAX_THREADS - 1,
    STACK_BYTES = 256 * 1024 /* half for a task; half for libc, the loader and fault handlers */
};

typedef enum member_state { VACANT, RUNNING, RETIRED } member_state;

typedef struct member {
    pthread_t thread;
    _Atomic member_state state;
} member;

static void (*member_routine)(void);
static size_t stack_bytes = STACK_BYTES;
static pid_t owner; /* the process that the threads are in */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* held to start or join a thread */
static bool disbanded;
static member members[MAX_MEMBERS];
static atomic_uint running;

static void *run_member(void *argument)
{
    member *self = argument;
    member_routine();
    atomic_store(&self->state, RETIRED);
    atomic_fetch_sub(&running, 1);
    return NULL;
}

static void collect(member *leaver)
{
    /* The last thread of a process runs the destructors, and may be one of ours. */
    if (atomic_load(&leaver->state) == VACANT || pthread_equal(leaver->thread, pthread_self()))
        return;
    (void)pthread_join(leaver->thread, NULL);
    atomic_store(&leaver->state, VACANT);
}

/* A fault whose signal is blocked kills the process without running the program's handler. */
static void block_all_signals_but_faults(sigset_t *previous)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    (void)sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        (void)sigdelset(&blocked, faults[i]);
    (void)pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

bool shoal_start_thread(pthread_t *thread, void *(*routine)(void *), void *argument)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    (void)pthread_attr_setstacksize(&attributes, stack_bytes);
    /* Threads inherit the mask, so there is no instant at which a signal can reach one. */
    sigset_t callers_mask;
    block_all_signals_but_faults(&callers_mask);
    bool started = pthread_create(thread, &attributes, routine, argument) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
    (void)pthread_attr_destroy(&attributes);
    return started;
}

static bool start(member *recruit)
{
    atomic_store(&recruit->state, RUNNING);
    atomic_fetch_add(&running, 1);
    bool started = shoal_start_thread(&recruit->thread, run_member, recruit);
    if (!started) {
        atomic_store(&recruit->state, VACANT);
        atomic_fetch_sub(&running, 1);
    }
    return started;
}

static int add_thread_local_bytes(struct dl_phdr_info *object, size_t size, void *total)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        if (object->dlpi_phdr[i].p_type == PT_TLS)
            *(size_t *)total += object->dlpi_phdr[i].p_memsz + object->dlpi_phdr[i].p_align;
    }
    return 0;
}

void shoal_crew_init(void (*routine)(void))
{
    member_routine = routine;
    owner = getpid();
    /* glibc takes the whole program's thread-local variables out of each thread's stack. */
    (void)dl_iterate_phdr(add_thread_local_bytes, &stack_bytes);
}

void shoal_crew_grow(unsigned size)
{
    if (atomic_load(&running) >= size)
        return;
    /* A signal handler that calls exit would wait for this lock forever. */
    sigset_t callers_mask;
    block_all_signals_but_faults(&callers_mask);
    (void)pthread_mutex_lock(&lock);
    for (size_t i = 0; i < MAX_MEMBERS && !disbanded && atomic_load(&running) < size; i++) {
        if (atomic_load(&members[i].state) == RUNNING)
            continue;
        collect(&members[i]);
        if (!start(&members[i]))
            break;
    }
    (void)pthread_mutex_unlock(&lock);
    (void)pthread_sigmask(SIG_SETMASK, &callers_mask, NULL);
}

void shoal_crew_disband(void)
{
    if (getpid() != owner)
        return; /* a child made by _Fork or clone, which run no fork handlers */
    (void)pthread_mutex_lock(&lock);
    disbanded = true;
    for (size_t i = 0; i < MAX_MEMBERS; i++)
        collect(&members[i]);
    (void)pthread_mutex_unlock(&lock);
}

void shoal_crew_forget(void)
{
    owner = getpid();
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    atomic_store(&running, 0);
    for (size_t i = 0; i < MAX_MEMBERS; i++) {
        if (atomic_load(&members[i].state) != VACANT) /* spares the child copying clean pages */
            atomic_store(&members[i].state, VACANT);
    }
}
