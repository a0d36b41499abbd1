/* The parts of CUDA that a target lacks, refused by name where a kernel reaches them. */
#include "lang/syntax.h"

/* `asm volatile("" ::: "memory")` only holds the compiler back. */
static bool is_empty_assembly(const lang_program *program, size_t at)
{
    at += word_at(program, at + 1)->traits & IS_VOLATILE ? 2 : 1;
    return id_at(program, at) == '(' && has_name(program, at + 1, "\"\"") &&
           word_at(program, at + 2)->kind != KIND_STRING;
}

/* `new (place) T` doesn't. */
static bool allocates(const lang_program *program, size_t at)
{
    return has_name(program, at, "malloc") ||
           (has_name(program, at, "new") && word_at(program, at + 1)->kind == KIND_NAME &&
            is_for_cxx(program->context));
}

static bool is_defined(const lang_program *program, size_t at)
{
    const lang_word *word = word_at(program, at);
    return program->notes[at].symbol || word->function || word->is_namespace;
}

/* In C++ the preludes define part of CUB and of cuRAND. */
static void check_library(lang_program *program, size_t at)
{
    const lang_word *word = word_at(program, at);
    bool is_scope =
        word->id == ID_LIBRARY && id_at(program, at + 1) == ID_SCOPE && !program->notes[at].symbol;
    if ((!is_scope && word->id != ID_LIBRARY_PART) || is_member_at(program, at) ||
        is_defined(program, is_scope && word->is_namespace ? at + 2 : at))
        return;
    REFUSE_AT(
        program, at,
        "'%s%s%s' belongs to a library of the CUDA toolkit, %s; write that step out in the "
        "kernel",
        word->text, is_scope ? "::" : "", is_scope ? word_at(program, at + 2)->text : "",
        is_for_cxx(program->context)
            ? "and is not in the part that a kernel can use here, or its header is not included"
            : "which needs C++, and this device compiles only C");
}

static void check_token(lang_program *program, size_t at)
{
    lang_context *context = program->context;
    const lang_word *word = word_at(program, at);
    shoal_target target = context->source->target;
    check_library(program, at);
    if (is_defined(program, at) || is_member_at(program, at))
        return;
    if (word->id == ID_SHIFT_LEFT && id_at(program, at + 1) == '<' &&
        id_at(program, at - 1) != ID_OPERATOR)
        REFUSE_AT(program, at, "a kernel can't launch another; launch each from the host");
    if (target == SHOAL_TARGET_CUDA)
        return;
    if (allocates(program, at))
        REFUSE_AT(program, at, "a kernel can't allocate memory on this device; pass it a buffer");
    if (word->id == ID_TEXTURE)
        REFUSE_AT(program, at,
                  "'%s' needs a texture or a surface, which this device lacks; use a pointer",
                  word->text);
    if (word->id == ID_ASM && (target == SHOAL_TARGET_OPENCL || !is_empty_assembly(program, at))) {
        context->assembly = &program->tokens[at];
        REFUSE_AT(program, at,
                  "only CUDA runs inline PTX; put it under #ifdef SHOAL_TARGET_CUDA, with plain "
                  "code after #else");
    }
}

void shoal_lang_check_needs(lang_program *program)
{
    for (const lang_item *item = program->first_item; item; item = item->next) {
        if (!item->is_kept)
            continue;
        FOR_EACH_KEPT_TOKEN (at, program, item)
            check_token(program, at);
    }
}
