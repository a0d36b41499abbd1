/* A caller posts its loop on a board and starts on the tasks. Idle workers take seats in posted
 * loops, and draw tasks from the same counter. The caller then waits only for workers that took a
 * seat, so one that is slow to wake, or that never started, delays nobody.
 *
 * The board is static, so a late worker can always look at a loop that has ended. The crew is as
 * large as the widest single loop needs; loops that run at once share it. */
#include "pool/pool.h"

#include <limits.h>
#include <pthread.h>

#include <shoal/base.h>

#include "pool/crew.h"
#include "pool/event.h"

enum {
    BOARD_SIZE = 64, /* the bits of `posted` */
    SEATS_SHIFT = 32,
    WAKE_FAN_OUT = 8, /* each thread wakes this many, which wake more: 64 take two rounds */
    /* Idle workers retire, or they would keep alive a process whose own threads have all ended. */
    IDLE_SECONDS = 2,
    OUTERMOST = 101 /* the first constructor priority, and the last for destructors */
};

typedef struct loop {
    /* Seats in the high half, tickets drawn in the low half. A ticket below the number of seats
     * admits its holder, so that entering is one addition and never a contended retry. */
    alignas(SHOAL_CONTENDED_BYTES) _Atomic uint64_t door;
    shoal_task *task;
    void *context;
    atomic_size_t count;
    alignas(SHOAL_CONTENDED_BYTES) atomic_size_t next_index;
    /* Workers subtract one as they leave; the caller adds all who entered once the door is shut. */
    shoal_event inside;
} loop;

static struct {
    loop board[BOARD_SIZE];
    shoal_event news; /* changes after a loop is posted, and when the pool closes */
    alignas(SHOAL_CONTENDED_BYTES) _Atomic uint64_t posted;
    atomic_bool is_open;
    alignas(SHOAL_CONTENDED_BYTES) atomic_int seekers; /* workers awake and in no loop */
} pool;

static uint32_t seats_of(uint64_t door)
{
    return (uint32_t)(door >> SEATS_SHIFT);
}

static uint32_t seats_taken(uint64_t door)
{
    uint32_t tickets = (uint32_t)door;
    return tickets < seats_of(door) ? tickets : seats_of(door);
}

static uint32_t vacancies(loop *job)
{
    uint64_t door = atomic_load(&job->door);
    uint32_t free_seats = seats_of(door) - seats_taken(door);
    if (free_seats == 0 || atomic_load(&job->next_index) >= atomic_load(&job->count))
        return 0;
    return free_seats;
}

static loop *first_of(uint64_t loops)
{
    return &pool.board[__builtin_ctzll(loops)];
}

static void run_tasks(loop *job, unsigned worker)
{
    shoal_task *task = job->task;
    void *context = job->context;
    size_t count = atomic_load(&job->count);
    for (;;) {
        size_t index = atomic_fetch_add_explicit(&job->next_index, 1, memory_order_relaxed);
        if (index >= count)
            return;
        task(context, index, worker);
    }
}

/* Wakes sleepers for the seats that workers already awake can't fill. It counts every loop, because
 * two callers may have relied on the same seeker. */
static void recruit(void)
{
    if (atomic_load(&pool.news.sleepers) == 0)
        return;
    int needed = -atomic_load(&pool.seekers);
    for (uint64_t loops = atomic_load(&pool.posted); loops != 0; loops &= loops - 1)
        needed += (int)vacancies(first_of(loops));
    if (needed > 0)
        shoal_event_wake(&pool.news, needed < WAKE_FAN_OUT ? needed : WAKE_FAN_OUT);
}

static bool help_with(loop *job)
{
    if (vacancies(job) == 0)
        return false;
    uint64_t door = atomic_fetch_add(&job->door, 1);
    if (seats_taken(door) == seats_of(door))
        return false;
    atomic_fetch_sub(&pool.seekers, 1);
    recruit();
    run_tasks(job, seats_taken(door) + 1);
    atomic_fetch_add(&pool.seekers, 1);
    if (atomic_fetch_sub(&job->inside.word, 1) == 1)
        shoal_event_wake(&job->inside, 1);
    return true;
}

static bool help_with_any(void)
{
    for (uint64_t loops = atomic_load(&pool.posted); loops != 0; loops &= loops - 1) {
        if (help_with(first_of(loops)))
            return true;
    }
    return false;
}

/* Only work renews the right to spin, so narrow loops don't keep a wide crew awake. */
static void serve(void)
{
    uint64_t deadline = shoal_spin_deadline();
    bool idle_too_long = false;
    atomic_fetch_add(&pool.seekers, 1);
    for (;;) {
        uint32_t seen = atomic_load(&pool.news.word);
        if (!atomic_load(&pool.is_open))
            break;
        if (help_with_any()) {
            deadline = shoal_spin_deadline();
            idle_too_long = false;
        } else if (idle_too_long) {
            break;
        } else if (!shoal_event_spin(&pool.news, seen, deadline)) {
            atomic_fetch_sub(&pool.seekers, 1);
            idle_too_long = !shoal_event_sleep(&pool.news, seen, IDLE_SECONDS);
            atomic_fetch_add(&pool.seekers, 1);
        }
    }
    atomic_fetch_sub(&pool.seekers, 1);
}

/* Returns NULL if the board is full or the pool is closed. */
static loop *claim_loop(void)
{
    if (!atomic_load(&pool.is_open))
        return NULL;
    uint64_t taken = atomic_load(&pool.posted);
    while (taken != UINT64_MAX) {
        uint64_t with_lowest_free = taken | (taken + 1);
        if (atomic_compare_exchange_weak(&pool.posted, &taken, with_lowest_free))
            return first_of(~taken);
    }
    return NULL;
}

static void release_loop(loop *job)
{
    atomic_fetch_and(&pool.posted, ~(UINT64_C(1) << (job - pool.board)));
}

static void shut_door_and_wait(loop *job)
{
    uint32_t entered = seats_taken(atomic_exchange(&job->door, 0));
    uint32_t inside = atomic_fetch_add(&job->inside.word, entered) + entered;
    uint64_t deadline = shoal_spin_deadline();
    for (; inside != 0; inside = atomic_load(&job->inside.word)) {
        if (!shoal_event_spin(&job->inside, inside, deadline))
            (void)shoal_event_sleep(&job->inside, inside, INT_MAX);
    }
}

void shoal_parallel_for(unsigned threads, size_t count, shoal_task *task, void *context)
{
    unsigned width = threads < SHOAL_MAX_THREADS ? threads : SHOAL_MAX_THREADS;
    if (count < width)
        width = (unsigned)count;
    loop *job = width > 1 ? claim_loop() : NULL;
    if (job == NULL) {
        for (size_t index = 0; index < count; index++)
            task(context, index, 0);
        return;
    }

    /* A cancelled caller would leave workers using its stack. */
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    job->task = task;
    job->context = context;
    atomic_store_explicit(&job->count, count, memory_order_relaxed);
    atomic_store_explicit(&job->next_index, 0, memory_order_relaxed);
    atomic_store(&job->door, (uint64_t)(width - 1) << SEATS_SHIFT);
    atomic_fetch_add(&pool.news.word, 1);
    recruit();
    shoal_crew_grow(width - 1);

    run_tasks(job, 0);
    shut_door_and_wait(job);
    release_loop(job);
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
}

/* The child has only the thread that forked, so every posted loop was another thread's. */
static void reset_in_child(void)
{
    for (uint64_t loops = atomic_exchange(&pool.posted, 0); loops != 0; loops &= loops - 1) {
        loop *job = first_of(loops);
        atomic_store(&job->door, 0);
        atomic_store(&job->inside.word, 0);
        atomic_store(&job->inside.sleepers, 0);
    }
    atomic_store(&pool.news.sleepers, 0);
    atomic_store(&pool.seekers, 0);
    shoal_crew_forget();
}

/* At load time, because a handler registered on first use could miss a fork in progress. */
__attribute__((constructor(OUTERMOST))) static void open_pool(void)
{
    shoal_crew_init(serve);
    atomic_store(&pool.is_open, pthread_atfork(NULL, NULL, reset_in_child) == 0);
}

/* dlclose is about to unmap the workers' code, so they must end first. A loop in progress means
 * that this is exit instead, which needn't wait, and mustn't: it may have interrupted a task. */
__attribute__((destructor(OUTERMOST))) static void close_pool(void)
{
    if (!atomic_exchange(&pool.is_open, false) || atomic_load(&pool.posted) != 0)
        return;
    int cancel_state = 0;
    (void)pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    atomic_fetch_add(&pool.news.word, 1);
    shoal_event_wake(&pool.news, INT_MAX);
    shoal_crew_disband();
    (void)pthread_setcancelstate(cancel_state, &cancel_state);
}
