/* `shoal compile` alone, for a project that builds shoal as a part of itself. It has no --config,
 * and so needs no library but shoal. */
#include "cli/diagnostics.h"
#include "cli/subcommands.h"

int main(int argc, char **argv)
{
    reserve_closed_streams();
    set_subcommand_name("compile");
    return argc > 1 ? compile_command(argc - 1, argv + 1) : EXIT_BAD_INPUT;
}
