/* A queue's commands are run one at a time, by a caller that waits for them or else by the queue's
 * own thread, its runner.
 *
 * Most commands are waited for at once, and handing those to another thread would cost far more
 * than a short kernel takes. So the runner is in no hurry: while commands keep coming it naps, and
 * takes what it finds after each nap. Submitting then makes no system call, and nobody spins. */
#include "device/cpu/queue.h"

#include <time.h>
#include <unistd.h>

#include "pool/crew.h"

enum {
    NAP_NANOSECONDS = 200000,
    NANOSECONDS_PER_SECOND = 1000000000,
    /* Idle runners retire, or they would keep alive a process whose own threads have all ended. */
    IDLE_SECONDS = 2,
    JUST_INSIDE_POOL = 102 /* a constructor priority: the pool opens before and closes after */
};

/* One lock for all queues, so that a fork finds them all consistent. No command runs under it. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static shoal_cpu_queue *all_queues;
static pid_t owner; /* the process that the runners are in; 0 if none may start */

static void run_first(shoal_cpu_queue *queue)
{
    shoal_command *command = queue->first;
    queue->first = command->next;
    if (!queue->first)
        queue->end = &queue->first;
    queue->is_running = true;
    (void)pthread_mutex_unlock(&lock);

    shoal_status status = command->run(command);
    if (status != SHOAL_OK)
        shoal_defer_failure(&queue->base, status);
    command->discard(command);

    (void)pthread_mutex_lock(&lock);
    queue->is_running = false;
    queue->finished++;
    (void)pthread_cond_broadcast(&queue->progress);
}

static struct timespec from_now(clockid_t clock, time_t seconds, long nanoseconds)
{
    struct timespec time = {0, 0};
    (void)clock_gettime(clock, &time);
    time.tv_nsec += nanoseconds;
    time.tv_sec += seconds + time.tv_nsec / NANOSECONDS_PER_SECOND;
    time.tv_nsec %= NANOSECONDS_PER_SECOND;
    return time;
}

static void rest(shoal_cpu_queue *queue, time_t seconds, long nanoseconds)
{
    struct timespec deadline = from_now(CLOCK_MONOTONIC, seconds, nanoseconds);
    if (!queue->is_closing)
        (void)pthread_cond_timedwait(&queue->work, &lock, &deadline);
}

static void *serve(void *argument)
{
    shoal_cpu_queue *queue = argument;
    (void)pthread_mutex_lock(&lock);
    while (queue->runner_state == SHOAL_RUNNER_AWAKE && !queue->is_closing) {
        uint64_t seen = queue->submitted;
        rest(queue, 0, NAP_NANOSECONDS);
        while (queue->first && !queue->is_running && !queue->is_closing)
            run_first(queue);
        if (queue->submitted == seen) {
            queue->runner_state = SHOAL_RUNNER_ASLEEP;
            rest(queue, IDLE_SECONDS, 0);
        }
    }
    queue->runner_state = SHOAL_RUNNER_RETIRED;
    (void)pthread_mutex_unlock(&lock);
    return NULL;
}

/* A retired runner has no more use for the lock, so this may be called under it. */
static void join_runner(shoal_cpu_queue *queue)
{
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    /* The last thread of a process runs the destructors, and may be this runner. */
    if (!pthread_equal(queue->runner, pthread_self()))
        (void)pthread_join(queue->runner, NULL);
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
}

/* If no thread can be started, the commands run when they are waited for. */
static void rouse_runner(shoal_cpu_queue *queue)
{
    if (queue->runner_state == SHOAL_RUNNER_AWAKE || queue->is_closing)
        return;
    if (queue->runner_state == SHOAL_RUNNER_ASLEEP) {
        queue->runner_state = SHOAL_RUNNER_AWAKE;
        (void)pthread_cond_signal(&queue->work);
        return;
    }
    if (queue->runner_state == SHOAL_RUNNER_RETIRED)
        join_runner(queue);
    bool is_started = owner != 0 && shoal_start_thread(&queue->runner, serve, queue);
    queue->runner_state = is_started ? SHOAL_RUNNER_AWAKE : SHOAL_RUNNER_NONE;
}

/* Called under the lock, which it gives up for a while. */
static void dismiss_runner(shoal_cpu_queue *queue)
{
    queue->is_closing = true;
    if (queue->runner_state == SHOAL_RUNNER_NONE)
        return;
    (void)pthread_cond_signal(&queue->work);
    (void)pthread_mutex_unlock(&lock);
    join_runner(queue);
    (void)pthread_mutex_lock(&lock);
    queue->runner_state = SHOAL_RUNNER_NONE;
}

uint64_t shoal_submit(shoal_queue *base, shoal_command *command)
{
    shoal_cpu_queue *queue = (shoal_cpu_queue *)base;
    command->next = NULL;
    (void)pthread_mutex_lock(&lock);
    *queue->end = command;
    queue->end = &command->next;
    uint64_t ticket = ++queue->submitted;
    rouse_runner(queue);
    (void)pthread_mutex_unlock(&lock);
    return ticket;
}

void shoal_wait_for_ticket(shoal_queue *base, uint64_t ticket)
{
    shoal_cpu_queue *queue = (shoal_cpu_queue *)base;
    /* A cancelled caller would leave the lock held, or a command half done. */
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    (void)pthread_mutex_lock(&lock);
    if (ticket > queue->submitted)
        ticket = queue->submitted;
    while (queue->finished < ticket) {
        if (queue->is_running)
            (void)pthread_cond_wait(&queue->progress, &lock);
        else
            run_first(queue);
    }
    if (queue->first)
        rouse_runner(queue);
    if (queue->was_interrupted) {
        queue->was_interrupted = false;
        shoal_set_error("this process was forked while the queue was running work, which is only "
                        "partly done here; wait for the queue before forking");
        shoal_defer_failure(base, SHOAL_ERROR_DEVICE);
    }
    (void)pthread_mutex_unlock(&lock);
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
}

shoal_status shoal_cpu_wait(shoal_queue *queue)
{
    shoal_wait_for_ticket(queue, UINT64_MAX);
    return SHOAL_OK;
}

static void init_conditions(shoal_cpu_queue *queue)
{
    pthread_condattr_t attributes;
    (void)pthread_condattr_init(&attributes);
    (void)pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    (void)pthread_cond_init(&queue->progress, &attributes);
    (void)pthread_cond_init(&queue->work, &attributes);
    (void)pthread_condattr_destroy(&attributes);
}

shoal_status shoal_cpu_open_queue(shoal_queue *base, const void *native)
{
    (void)native;
    shoal_cpu_queue *queue = (shoal_cpu_queue *)base;
    queue->end = &queue->first;
    init_conditions(queue);
    (void)pthread_mutex_lock(&lock);
    queue->next = all_queues;
    queue->link = &all_queues;
    if (all_queues)
        all_queues->link = &queue->next;
    all_queues = queue;
    (void)pthread_mutex_unlock(&lock);
    return SHOAL_OK;
}

void shoal_cpu_close_queue(shoal_queue *base)
{
    shoal_cpu_queue *queue = (shoal_cpu_queue *)base;
    (void)pthread_mutex_lock(&lock);
    while (queue->is_closing && queue->runner_state != SHOAL_RUNNER_NONE) /* exit is at it too */
        (void)pthread_cond_wait(&queue->progress, &lock);
    dismiss_runner(queue);
    *queue->link = queue->next;
    if (queue->next)
        queue->next->link = queue->link;
    (void)pthread_mutex_unlock(&lock);
    (void)pthread_cond_destroy(&queue->progress);
    (void)pthread_cond_destroy(&queue->work);
}

static void lock_for_fork(void)
{
    (void)pthread_mutex_lock(&lock);
}

static void unlock_after_fork(void)
{
    (void)pthread_mutex_unlock(&lock);
}

/* Commands that had not started stay queued in the child. One that was running never finishes. */
static void reset_in_child(void)
{
    if (owner != 0)
        owner = getpid();
    for (shoal_cpu_queue *queue = all_queues; queue; queue = queue->next) {
        init_conditions(queue);
        queue->runner_state = SHOAL_RUNNER_NONE;
        queue->was_interrupted |= queue->is_running;
        queue->finished += queue->is_running;
        queue->is_running = false;
    }
    unlock_after_fork();
}

/* At load time, because a handler registered on first use could miss a fork in progress. */
__attribute__((constructor(JUST_INSIDE_POOL))) static void open_queues(void)
{
    if (pthread_atfork(lock_for_fork, unlock_after_fork, reset_in_child) == 0)
        owner = getpid();
}

/* dlclose is about to unmap the code of the runners of queues that were never released. A command
 * in progress, or a lock that stays held, means that this is exit instead, which mustn't wait. */
__attribute__((destructor(JUST_INSIDE_POOL))) static void close_queues(void)
{
    struct timespec deadline = from_now(CLOCK_REALTIME, 1, 0);
    if (getpid() != owner || pthread_mutex_timedlock(&lock, &deadline) != 0)
        return;
    owner = 0;
    for (shoal_cpu_queue *queue = all_queues; queue; queue = queue->next) {
        if (queue->is_running || queue->is_closing)
            continue;
        dismiss_runner(queue);
        (void)pthread_cond_broadcast(&queue->progress);
    }
    (void)pthread_mutex_unlock(&lock);
}
