/* Crashes and the time limit. */
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>

#include "check/run/run.h"

enum {
    HANDLER_STACK_BYTES = 1 << 18,
    TICK_MICROSECONDS = 10000,
    STEPS_FOLLOWED = 1 << 18,
    MOST_IDLE_TICKS = 10
};

static void set_timer(long microseconds)
{
    const struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    (void)setitimer(ITIMER_PROF, &timer, NULL);
}

void shoal_stop_timer(void)
{
    set_timer(0);
}

static _Noreturn void stop(shoal_finding_kind kind, shoal_actor actor, int signal_number)
{
    shoal_report(&(shoal_sighting){.kind = kind,
                                   .area = SHOAL_NO_AREA,
                                   .actor_count = 1,
                                   .actors = {actor},
                                   .detail = (uint64_t)signal_number});
    shoal_end_run(SHOAL_STOPPED);
}

void shoal_crash(int signal_number)
{
    stop(SHOAL_FINDING_CRASH, shoal_actor_in_block(shoal_run.rank, SHOAL_RUNS), signal_number);
}

static shoal_caller interrupted_code(const void *context)
{
    const mcontext_t *registers = &((const ucontext_t *)context)->uc_mcontext;
#ifdef __aarch64__
    return (shoal_caller){registers->pc, (const shoal_frame *)registers->regs[29]};
#else
    return (shoal_caller){(uintptr_t)registers->gregs[REG_RIP],
                          (const shoal_frame *)registers->gregs[REG_RBP]};
#endif
}

/* False if the signal struck outside the kernel's own code. */
static bool locate(const void *context)
{
    const uint16_t site = shoal_look_up_site(interrupted_code(context));
    if (site >= FIRST_SITE)
        shoal_run.threads[shoal_run.rank].site = site;
    return site >= FIRST_SITE;
}

static void on_crash(int signal_number, siginfo_t *details, void *context)
{
    if (details->si_code <= 0) /* another process sent it */
        shoal_end_run(SHOAL_DIED);
    (void)locate(context);
    shoal_crash(signal_number);
}

/* Where the timer strikes is chance. So that the finding repeats, the kernel is followed for a
 * while after it, to take the earliest block and thread, and the first line of the outermost
 * function. */
static volatile sig_atomic_t steps;

static void follow_step(void)
{
    static shoal_actor chosen;
    static unsigned least_depth = UINT_MAX;
    static uintptr_t seen[256];
    const shoal_caller step = CALLER();
    const shoal_actor running = shoal_actor_in_block(shoal_run.rank, SHOAL_RUNS);
    if (steps++ == 0)
        chosen = running;
    if (running.block < chosen.block ||
        (running.block == chosen.block && running.rank < chosen.rank)) {
        chosen.block = running.block;
        chosen.rank = running.rank;
    }
    if (steps == STEPS_FOLLOWED)
        stop(SHOAL_FINDING_TIMEOUT, chosen, 0);
    uintptr_t *last = &seen[step.address % (sizeof seen / sizeof *seen)];
    if (*last == step.address)
        return;
    *last = step.address;
    const shoal_line *const *lines = shoal_run.trial->log->sites;
    const uint16_t site = site_of(step);
    const unsigned depth = shoal_count_user_calls(step);
    if (site >= FIRST_SITE &&
        (depth < least_depth ||
         (depth == least_depth && lines[site]->number < lines[chosen.site]->number))) {
        least_depth = depth;
        chosen.site = site;
    }
}

static double processor_seconds(void)
{
    struct timespec time = {0, 0};
    (void)clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static double start_seconds;

static void on_tick(int signal_number, siginfo_t *details, void *context)
{
    (void)signal_number;
    (void)details;
    static uint64_t blocks_ended;
    static sig_atomic_t steps_before = -1;
    static unsigned idle_ticks;
    const double limit = shoal_run.trial->time_limit;
    const double seconds = processor_seconds();
    if (limit == 0 && blocks_ended != shoal_run.blocks_ended)
        start_seconds = seconds;
    blocks_ended = shoal_run.blocks_ended;
    if (!shoal_run.board->step &&
        seconds - start_seconds < (limit > 0 ? limit : SHOAL_SECONDS_PER_BLOCK))
        return;
    shoal_run.board->step = follow_step;
    /* An empty loop has no steps. */
    idle_ticks = steps == steps_before ? idle_ticks + 1 : 0;
    steps_before = steps;
    if (idle_ticks > 0 && (locate(context) || idle_ticks > MOST_IDLE_TICKS))
        stop(SHOAL_FINDING_TIMEOUT, shoal_actor_in_block(shoal_run.rank, SHOAL_RUNS), 0);
}

/* Under ThreadSanitizer, sigaction holds a timer's signals back until the C library is next called,
 * which an endless loop never does. glibc's other name for it is not intercepted. */
extern __typeof__(sigaction) __sigaction __attribute__((weak));

static int install(int signal_number, const struct sigaction *action, struct sigaction *old)
{
    return (__sigaction ? __sigaction : sigaction)(signal_number, action, old);
}

static void handle(int signal_number, void handler(int, siginfo_t *, void *))
{
    struct sigaction action = {.sa_sigaction = handler,
                               .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
    (void)sigfillset(&action.sa_mask);
    (void)install(signal_number, &action, NULL);
}

void shoal_catch_signals(void)
{
    /* The caller's handlers have no business here, and an interrupt should end the check. */
    for (int signal_number = 1; signal_number < SIGRTMIN; signal_number++) {
        struct sigaction old;
        if (install(signal_number, NULL, &old) == 0 && old.sa_handler != SIG_IGN)
            (void)install(signal_number, &(struct sigaction){.sa_handler = SIG_DFL}, NULL);
    }
    const stack_t stack = {.ss_sp = shoal_run_allocate(HANDLER_STACK_BYTES),
                           .ss_size = HANDLER_STACK_BYTES};
    (void)sigaltstack(&stack, NULL);
    static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP};
    for (size_t i = 0; i < sizeof crashes / sizeof *crashes; i++)
        handle(crashes[i], on_crash);
    handle(SIGPROF, on_tick);
    sigset_t none;
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    start_seconds = processor_seconds();
    set_timer(TICK_MICROSECONDS);
}
