/* Exit codes, and the messages that go with them. */
#ifndef SHOAL_CLI_DIAGNOSTICS_H
#define SHOAL_CLI_DIAGNOSTICS_H

#include <shoal/shoal.h>

#include "io/error.h"

enum exit_code {
    EXIT_DONE = 0,
    EXIT_VERDICT = 1,   /* a negative verdict, such as "not sorted" */
    EXIT_BAD_INPUT = 2, /* wrong usage or bad input */
    EXIT_SYSTEM = 3     /* a device or the system failed */
};

/* Comes first in main. A file that is opened while a standard stream is closed would take its
 * descriptor, and with it the messages. Reading or writing such a stream still fails. */
void reserve_closed_streams(void);

/* Messages start with "shoal: " until these make it "PROGRAM: " and "PROGRAM SUBCOMMAND: ". */
void set_program_name(const char *name);
void set_subcommand_name(const char *name);

/* They then name this file too, until it is NULL again. */
void set_message_origin(const char *file);

/* Prints one line on standard error and returns `code`. */
__attribute__((format(printf, 2, 3))) int fail(enum exit_code code, const char *format, ...);

/* Like fail with EXIT_BAD_INPUT, and then points to --help. */
__attribute__((format(printf, 1, 2))) int fail_usage(const char *format, ...);

/* EXIT_DONE for SHOAL_OK; otherwise prints the library's message and returns the fitting code. */
int exit_code_of(shoal_status status);

/* As exit_code_of, but a kernel that is wrong, or asks too much of a device, is bad input. */
int kernel_exit_code(shoal_status status);

/* Prints a failure of reading or writing and returns the fitting code. */
int fail_io(const io_error *error);

#endif
