/* Writing a program out for a target, each token on its own line and, if it fits, in its column. */
#ifndef SHOAL_LANG_REWRITE_H
#define SHOAL_LANG_REWRITE_H

#include "lang/syntax.h"

typedef struct lang_writer lang_writer;

/* Writes what starts at token `at`, and returns the next token to write. */
typedef size_t lang_rule(lang_writer *out, size_t at);

struct lang_writer {
    lang_program *program;
    lang_rule *rule;
    struct lang_instance *instance; /* for OpenCL: the function being written */
    char alias_space;               /* and the space in which a pointer's typedef is meant */
    lang_text text;
    const char *file;
    uint32_t line;
    size_t line_start;
    bool is_in_code;    /* in a function or a class, and so in no initial value */
    unsigned displaced; /* while not 0, tokens are written wherever the text is */
};

static inline shoal_target target_of(const lang_writer *out)
{
    return out->program->context->source->target;
}

/* Goes to the position of token `at`. */
void shoal_lang_move_to(lang_writer *out, size_t at);
/* Appends, after a space if the two would run together. */
void shoal_lang_write(lang_writer *out, const char *text);
void shoal_lang_write_format(lang_writer *out, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* By the writer's rule. A copy is of tokens that belong elsewhere. */
void shoal_lang_write_range(lang_writer *out, lang_range range);
void shoal_lang_write_copy(lang_writer *out, lang_range range);

/* The rule for whatever a target's own rule leaves. */
size_t shoal_lang_common_rule(lang_writer *out, size_t at);

/* For C: whether the constant's name at `at` gives way to its value, and the `struct` that a bare
 * tag at `at` needs before it. */
bool shoal_lang_is_inlined(const lang_program *program, size_t at);
void shoal_lang_write_tag_keyword(lang_writer *out, size_t at);

/* A declaration's specifiers, less the words with any of the traits `unwanted`. */
void shoal_lang_write_type(lang_writer *out, const lang_declaration *declaration,
                           uint32_t unwanted);
/* The use of an `extern __shared__` array, as a cast of `memory`. */
void shoal_lang_write_dynamic(lang_writer *out, const lang_symbol *array, const char *space,
                              const char *memory);
const char *shoal_lang_type_text(const lang_declaration *declaration);

/* plain.c, for C, C++ and CUDA; opencl.c. */
lang_text shoal_lang_write_plain(lang_program *program);
lang_text shoal_lang_write_opencl(lang_program *program);

#endif
