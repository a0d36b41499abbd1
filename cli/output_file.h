/* Files that a subcommand writes at its end. Functions return an exit code. */
#ifndef SHOAL_CLI_OUTPUT_FILE_H
#define SHOAL_CLI_OUTPUT_FILE_H

#include <stddef.h>

/* Lets a wrong path show before the work is done. It changes nothing. */
int probe_output(const char *path);

/* As io/output.h writes: a regular file is replaced whole or not at all. */
int save_bytes(const char *path, const void *bytes, size_t size);

#endif
