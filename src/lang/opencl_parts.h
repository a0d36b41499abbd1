/* Declarations and block memory in the text for OpenCL.
 *
 * OpenCL allows block memory only in a kernel's outermost braces. Any declared elsewhere is hoisted
 * there, and each function that reaches it gets a pointer to it as a hidden parameter. */
#ifndef SHOAL_LANG_OPENCL_PARTS_H
#define SHOAL_LANG_OPENCL_PARTS_H

#include "lang/kernels.h"
#include "lang/spaces.h"

/* These say where something lives or how it links, which is for us to say. */
enum {
    PLACEMENT = IS_STATIC | IS_EXTERN | IS_REGISTER | IS_INLINE | IS_FORCEINLINE | IS_NOINLINE |
                IS_KERNEL | IS_DEVICE | IS_HOST | IS_AICORE | IS_SHARED | IS_CONSTANT
};

/* Returns the next token to write, or 0 if the declaration can stay as it is. */
size_t shoal_lang_write_declaration(lang_writer *out, const lang_declaration *declaration);
/* Those of the symbol's declaration, with its space, and less the words with traits `unwanted`. */
void shoal_lang_write_specifiers(lang_writer *out, const lang_symbol *symbol, uint32_t unwanted);
void shoal_lang_write_parameter(lang_writer *out, const lang_symbol *parameter);

bool shoal_lang_is_hoisted(const lang_symbol *symbol);
/* A typedef at file scope for each hoisted variable. */
void shoal_lang_write_block_types(lang_writer *out);
/* At the top of a kernel, the hoisted variables that it reaches. */
void shoal_lang_write_block_variables(lang_writer *out, const lang_item *kernel);
/* A function's hidden parameters, or the arguments for them. False if it has none. */
bool shoal_lang_write_block_list(lang_writer *out, const lang_item *function, bool as_parameters);

/* opencl.c */
const lang_symbol *shoal_lang_require_parameter(const lang_program *program, lang_range entry);

/* opencl_kernels.c */
void shoal_lang_write_kernel_head(lang_writer *out, const lang_kernel *kernel);
/* In place of a variable's declaration: its type shoal_variable_N, and any initial value. */
void shoal_lang_write_variable(lang_writer *out, const lang_symbol *symbol);
void shoal_lang_write_initialiser(lang_writer *out);

#endif
