/* The command line of every subcommand that launches a kernel file. A subcommand puts
 * KERNEL_LONG_OPTIONS in its table, beside any of its own, and hands them to apply_kernel_option.
 * As in cli/arguments.h, a function that fails has already said why. */
#ifndef SHOAL_CLI_KERNEL_REQUEST_H
#define SHOAL_CLI_KERNEL_REQUEST_H

#include "cli/arguments.h"

/* Words of the command line, followed by a NULL. */
typedef struct word_list {
    const char **words;
    size_t count;
} word_list;

enum { MOST_COMPILER_FLAGS = 64 };

typedef struct kernel_request {
    const char *path;
    const char *kernel; /* NULL: the file's only one */
    const char *device;
    shoal_launch_size size;
    bool has_items;  /* size.items was given, perhaps as 0 */
    bool has_shared; /* likewise size.shared_bytes */
    uint64_t seed;
    double tolerance;
    bool wants_help;
    bool wants_json;
    bool wants_debugging; /* -g, of the commands that have it */
    bool is_checked;      /* the checker sees stray and missing writes, so the command need not */
    word_list definitions;
    word_list include_folders;
    const char *compiler;
    char *compiler_text; /* a copy of --compiler-flags, cut up into the next */
    const char *compiler_flags[MOST_COMPILER_FLAGS + 1];
    shoal_memory_kind memory_kind;
    word_list values;  /* ARG=VALUE */
    word_list prints;  /* ARG */
    word_list saves;   /* ARG=FILE */
    word_list expects; /* ARG=FILE */
} kernel_request;

enum {
    OPTION_BLOCK = FIRST_LONG_OPTION,
    OPTION_COMPILER,
    OPTION_COMPILER_FLAGS,
    OPTION_DEVICE,
    OPTION_EXPECT,
    OPTION_GRID,
    OPTION_ITEMS,
    OPTION_JSON,
    OPTION_KERNEL,
    OPTION_MEMORY_KIND,
    OPTION_PRINT,
    OPTION_SAVE,
    OPTION_SEED,
    OPTION_SHARED,
    OPTION_TOLERANCE,
    FIRST_OWN_OPTION /* for a subcommand's own */
};

#define KERNEL_OPTION_LETTERS ":hD:I:"

/* clang-format off */
#define KERNEL_LONG_OPTIONS                                 \
    {"block", required_argument, NULL, OPTION_BLOCK},       \
    {"compiler", required_argument, NULL, OPTION_COMPILER}, \
    {"compiler-flags", required_argument, NULL, OPTION_COMPILER_FLAGS}, \
    {"define", required_argument, NULL, 'D'},               \
    {"device", required_argument, NULL, OPTION_DEVICE},     \
    {"expect", required_argument, NULL, OPTION_EXPECT},     \
    {"grid", required_argument, NULL, OPTION_GRID},         \
    {"help", no_argument, NULL, 'h'},                       \
    {"include", required_argument, NULL, 'I'},              \
    {"items", required_argument, NULL, OPTION_ITEMS},       \
    {"json", no_argument, NULL, OPTION_JSON},               \
    {"kernel", required_argument, NULL, OPTION_KERNEL},     \
    {"memory-kind", required_argument, NULL, OPTION_MEMORY_KIND}, \
    {"print", required_argument, NULL, OPTION_PRINT},       \
    {"save", required_argument, NULL, OPTION_SAVE},         \
    {"seed", required_argument, NULL, OPTION_SEED},         \
    {"shared", required_argument, NULL, OPTION_SHARED},     \
    {"tolerance", required_argument, NULL, OPTION_TOLERANCE}
/* clang-format on */

/* The part of --help on these options and on ARG=VALUE. */
extern const char kernel_options_help[];

/* Sets the defaults, with room for `argc` words in each list. Returns an exit code; call
 * end_kernel_request whatever it is. */
int begin_kernel_request(kernel_request *request, int argc);

bool apply_kernel_option(kernel_request *request, int option, const char *value);

/* Takes the words after the options, KERNEL_FILE ARG=VALUE..., and checks the whole. */
bool take_kernel_operands(kernel_request *request, int count, char **words);

/* Whether a --save names standard output. */
bool saves_to_output(const kernel_request *request);

/* They point into the request. */
shoal_build_options build_options_of(const kernel_request *request);

void end_kernel_request(kernel_request *request);

#endif
