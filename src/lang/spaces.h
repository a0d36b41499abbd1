/* OpenCL C 1.2 needs to be told which memory each pointer points into. A pointer is taken to point
 * where the variable does that its value comes from. The compiler checks every such guess, since it
 * converts between no two spaces. */
#ifndef SHOAL_LANG_SPACES_H
#define SHOAL_LANG_SPACES_H

#include "lang/rewrite.h"

/* The letters end the names of instances. */
typedef enum lang_space {
    SPACE_UNKNOWN = 0,
    SPACE_GLOBAL = 'g',
    SPACE_LOCAL = 'l',
    SPACE_PRIVATE = 'p',
    SPACE_CONSTANT = 'c',
    SPACE_PENDING = '?'
} lang_space;

/* A function, for one choice of spaces for its pointer parameters. */
typedef struct lang_instance {
    struct lang_instance *next;
    lang_item *function;
    const struct lang_kernel *kernel; /* if it is one */
    const char *key;                  /* a letter for each pointer parameter */
    lang_space *spaces;               /* of each symbol, by its slot */
    bool is_written;
    lang_text *output; /* of the whole program: a function goes there once all it calls has */
} lang_instance;

/* Where the innermost elements of a variable, a parameter, a cast or a result are. */
lang_space shoal_lang_space_of(lang_writer *out, const lang_symbol *symbol);

/* The instance for the call whose name is at `at`, written by now. */
const lang_instance *shoal_lang_instance_for(lang_writer *out, size_t at);

/* opencl.c */
void shoal_lang_write_instance(lang_program *program, lang_instance *instance);

#endif
