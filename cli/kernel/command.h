/* What the subcommands that launch a kernel file do alike: reading the options and the operands,
 * and showing help. */
#ifndef SHOAL_CLI_KERNEL_COMMAND_H
#define SHOAL_CLI_KERNEL_COMMAND_H

#include "request.h"

typedef struct kernel_command {
    const command_syntax *syntax;
    const char *help_start, *help_end; /* around kernel_options_help */
    /* For those from FIRST_OWN_OPTION on, if it has any. */
    bool (*apply_own_option)(void *context, int option, const char *value);
    int (*carry_out)(void *context);
} kernel_command;

/* Fills in `request`, which `context` is or holds, carries the command out, and ends the request.
 * Returns an exit code. */
int serve_kernel_command(const kernel_command *command, int argc, char **argv,
                         kernel_request *request, void *context);

#endif
