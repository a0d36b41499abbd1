/* Each subcommand gets the arguments from its own name on, and returns an exit code. Standard
 * output is flushed and checked after it returns. */
#ifndef SHOAL_CLI_SUBCOMMANDS_H
#define SHOAL_CLI_SUBCOMMANDS_H

#include "arguments.h"

/* Of those that take --config. */
extern const command_syntax bench_syntax;
extern const command_syntax check_syntax;
extern const command_syntax compile_syntax;
extern const command_syntax profile_syntax;
extern const command_syntax run_syntax;
extern const command_syntax sort_syntax;
extern const command_syntax tune_syntax;
extern const command_syntax tune_sort_syntax;

int bench_command(int argc, char **argv);
int check_command(int argc, char **argv);
int compile_command(int argc, char **argv);
int devices_command(int argc, char **argv);
int profile_command(int argc, char **argv);
int run_command(int argc, char **argv);
int selftest_command(int argc, char **argv);
int sort_command(int argc, char **argv);
int tune_command(int argc, char **argv);

#endif
