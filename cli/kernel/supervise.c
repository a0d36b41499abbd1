#include "supervise.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/diagnostics.h"

enum { NOTE_BYTES = 512 };

/* Written by the child, and read by the parent after its death. */
static struct crash_notes {
    char suspect[NOTE_BYTES];
    char bad_access[NOTE_BYTES];
} * notes;

void blame_crashes_on(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (notes != NULL)
        (void)vsnprintf(notes->suspect, NOTE_BYTES, format, arguments);
    va_end(arguments);
}

void explain_bad_access(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (notes != NULL)
        (void)vsnprintf(notes->bad_access, NOTE_BYTES, format, arguments);
    va_end(arguments);
}

void point_to_check(void)
{
    (void)fputs("To find the line, give the same arguments to 'shoal check'.\n", stderr);
}

/* NULL for a signal that came from outside. */
static const char *likely_cause(int signal_number)
{
    switch (signal_number) {
    case SIGSEGV:
    case SIGBUS: return "an index outside a buffer or an array, or else a local array too large";
    case SIGABRT: return "a write outside a buffer, or a failed assertion";
    case SIGFPE: return "an integer division by zero";
    case SIGILL:
    case SIGTRAP: return "undefined behaviour, such as a null pointer or a division by zero";
    default: return NULL;
    }
}

static int report_death(int signal_number)
{
    const char *cause = likely_cause(signal_number);
    if (signal_number == SIGKILL)
        return fail(EXIT_SYSTEM, "killed by the system, most likely for lack of memory");
    if (cause == NULL) {
        /* As after SIGPIPE, the shell expects to see the signal itself. */
        (void)raise(signal_number);
        return fail(EXIT_SYSTEM, "stopped by a signal (%s)", strsignal(signal_number));
    }
    if (notes->suspect[0] == '\0')
        return fail(EXIT_SYSTEM, "shoal or a driver crashed before any kernel ran (%s)",
                    strsignal(signal_number));
    fail(EXIT_SYSTEM, "%.*s crashed (%s)", NOTE_BYTES, notes->suspect, strsignal(signal_number));
    if (notes->bad_access[0] == '\0')
        return EXIT_SYSTEM;
    (void)fprintf(stderr, "The likely cause is %s.\n", cause);
    if (signal_number == SIGSEGV || signal_number == SIGBUS || signal_number == SIGABRT)
        (void)fprintf(stderr, "%.*s\n", NOTE_BYTES, notes->bad_access);
    point_to_check();
    return EXIT_SYSTEM;
}

int supervise(int (*work)(void *context), void *context)
{
    void *shared =
        mmap(NULL, sizeof *notes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    /* If our own parent ignored SIGCHLD, the child's status would be thrown away. */
    (void)signal(SIGCHLD, SIG_DFL);
    const pid_t parent = getpid();
    const pid_t child = shared == MAP_FAILED ? -1 : fork();
    if (child < 0)
        return fail(EXIT_SYSTEM, "can't start a process for the kernel: %s", strerror(errno));
    notes = shared;
    if (child == 0) {
        /* An endless kernel must not outlive a command that was killed. */
        (void)prctl(PR_SET_PDEATHSIG, SIGTERM);
        return getppid() == parent ? work(context) : EXIT_SYSTEM;
    }

    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR)
            return fail(EXIT_SYSTEM, "can't wait for the kernel's process: %s", strerror(errno));
    }
    return WIFSIGNALED(status) ? report_death(WTERMSIG(status)) : WEXITSTATUS(status);
}
