#include "pool/event.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/clock.h"

enum {
    SPIN_NANOSECONDS = 90000, /* with the last round of pauses, still under 100 us */
    PAUSES_PER_CLOCK_READ = 16
};

static void pause_cpu(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb"); /* `yield` takes no time on cores without SMT */
#endif
}

uint64_t shoal_spin_deadline(void)
{
    return shoal_nanoseconds() + SPIN_NANOSECONDS;
}

bool shoal_event_spin(shoal_event *event, uint32_t seen, uint64_t deadline)
{
    while (shoal_nanoseconds() < deadline) {
        for (int i = 0; i < PAUSES_PER_CLOCK_READ; i++) {
            if (atomic_load(&event->word) != seen)
                return true;
            pause_cpu();
        }
    }
    return false;
}

bool shoal_event_sleep(shoal_event *event, uint32_t seen, int seconds)
{
    const struct timespec limit = {seconds, 0};
    atomic_fetch_add(&event->sleepers, 1);
    long result = syscall(SYS_futex, &event->word, FUTEX_WAIT_PRIVATE, seen, &limit, NULL, 0);
    bool timed_out = result != 0 && errno == ETIMEDOUT;
    atomic_fetch_sub(&event->sleepers, 1);
    return !timed_out;
}

void shoal_event_wake(shoal_event *event, int count)
{
    if (atomic_load(&event->sleepers) != 0)
        (void)syscall(SYS_futex, &event->word, FUTEX_WAKE_PRIVATE, count, NULL, NULL, 0);
}
