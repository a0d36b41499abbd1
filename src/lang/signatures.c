/* The kernels, as the runtime sees them. */
#include <string.h>

#include "lang/preprocess.h"
#include "lang/rewrite.h"

/* The parameter without its name and without the qualifiers that a caller needn't know of. */
static const char *spelling_of(const lang_program *program, const lang_symbol *parameter)
{
    lang_text text = {0};
    const lang_word *before = NULL;
    for (size_t at = parameter->declaration->specifiers.start; at < parameter->declarator.end;
         at++) {
        const lang_word *word = word_at(program, at);
        if (at == parameter->name || (word->traits & (IS_RESTRICT | IS_GM)))
            continue;
        if (before && before->kind == KIND_NAME && (word->kind == KIND_NAME || word->id == '*'))
            shoal_lang_append(program->context, &text, " ", 1);
        shoal_lang_append(program->context, &text, word->text, word->length);
        before = word;
    }
    return text.bytes;
}

static const shoal_parameter_info *describe_parameter(const lang_program *program, lang_range entry)
{
    const lang_symbol *symbol = parameter_of(program, entry);
    if (!symbol || symbol->role != ROLE_VARIABLE || symbol->is_function_pointer)
        REFUSE_AT(program, entry.start,
                  "a kernel's parameter is a number or a pointer, such as `int n` or `float *x`");
    if (!symbol->name)
        REFUSE_AT(program, entry.start, "give this parameter of a kernel a name");
    const lang_declaration *declaration = symbol->declaration;
    const char *name = word_at(program, symbol->name)->text;
    if (symbol->is_reference)
        REFUSE_AT(program, entry.start, "a kernel takes no references; make '%s' a pointer", name);
    if (symbol->stars > 1)
        REFUSE_AT(program, entry.start,
                  "'%s' points to pointers, which a buffer can't hold; pass one buffer and offsets",
                  name);
    if (symbol->traits & (IS_UBUF | IS_SHARED))
        REFUSE_AT(program, entry.start,
                  "a launch can't pass block memory as '%s'; declare `extern __shared__` in the "
                  "kernel instead",
                  name);
    if (!symbol->stars && !declaration->type)
        REFUSE_AT(program, entry.start,
                  "'%s' has the type %s, but a kernel takes only numbers and pointers; pass a "
                  "struct by pointer, or as its members, and name a number's type with typedef",
                  name, spelling_of(program, symbol));

    shoal_parameter_info *info = NEW(program->context, shoal_parameter_info);
    *info = (shoal_parameter_info){name, spelling_of(program, symbol), declaration->type,
                                   declaration->is_bool ? SHOAL_PARAMETER_BOOL : 0};
    if (symbol->stars)
        info->flags |= SHOAL_PARAMETER_POINTER | (symbol->is_read_only ? SHOAL_PARAMETER_CONST : 0);
    return info;
}

static void describe_parameters(const lang_program *program, const lang_item *item,
                                shoal_kernel_info *info)
{
    size_t count = 0;
    FOR_EACH_ENTRY (entry, program, item->parameters)
        count++;
    const shoal_parameter_info **parameters =
        NEW_ARRAY(program->context, const shoal_parameter_info *, count);
    FOR_EACH_ENTRY (entry, program, item->parameters)
        parameters[info->parameter_count++] = describe_parameter(program, entry);
    info->parameters = parameters;
}

/* Appends the tokens, with each constant's value in its place. False if a name has none. */
static bool expand_constants(const lang_program *program, lang_range range, lang_tokens *out)
{
    lang_context *context = program->context;
    lang_token opening = {.word = shoal_lang_intern(context, KIND_PUNCTUATOR, "(", 1)};
    lang_token closing = {.word = shoal_lang_intern(context, KIND_PUNCTUATOR, ")", 1)};
    descend(context, &program->tokens[range.start]);
    shoal_lang_push(context, out, opening);
    bool is_known = true;
    for (size_t at = range.start; is_known && at < range.end; at++) {
        const lang_symbol *symbol = program->notes[at].symbol;
        if (word_at(program, at)->kind != KIND_NAME)
            shoal_lang_push(context, out, program->tokens[at]);
        else
            is_known = symbol &&
                       (symbol->role == ROLE_CONSTANT || symbol->role == ROLE_ENUMERATOR) &&
                       expand_constants(program, symbol->initialiser, out);
    }
    shoal_lang_push(context, out, closing);
    ascend(context);
    return is_known;
}

static uint32_t launch_bound_of(const lang_program *program, const lang_item *item)
{
    for (size_t at = item->head; at < item->body; at = skip(program, at)) {
        if (id_at(program, at) != ID_LAUNCH_BOUNDS || id_at(program, at + 1) != '(')
            continue;
        lang_tokens tokens = {0};
        uint64_t bound;
        if (!expand_constants(program, shoal_lang_first_entry(program, at + 1), &tokens) ||
            !shoal_lang_evaluate(program->context, tokens.at, tokens.count, &bound) || !bound ||
            bound > INT32_MAX)
            REFUSE_AT(program, at,
                      "__launch_bounds__ needs a positive number of threads, made of integers, "
                      "macros and constants");
        return (uint32_t)bound;
    }
    return 0;
}

static void check_kernel(const lang_program *program, const lang_item *item)
{
    if (item->head != item->range.start)
        REFUSE_AT(program, item->range.start,
                  "a kernel can't be a template; use a macro for the type, and choose it with -D");
    if (item->is_in_namespace)
        REFUSE_AT(program, item->head, "a kernel can't be in a namespace; move it out");
    if (!item->name || !item->result || !item->result->declaration->is_void || item->result->stars)
        REFUSE_AT(
            program, item->head,
            "a kernel is written `__global__ void name(...)`; give results through a pointer");
    const lang_word *name = word_at(program, item->name);
    if (name->function->overload)
        REFUSE_AT(program, name->function->name,
                  "'%s' is defined twice; a kernel needs a name of its own", name->text);
}

static void check_features(const lang_program *program, const lang_item *item, uint32_t uses)
{
    lang_context *context = program->context;
    uint32_t missing = context->source->missing_features;
    const lang_token *name = &program->tokens[item->name];
    if ((uses & SHOAL_USES_WARPS) && (missing & SHOAL_FEATURE_WARPS))
        shoal_lang_stop(context, SHOAL_ERROR_UNSUPPORTED, name,
                        "'%s' uses warp functions, but this device has no warps of 32 threads; "
                        "exchange values through __shared__ memory and __syncthreads() instead",
                        name->word->text);
    if ((uses & SHOAL_USES_F64) && (missing & SHOAL_FEATURE_F64))
        shoal_lang_stop(context, SHOAL_ERROR_UNSUPPORTED, name,
                        "'%s' uses double, which this device lacks; use float", name->word->text);
}

static shoal_kernel_facts describe_kernel(const lang_program *program, const lang_item *item)
{
    check_kernel(program, item);
    lang_context *context = program->context;
    const lang_token *name = &program->tokens[item->name];
    lang_text symbol = {0};
    shoal_lang_print(context, &symbol, "%s%s", name->word->text,
                     context->source->target == SHOAL_TARGET_OPENCL ? SHOAL_RENAMED : "");
    shoal_kernel_facts facts = {
        .info.name = name->word->text,
        .symbol = symbol.bytes,
        .file = name->file,
        .line = name->line,
        .uses = name->word->uses | context->nothing->uses |
                (item->traits & IS_AICORE ? SHOAL_USES_AICORE : 0),
        .max_threads = launch_bound_of(program, item),
    };
    describe_parameters(program, item, &facts.info);
    check_features(program, item, facts.uses);
    return facts;
}

void shoal_lang_find_kernels(lang_program *program)
{
    lang_context *context = program->context;
    size_t count = 0;
    for (const lang_item *item = program->first_item; item; item = item->next)
        count += item->kind == ITEM_FUNCTION && is_kernel(item);
    if (!count)
        REFUSE(context, NULL, "%s: error: there is no kernel; write `__global__ void name(...)`",
               context->source->file_name ? context->source->file_name : "<source>");
    shoal_kernel_facts *kernels = NEW_ARRAY(context, shoal_kernel_facts, count);
    context->translation.kernels = kernels;
    for (const lang_item *item = program->first_item; item; item = item->next)
        if (item->kind == ITEM_FUNCTION && is_kernel(item))
            kernels[context->translation.kernel_count++] = describe_kernel(program, item);
}
