/* The hooks for synchronisation and for the C library, and the list of them all. */
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "check/run/run.h"

static void wait_at_barrier(void)
{
    const shoal_caller caller = CALLER();
    shoal_run.thread->site = site_of(caller);
    shoal_run.thread->place = shoal_place_of(caller);
    shoal_suspend_thread(THREAD_AT_BARRIER);
}

static uint32_t meet_warp(uint32_t mask, uint64_t bits)
{
    shoal_thread *thread = shoal_run.thread;
    thread->site = site_of(CALLER());
    thread->mask = mask | 1U << shoal_run.rank % SHOAL_WARP_LANES;
    thread->offer = bits;
    shoal_suspend_thread(THREAD_AT_MEETING);
    return thread->met;
}

static uint64_t offered_by(uint32_t lane)
{
    return shoal_run.warps[shoal_run.rank / SHOAL_WARP_LANES].offers[lane % SHOAL_WARP_LANES];
}

static void fence(bool is_for_device)
{
    settle_write();
    shoal_order_fence(is_for_device);
}

static void fence_for_device(void)
{
    fence(true);
}

static void note_return(void)
{
    shoal_run.thread->has_left = true;
}

static void *copy(void *to, const void *from, size_t bytes)
{
    const shoal_caller caller = CALLER();
    shoal_observe_range(from, bytes, SHOAL_READS, 0, caller);
    shoal_observe_range(to, bytes, SHOAL_WRITES, 0, caller);
    return bytes ? memmove(to, from, bytes) : to;
}

static void *fill(void *to, int byte, size_t bytes)
{
    shoal_observe_range(to, bytes, SHOAL_WRITES, 0, CALLER());
    return bytes ? memset(to, byte, bytes) : to;
}

/* Not through stdout, whose buffer holds a copy of what the parent has yet to write. */
__attribute__((format(printf, 1, 2))) static int print(const char *format, ...)
{
    shoal_run.thread->site = site_of(CALLER());
    va_list arguments;
    va_start(arguments, format);
    const int length = shoal_run.trial->prints ? vdprintf(STDOUT_FILENO, format, arguments)
                                               : vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    return length;
}

/* The prelude's assert is this and then abort. */
__attribute__((format(printf, 2, 3))) static int keep_assertion(int file, const char *format, ...)
{
    (void)file;
    shoal_log *log = shoal_run.trial->log;
    char message[PATH_MAX + sizeof log->assertion];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    const char *start = strstr(message, "assertion failed");
    start = start ? start : message;
    (void)snprintf(log->assertion, sizeof log->assertion, "%.*s", (int)strcspn(start, "\n"), start);
    return length;
}

static void abort_kernel(void)
{
    shoal_run.thread->site = site_of(CALLER());
    shoal_crash(SIGABRT);
}

static const shoal_hook other_hooks[] = {
    HOOK("shoal_meet_block", wait_at_barrier),
    HOOK("shoal_is_first_past_barrier", shoal_is_first_past_barrier),
    HOOK("shoal_meet_warp", meet_warp),
    HOOK("shoal_offered_by", offered_by),
    HOOK("shoal_checked_fence", fence),
    HOOK("shoal_checked_tile", shoal_copy_tile),
    HOOK("shoal_checked_tile_wait", shoal_wait_for_tile),
    HOOK("shoal_checked_return", note_return),
    HOOK("__tsan_atomic_thread_fence", fence_for_device),
    HOOK("memcpy", copy),
    HOOK("memmove", copy),
    HOOK("memset", fill),
    HOOK("__tsan_memcpy", copy),
    HOOK("__tsan_memmove", copy),
    HOOK("__tsan_memset", fill),
    HOOK("printf", print),
    HOOK("dprintf", keep_assertion),
    HOOK("abort", abort_kernel),
    {"__tsan_init", NULL},
    {"__tsan_func_entry", NULL},
    {"__tsan_func_exit", NULL},
    {"__tsan_atomic_signal_fence", NULL},
    {NULL, NULL},
};

const shoal_hook *shoal_hook_at(size_t index)
{
    static const shoal_hook *const lists[] = {shoal_access_hooks, shoal_atomic_hooks, other_hooks};
    for (size_t i = 0; i < sizeof lists / sizeof(const shoal_hook *); i++)
        for (const shoal_hook *hook = lists[i]; hook->name; hook++)
            if (index-- == 0)
                return hook;
    return NULL;
}
