/* Surviving a kernel's crash. On the CPU, and on OpenCL drivers for it, a kernel runs inside this
 * process. A signal handler would not do: the fault may strike a driver's thread that blocks
 * signals or has no stack left, after the kernel has overwritten the heap. */
#ifndef SHOAL_CLI_KERNEL_SUPERVISE_H
#define SHOAL_CLI_KERNEL_SUPERVISE_H

/* Forks. The child returns work(context), and so ends the command. The parent returns the child's
 * exit code, or explains its crash and returns EXIT_SYSTEM. Call it before any device is used. */
int supervise(int (*work)(void *context), void *context);

/* Names the kernel code that runs from now on, for the message after a crash. */
__attribute__((format(printf, 1, 2))) void blame_crashes_on(const char *format, ...);

/* A line to add to that message if the crash was a bad access. Once it is set, the kernel counts as
 * the user's, and every crash gets a likely cause. */
__attribute__((format(printf, 1, 2))) void explain_bad_access(const char *format, ...);

/* The last line of a message about a faulty kernel. */
void point_to_check(void);

#endif
