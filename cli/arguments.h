/* Reading a subcommand's arguments. Each function that fails has already said why, so its caller
 * only returns EXIT_BAD_INPUT. */
#ifndef SHOAL_CLI_ARGUMENTS_H
#define SHOAL_CLI_ARGUMENTS_H

#include <getopt.h>

#include <shoal/shoal.h>

enum {
    OPTIONS_END = -1,
    OPTION_REJECTED = '?',
    FIRST_LONG_OPTION = 256 /* options without a letter take values from here on */
};

typedef enum operand_kind {
    NO_OPERANDS,
    INPUT_OPERAND, /* [FILE] */
    KERNEL_FILE_OPERAND,
    KERNEL_OPERANDS /* KERNEL_FILE ARG=VALUE... */
} operand_kind;

/* What a subcommand that takes --config gives to next_option. */
typedef struct command_syntax {
    const char *name;
    const char *letters;
    const struct option *options;
    operand_kind operands;
} command_syntax;

/* For each word of argv, the file that it came from or NULL: messages about an option name it. */
void set_word_origins(const char *const *origins);

/* getopt_long with our own messages. `letters` starts with ':'. */
int next_option(int argc, char **argv, const char *letters, const struct option *options);

/* A whole number from `least` to `most`, spelled as 4194304, 2^22 or 50e6. `option` names the
 * argument in messages. */
bool parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
                 uint64_t *count);

/* A time above 0, such as 2 or 0.5. */
bool parse_seconds(const char *option, const char *text, double *seconds);

/* The value of --threads. */
bool parse_threads(const char *text, uint32_t *threads);

/* A name that shoal_type_name gives. */
bool parse_type(const char *option, const char *text, shoal_type *type);

/* The value of --algorithm: a name that algorithm_name gives. */
bool parse_algorithm(const char *text, uint32_t *algorithm);

/* "auto", "bitonic" or "radix"; NULL past the last. */
const char *algorithm_name(uint32_t algorithm);

/* Whether `typed` is likely to be a slip for `name`. */
bool resembles(const char *typed, const char *name);

#endif
