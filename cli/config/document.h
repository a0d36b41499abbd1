/* A config file as JSON. */
#ifndef SHOAL_CLI_CONFIG_DOCUMENT_H
#define SHOAL_CLI_CONFIG_DOCUMENT_H

#include <jansson.h>

enum { CONFIG_VERSION = 1 };

/* Makes a lack of memory in Jansson end the command. Left alone, it drops characters from what it
 * reads, or blames the file. */
void guard_json_memory(void);

/* Gives an object of a version that we read, for the caller to release, or NULL. Returns an exit
 * code. */
int load_document(const char *path, json_t **document);

/* What to put before a relative path in the file: "", or its folder with a slash. */
const char *folder_of_document(const char *path);

#endif
