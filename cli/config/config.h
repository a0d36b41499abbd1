/* --config: a JSON file of settings, which become words of the command line before a subcommand
 * sees it. A key is the long name of an option, so a subcommand only has to show its table.
 * Functions return an exit code, and have said why if it is not EXIT_DONE. */
#ifndef SHOAL_CLI_CONFIG_CONFIG_H
#define SHOAL_CLI_CONFIG_CONFIG_H

#include "cli/arguments.h"

/* If the words, which start with the name of `command`, have a --config, replaces them with others
 * that last until exit. `all` ends with a NULL, and lists the commands that may share a file. */
int expand_config(const command_syntax *command, const command_syntax *const *all, int *argc,
                  char ***argv);

/* Whether write_config can work, so that a wrong path shows before a long search. */
int check_config_target(const char *path);

/* Writes what repeats the request's launch. Of an existing file, the other settings are kept. */
struct kernel_request;
int write_config(const char *path, const struct kernel_request *request);

#endif
