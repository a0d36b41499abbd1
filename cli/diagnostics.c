#include "diagnostics.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const char *program_name = "shoal";
static char command_name[32] = "shoal";
static const char *origin;

void reserve_closed_streams(void)
{
    /* A file gets the lowest descriptor that is free. */
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++) {
        if (fcntl(descriptor, F_GETFD) < 0)
            (void)open("/", O_PATH);
    }
}

void set_program_name(const char *name)
{
    program_name = name;
    (void)snprintf(command_name, sizeof command_name, "%s", name);
}

void set_subcommand_name(const char *name)
{
    (void)snprintf(command_name, sizeof command_name, "%s %s", program_name, name);
}

void set_message_origin(const char *file)
{
    origin = file;
}

__attribute__((format(printf, 1, 0))) static void print_message(const char *format,
                                                                va_list arguments)
{
    (void)fprintf(stderr, "%s: ", command_name);
    if (origin != NULL)
        (void)fprintf(stderr, "%s: ", origin);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
}

int fail(enum exit_code code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    return (int)code;
}

int fail_usage(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    print_message(format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "Try '%s --help'.\n", command_name);
    return EXIT_BAD_INPUT;
}

int exit_code_of(shoal_status status)
{
    if (status == SHOAL_OK)
        return EXIT_DONE;
    return fail(status == SHOAL_ERROR_ARGUMENT ? EXIT_BAD_INPUT : EXIT_SYSTEM, "%s",
                shoal_last_error());
}

int kernel_exit_code(shoal_status status)
{
    /* Editors look for FILE:LINE at the start of a line. */
    if (status == SHOAL_ERROR_COMPILE && strstr(shoal_last_error(), "error") != NULL)
        return fail(EXIT_BAD_INPUT, "the kernel doesn't compile:\n%s", shoal_last_error());
    if (status == SHOAL_ERROR_COMPILE || status == SHOAL_ERROR_UNSUPPORTED)
        return fail(EXIT_BAD_INPUT, "%s", shoal_last_error());
    return exit_code_of(status);
}

int fail_io(const io_error *error)
{
    return fail(error->is_system ? EXIT_SYSTEM : EXIT_BAD_INPUT, "%s", error->message);
}
