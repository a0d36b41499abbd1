/* The layout of the types that cross between host and kernel, and the constants in them.
 *
 * What is too hard for it has a size of 0. The text asserts each size that is relied on, so the
 * target's compiler has the last word. */
#ifndef SHOAL_LANG_TYPES_H
#define SHOAL_LANG_TYPES_H

#include "lang/syntax.h"

typedef struct lang_type {
    unsigned stars;
    size_t count; /* of an array's elements or pointers; 1 for no array, and 0 if it is unknown */

    /* Of the innermost elements. */
    size_t size, alignment;
    shoal_type number;
    bool is_bool, is_const, has_pointers;
    size_t body; /* the `{` of a struct */
    const struct lang_binding *bindings;
    const shoal_parameter_info *const *members;
    size_t member_count;
} lang_type;

/* A template's parameter and its argument, which is read with the bindings `around`. */
typedef struct lang_binding {
    const struct lang_binding *next, *around;
    const lang_symbol *parameter;
    lang_range argument;
} lang_binding;

static inline size_t bytes_of(lang_type type)
{
    return type.count * (type.stars ? SHOAL_WORD_BYTES : type.size);
}

/* types.c */
lang_type shoal_lang_type_of(lang_program *program, const lang_symbol *symbol,
                             const lang_binding *bindings);
lang_type shoal_lang_type_in(lang_program *program, lang_range tokens,
                             const lang_binding *bindings);
/* For the arguments that the `<` at `opening` starts, or for none if there is no `<`. A parameter
 * with neither an argument nor a default has an empty one. */
const lang_binding *shoal_lang_bind(lang_program *program, const lang_item *template_item,
                                    size_t opening, const lang_binding *around);
const lang_binding *shoal_lang_binding_of(const lang_symbol *parameter,
                                          const lang_binding *bindings);

/* layout.c */
lang_type shoal_lang_lay_out(lang_program *program, size_t brace, const lang_binding *bindings);
/* Raises the type's alignment to that of the attributes among the tokens. */
lang_type shoal_lang_align(lang_program *program, lang_type type, lang_range tokens,
                           const lang_binding *bindings);
shoal_parameter_info *shoal_lang_describe(const lang_program *program, const lang_symbol *symbol,
                                          lang_type type);
/* The tokens as a person would type them, less `omitted` and the qualifiers of no interest. */
void shoal_lang_spell_range(const lang_program *program, lang_range range, size_t omitted,
                            lang_text *text);

/* values.c: of an integer constant expression. False if it is not understood. */
bool shoal_lang_value_of(lang_program *program, lang_range tokens, const lang_binding *bindings,
                         uint64_t *value);

#endif
