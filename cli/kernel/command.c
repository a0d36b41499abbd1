#include "command.h"

#include <stdio.h>

#include "cli/diagnostics.h"

static int parse_and_serve(const kernel_command *command, int argc, char **argv,
                           kernel_request *request, void *context)
{
    const command_syntax *syntax = command->syntax;
    int option = 0;
    while ((option = next_option(argc, argv, syntax->letters, syntax->options)) != OPTIONS_END) {
        if (!(option >= FIRST_OWN_OPTION ? command->apply_own_option(context, option, optarg)
                                         : apply_kernel_option(request, option, optarg)))
            return EXIT_BAD_INPUT;
    }
    if (request->wants_help) {
        printf("%s%s%s", command->help_start, kernel_options_help, command->help_end);
        return EXIT_DONE;
    }
    if (!take_kernel_operands(request, argc - optind, argv + optind))
        return EXIT_BAD_INPUT;
    return command->carry_out(context);
}

int serve_kernel_command(const kernel_command *command, int argc, char **argv,
                         kernel_request *request, void *context)
{
    int code = begin_kernel_request(request, argc);
    if (code == EXIT_DONE)
        code = parse_and_serve(command, argc, argv, request, context);
    end_kernel_request(request);
    return code;
}
