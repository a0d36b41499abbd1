/* The settings of a command line and of its config files, in one list. */
#ifndef SHOAL_CLI_CONFIG_SETTINGS_H
#define SHOAL_CLI_CONFIG_SETTINGS_H

#include "keys.h"

typedef struct setting {
    struct setting *next;
    const struct option *key;
    const char *value; /* "" for a switch; NULL if this only unsets what ranks lower */
    const char *name;  /* of a KEY_NAMED one, up to any '='; NULL stands for all names */
    const char *file;  /* NULL for the command line */
    size_t rank;       /* a higher one overrides */
} setting;

typedef struct settings {
    const command_syntax *command;
    const command_syntax *form; /* the same, or one with some of its options: "tune sort" */
    const command_syntax *const *all;
    setting *first, **end;
    size_t count;
} settings;

void add_setting(settings *list, setting added);
bool is_overridden(const settings *list, const setting *asked);

/* Adds the file's settings with the ranks `rank` and `rank + 1`. Returns an exit code. */
int read_config(settings *list, const char *path, size_t rank);

/* Zeroed memory, and formatted text, that last until exit. These exit if there is no memory. */
void *lasting_memory(size_t bytes);
__attribute__((format(printf, 1, 2))) char *lasting_text(const char *format, ...);

#endif
