#include "diagnostics.h"
#include "subcommands.h"

int sort_command(int argc, char **argv)
{
    (void)argc;
    return fail(EXIT_SYSTEM, "%s is not part of this build", argv[0]);
}
