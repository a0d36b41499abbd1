/* What is known of a config file's keys. */
#ifndef SHOAL_CLI_CONFIG_KEYS_H
#define SHOAL_CLI_CONFIG_KEYS_H

#include "cli/arguments.h"

/* The operands have keys too. */
#define KEY_KERNEL_FILE "file"
#define KEY_ARGUMENTS "arguments"
#define KEY_INPUT "input"

/* A key without traits is an option that is given once, with commas between a list's items. */
enum key_trait {
    KEY_REPEATS = 1,    /* once for each item of a list */
    KEY_NAMED = 2,      /* once for each member of an object, as NAME=VALUE */
    KEY_BLANKS = 4,     /* blanks part a list's items */
    KEY_PATH = 8,       /* the value is a path */
    KEY_PROGRAM = 16,   /* it is one if it has a slash */
    KEY_BUFFER = 32,    /* it is one if it ends in .npy, and a list stands for list: */
    KEY_C_LITERAL = 64, /* 2.0 stays 2.0 */
};

unsigned traits_of(const char *key);

/* Whether setting one key unsets the other, as with grid and items. */
bool are_rivals(const char *key, const char *other);

/* The entry of the command's table, or one of ours with a `val` of 0 for an operand, or NULL. */
const struct option *find_key(const command_syntax *command, const char *key);

/* Keeps the name that is nearest to `typed` among those that it is offered. */
typedef struct nearest {
    const char *typed;
    const char *name;
    size_t distance;
} nearest;

void offer_name(nearest *search, const char *name);
void offer_keys(nearest *search, const command_syntax *command);

/* Where the path starts in the value of a key with these traits, or NULL if it has none. */
const char *path_in(unsigned traits, const char *value);

#endif
