/* Pieces of JSON, printed on standard output. */
#ifndef SHOAL_CLI_JSON_H
#define SHOAL_CLI_JSON_H

#include <stdbool.h>

/* Prints `before`, then `text` quoted and escaped. */
void print_json_string(const char *before, const char *text);

static inline const char *json_bool(bool value)
{
    return value ? "true" : "false";
}

#endif
