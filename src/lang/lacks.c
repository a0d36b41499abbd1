/* The parts of CUDA that a target lacks, refused by name where a kernel reaches them. */
#include "lang/syntax.h"

/* Of the `asm` at `at`. */
static size_t first_string(const lang_program *program, size_t at)
{
    return at + (word_at(program, at + 1)->traits & IS_VOLATILE ? 3 : 2);
}

/* `asm volatile("" ::: "memory")` only holds the compiler back. */
static bool is_empty_assembly(const lang_program *program, size_t at)
{
    at = first_string(program, at);
    return has_name(program, at, "\"\"") && word_at(program, at + 1)->kind != KIND_STRING;
}

/* `new (place) T` doesn't. */
static bool allocates(const lang_program *program, size_t at)
{
    return has_name(program, at, "malloc") ||
           (has_name(program, at, "new") && word_at(program, at + 1)->kind == KIND_NAME &&
            is_for_cxx(program->context));
}

static bool is_in_a_library(const lang_program *program, size_t at)
{
    return id_at(program, at - 1) == ID_SCOPE && at > 1 && id_at(program, at - 2) == ID_LIBRARY;
}

static bool is_defined(const lang_program *program, size_t at)
{
    const lang_word *word = word_at(program, at);
    return program->notes[at].symbol || word->function || word->is_namespace ||
           (word->names_a_method && id_at(program, at + 1) == '(' && !is_in_a_library(program, at));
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

#define PLAIN_CODE "put it under #ifdef SHOAL_TARGET_CUDA, with plain code after #else"

_Noreturn static void refuse_assembly(const lang_program *program, size_t at)
{
    enum { MOST_SHOWN = 60 };
    const lang_word *first = word_at(program, first_string(program, at));
    bool is_cut = first->length > MOST_SHOWN;
    program->context->assembly = &program->tokens[at];
    REFUSE_AT(program, at, "only CUDA runs the inline PTX %.*s%s; " PLAIN_CODE, MOST_SHOWN,
              first->text, is_cut ? "...\"" : "");
}

/* Clusters, address spaces and the like. */
static bool needs_a_gpu(const lang_program *program, size_t at)
{
    static const char *const starts[] = {"__cluster",      "__cvta_",    "__isShared",
                                         "__isGlobal",     "__isLocal",  "__isConstant",
                                         "__barrier_sync", "__mbarrier", "__vibm"};
    const char *name = word_at(program, at)->text;
    for (size_t i = 0; name[0] == '_' && i < COUNT_OF(starts); i++)
        if (strncmp(name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* The parts of libcu++ and of the narrow floats that have no stand-in. */
static bool is_missing_class(const lang_program *program, size_t at)
{
    static const char *const classes[] = {
        "barrier",          "pipeline", "make_pipeline", "memcpy_async", "pipeline_shared_state",
        "binary_semaphore", "atomic"};
    if (program->notes[at].symbol || word_at(program, at)->is_the_users)
        return false;
    if (strncmp(word_at(program, at)->text, "__nv_fp", strlen("__nv_fp")) == 0)
        return true;
    bool is_in_cuda =
        id_at(program, at - 1) == ID_SCOPE && at > 1 && has_name(program, at - 2, "cuda");
    for (size_t i = 0; is_in_cuda && i < COUNT_OF(classes); i++)
        if (has_name(program, at, classes[i]))
            return true;
    return false;
}

static void check_token(lang_program *program, size_t at)
{
    lang_context *context = program->context;
    const lang_word *word = word_at(program, at);
    shoal_target target = context->source->target;
    if (is_missing_class(program, at))
        REFUSE_AT(program, at, "shoal has no stand-in for the toolkit's '%s%s'",
                  word->text[0] == '_' ? "" : "cuda::", word->text);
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
    if (needs_a_gpu(program, at))
        REFUSE_AT(program, at, "only CUDA has '%s'; " PLAIN_CODE, word->text);
    if (word->id == ID_ASM && !program->tokens[at].is_built_in &&
        (target == SHOAL_TARGET_OPENCL || !is_empty_assembly(program, at)))
        refuse_assembly(program, at);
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
