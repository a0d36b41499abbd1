/* What a caller sees of a program: the kernels that it chose, and the variables. */
#ifndef SHOAL_LANG_KERNELS_H
#define SHOAL_LANG_KERNELS_H

#include "lang/rewrite.h"
#include "lang/types.h"

#define INITIALISER "shoal_initialise"
/* What `namespace {` is called in the text, so that the names in it can be found in a module. */
#define UNNAMED_SPACE "shoal_unnamed"

typedef struct lang_kernel {
    struct lang_kernel *next;
    lang_item *item;
    const char *name;
    lang_range arguments; /* of a template, with their angle brackets */
    const lang_binding *bindings;
    const shoal_kernel_facts *facts;
} lang_kernel;

typedef struct lang_variable {
    struct lang_variable *next;
    const lang_symbol *symbol;
    size_t index;
    bool has_value; /* other than zero, perhaps */
    const shoal_variable_facts *facts;
} lang_variable;

static inline uint64_t bit_of(const lang_variable *variable)
{
    return (uint64_t)1 << variable->index % 64;
}

/* The comma of `pair<a, b> p` parts no parameters. */
static inline lang_range whole_entry(const lang_program *program, lang_range entry)
{
    const lang_declaration *declaration = program->notes[entry.start].declaration;
    return declaration ? (lang_range){entry.start, declaration->end} : entry;
}

/* kernels.c: lists the program's kernels, and keeps their items. */
void shoal_lang_choose_kernels(lang_program *program);
/* The name of what token `name` declares in `item`, after those of its namespaces. */
lang_text shoal_lang_full_name(const lang_program *program, const lang_item *item, size_t name);

/* variables.c: keeps those that are marked for a device; and lists all that are kept. */
void shoal_lang_keep_variables(lang_program *program);
void shoal_lang_list_variables(lang_program *program);

/* signatures.c: fills in the translation's kernels. */
void shoal_lang_describe_kernels(lang_program *program);

/* wrappers.c: for C, C++ and CUDA, what goes before and after the source's items. */
void shoal_lang_write_opening(lang_writer *out);
void shoal_lang_write_wrappers(lang_writer *out);
/* The parameters of a kernel's symbol are named so, by their index. */
#define WORD_NAME "shoal_in_%zu"
/* For C and OpenCL: the value of a struct that arrives as the words from `first` on. */
void shoal_lang_write_struct(lang_writer *out, const lang_symbol *parameter,
                             const shoal_parameter_info *info, size_t first);

#endif
