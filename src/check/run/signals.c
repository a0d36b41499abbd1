/* Crashes and the time limit. */
#include <signal.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>

#include "check/run/run.h"

enum {
    HANDLER_STACK_BYTES = 1 << 18,
    TICK_MICROSECONDS = 10000,
    SAMPLE_MICROSECONDS = 50,
    SAMPLES = 1500
};

static void set_timer(int which, long microseconds)
{
    const struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    (void)setitimer(which, &timer, NULL);
}

void shoal_stop_timers(void)
{
    set_timer(ITIMER_PROF, 0);
    set_timer(ITIMER_REAL, 0);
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

static void on_crash(int signal_number, siginfo_t *details, void *context)
{
    if (details->si_code <= 0) /* another process sent it */
        shoal_end_run(SHOAL_DIED);
    const uint16_t site = shoal_look_up_site(interrupted_code(context));
    if (site >= FIRST_SITE)
        shoal_run.threads[shoal_run.rank].site = site;
    shoal_crash(signal_number);
}

/* Where a timer strikes is chance. So that the finding repeats, it is the least of many samples:
 * the earliest block and thread, in the outermost function that runs, at its first line. */
static void on_sample(int signal_number, siginfo_t *details, void *context)
{
    (void)signal_number;
    (void)details;
    static unsigned taken;
    static shoal_actor chosen;
    static uint64_t least_depth = UINT64_MAX;
    const shoal_line *const *lines = shoal_run.trial->log->sites;
    const shoal_caller code = interrupted_code(context);
    const uint16_t site = shoal_look_up_site(code);
    const shoal_actor running = shoal_actor_in_block(shoal_run.rank, SHOAL_RUNS);
    if (taken++ == 0)
        chosen = running;
    if (running.block < chosen.block ||
        (running.block == chosen.block && running.rank < chosen.rank)) {
        chosen.block = running.block;
        chosen.rank = running.rank;
    }
    const uint64_t depth = shoal_count_user_calls(code);
    if (site >= FIRST_SITE &&
        (depth < least_depth ||
         (depth == least_depth && lines[site]->number < lines[chosen.site]->number))) {
        least_depth = depth;
        chosen.site = site;
    }
    if (taken == SAMPLES)
        stop(SHOAL_FINDING_TIMEOUT, chosen, 0);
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
    (void)context;
    static uint64_t blocks_ended;
    const double limit = shoal_run.trial->time_limit;
    const double seconds = processor_seconds();
    if (limit == 0 && blocks_ended != shoal_run.blocks_ended)
        start_seconds = seconds;
    blocks_ended = shoal_run.blocks_ended;
    if (seconds - start_seconds < (limit > 0 ? limit : SHOAL_SECONDS_PER_BLOCK))
        return;
    set_timer(ITIMER_PROF, 0);
    set_timer(ITIMER_REAL, SAMPLE_MICROSECONDS);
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
    handle(SIGALRM, on_sample);
    sigset_t none;
    (void)sigemptyset(&none);
    (void)sigprocmask(SIG_SETMASK, &none, NULL);
    start_seconds = processor_seconds();
    set_timer(ITIMER_PROF, TICK_MICROSECONDS);
}
