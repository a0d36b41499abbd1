/* The kernels, as the runtime sees them. */
#include "lang/kernels.h"

enum { MOST_STRUCT_BYTES = 960 /* OpenCL promises room for 1,024 bytes of parameters */ };

static void check_parameter(const lang_program *program, const lang_symbol *symbol, lang_type type,
                            const shoal_parameter_info *info)
{
    size_t at = symbol->declaration->specifiers.start;
    const char *name = info->name;
    if (symbol->is_reference)
        REFUSE_AT(program, at, "a kernel takes no references; make '%s' a pointer", name);
    if (type.stars > 1)
        REFUSE_AT(program, at,
                  "'%s' points to pointers, which a buffer can't hold; pass one buffer and offsets",
                  name);
    if (symbol->traits & (IS_UBUF | IS_SHARED))
        REFUSE_AT(program, at,
                  "a launch can't pass block memory as '%s'; declare `extern __shared__` in the "
                  "kernel instead",
                  name);
    if (!type.stars && type.body && !type.size)
        REFUSE_AT(program, at,
                  "the layout of %s is too hard to work out, as with base classes, bit-fields, "
                  "packing or members of unknown types; pass '%s' by pointer",
                  info->spelling, name);
    if (!type.stars && !type.size)
        REFUSE_AT(program, at, "'%s' has the type %s, which is no known number, struct or pointer",
                  name, info->spelling);
    if (!type.stars && type.size > MOST_STRUCT_BYTES)
        REFUSE_AT(program, at, "'%s' has more than %d bytes; pass it by pointer", name,
                  MOST_STRUCT_BYTES);
}

static const shoal_parameter_info *describe_parameter(lang_program *program,
                                                      const lang_kernel *kernel, lang_range entry,
                                                      size_t position)
{
    const lang_symbol *symbol = parameter_of(program, entry);
    bool only_describes = program->context->source->only_describes;
    if (symbol && symbol->role == ROLE_VARIABLE && !symbol->is_function_pointer) {
        lang_type type = shoal_lang_type_of(program, symbol, kernel->bindings);
        shoal_parameter_info *info = shoal_lang_describe(program, symbol, type);
        if (!symbol->name) {
            lang_text name = {0};
            shoal_lang_print(program->context, &name, "_%zu", position);
            info->name = name.bytes;
        }
        /* A launch gives a float, and the wrapper narrows it. */
        if (!type.stars && (type.number == SHOAL_F16 || type.number == SHOAL_BF16)) {
            info->type = SHOAL_F32;
            info->size = sizeof(float);
            kernel->item->is_wrapped = true;
        }
        if (!only_describes)
            check_parameter(program, symbol, type, info);
        return info;
    }
    if (!only_describes)
        REFUSE_AT(
            program, entry.start,
            "a kernel's parameter is a number, a struct or a pointer to data, such as `int n` "
            "or `float *x`");
    lang_text spelling = {0};
    shoal_lang_spell_range(program, entry, 0, &spelling);
    shoal_parameter_info *info = NEW(program->context, shoal_parameter_info);
    *info = (shoal_parameter_info){.name = "", .spelling = spelling.bytes};
    return info;
}

static shoal_kernel_info describe_signature(lang_program *program, const lang_kernel *kernel)
{
    size_t most = 0;
    FOR_EACH_ENTRY (entry, program, kernel->item->parameters)
        most++;
    const shoal_parameter_info **parameters =
        NEW_ARRAY(program->context, const shoal_parameter_info *, most);
    shoal_kernel_info info = {.name = kernel->name, .parameters = parameters};
    FOR_EACH_ENTRY (entry, program, kernel->item->parameters) {
        entry = whole_entry(program, entry);
        parameters[info.parameter_count] =
            describe_parameter(program, kernel, entry, info.parameter_count + 1);
        info.parameter_count++;
    }
    return info;
}

/* Puts the pointers among the members of `whole`, which starts at `offset`, in their words. */
static void place_pointers(lang_context *context, const shoal_parameter_info *whole,
                           const char *path, size_t offset, const shoal_parameter_info **words)
{
    for (size_t i = 0; i < whole->member_count; i++) {
        const shoal_parameter_info *member = whole->members[i];
        bool is_pointer = member->flags & SHOAL_PARAMETER_POINTER;
        for (size_t k = 0; k < member->count && (is_pointer || member->member_count); k++) {
            size_t at =
                offset + member->offset + k * (is_pointer ? SHOAL_WORD_BYTES : member->size);
            lang_text name = {0};
            shoal_lang_print(context, &name, "%s.%s", path, member->name);
            if (member->count > 1)
                shoal_lang_print(context, &name, "[%zu]", k);
            if (!is_pointer) {
                place_pointers(context, member, name.bytes, at, words);
                continue;
            }
            shoal_parameter_info *pointer = NEW(context, shoal_parameter_info);
            *pointer = *member;
            pointer->name = name.bytes;
            words[at / SHOAL_WORD_BYTES] = pointer;
        }
    }
}

static void add_words(lang_context *context, const shoal_parameter_info *parameter,
                      const shoal_parameter_info **words)
{
    if (!shoal_is_struct_value(parameter)) {
        *words = parameter;
        return;
    }
    shoal_parameter_info *word = NEW(context, shoal_parameter_info);
    *word = (shoal_parameter_info){parameter->name, "uint64_t", SHOAL_U64, .size = SHOAL_WORD_BYTES,
                                   .count = 1};
    for (size_t i = 0; i < shoal_words_of(parameter); i++)
        words[i] = word;
    place_pointers(context, parameter, parameter->name, 0, words);
}

/* `reached` has the bits of the variables to pass; the initialiser gets those that have values. */
static void flatten(const lang_program *program, shoal_kernel_facts *facts, uint64_t reached,
                    bool is_initialiser)
{
    lang_context *context = program->context;
    size_t count = 0;
    for (size_t i = 0; i < facts->signature.parameter_count; i++)
        count += shoal_words_of(facts->signature.parameters[i]);
    size_t most_variables = reached ? context->translation.variable_count : 0;
    const shoal_parameter_info **words =
        NEW_ARRAY(context, const shoal_parameter_info *, count + most_variables);
    size_t *variables = NEW_ARRAY(context, size_t, most_variables);
    for (size_t i = 0, next = 0; next < count;
         next += shoal_words_of(facts->signature.parameters[i++]))
        add_words(context, facts->signature.parameters[i], words + next);

    for (const lang_variable *each = program->variables; each && reached; each = each->next) {
        if (is_initialiser ? !each->has_value : !(reached & bit_of(each)))
            continue;
        shoal_parameter_info *pointer = NEW(context, shoal_parameter_info);
        *pointer = each->facts->info;
        if (pointer->flags & SHOAL_PARAMETER_POINTER)
            *pointer =
                (shoal_parameter_info){pointer->name, pointer->spelling, .size = SHOAL_WORD_BYTES};
        pointer->flags |= SHOAL_PARAMETER_POINTER;
        pointer->flags &= ~(is_initialiser ? SHOAL_PARAMETER_CONST : 0);
        words[count++] = pointer;
        variables[facts->variable_count++] = each->index;
    }
    facts->variables = variables;
    facts->info = (shoal_kernel_info){facts->signature.name, count, words, 0};
}

/* It calls a constexpr function, or names a class's constant. */
static bool needs_a_compiler(const lang_program *program, lang_range value)
{
    for (size_t at = value.start; at < value.end; at++)
        if (function_at(program, at) ||
            (id_at(program, at) == ID_SCOPE && !word_at(program, at - 1)->is_namespace))
            return true;
    return false;
}

static uint32_t launch_bound_of(lang_program *program, const lang_kernel *kernel)
{
    for (size_t at = kernel->item->head; at < kernel->item->body; at = skip(program, at)) {
        if (id_at(program, at) != ID_LAUNCH_BOUNDS || id_at(program, at + 1) != '(')
            continue;
        uint64_t bound;
        if (needs_a_compiler(program, shoal_lang_first_entry(program, at + 1)))
            return 0;
        if (!shoal_lang_value_of(program, shoal_lang_first_entry(program, at + 1), kernel->bindings,
                                 &bound) ||
            !bound || bound > INT32_MAX)
            REFUSE_AT(program, at,
                      "__launch_bounds__ needs a positive number of threads, made of integers, "
                      "macros and constants");
        return (uint32_t)bound;
    }
    return 0;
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

/* The kernel's own, or else the last before it. */
static const char *find_dynamic_name(const lang_program *program, const lang_item *kernel)
{
    for (size_t at = kernel->range.end - 1; at > 0; at--) {
        spend(program->context, 1);
        const lang_symbol *symbol = program->notes[at].symbol;
        if (symbol && symbol->storage == STORED_DYNAMICALLY && symbol->item->is_kept)
            return word_at(program, at)->text;
    }
    return NULL;
}

static const char *symbol_for(lang_context *context, const lang_kernel *kernel, const char *name)
{
    lang_text symbol = {0};
    bool is_renamed = kernel->item->is_wrapped || context->source->target == SHOAL_TARGET_OPENCL;
    shoal_lang_print(context, &symbol, "%s%s", name, is_renamed ? SHOAL_RENAMED : "");
    if (kernel->item->is_wrapped && context->source->target != SHOAL_TARGET_OPENCL)
        shoal_lang_print(context, &symbol, "%zu", context->translation.kernel_count);
    return symbol.bytes;
}

static void find_facts(lang_program *program, const lang_kernel *kernel, shoal_kernel_facts *facts)
{
    lang_context *context = program->context;
    lang_item *item = kernel->item;
    const lang_word *name = word_at(program, item->name);
    facts->uses =
        name->uses | context->nothing->uses | (item->traits & IS_AICORE ? SHOAL_USES_AICORE : 0);
    uint64_t variables = name->variables | context->nothing->variables;
    for (size_t at = kernel->arguments.start; at < kernel->arguments.end; at++) {
        facts->uses |= word_at(program, at)->uses;
        variables |= word_at(program, at)->variables;
    }
    check_features(program, item, facts->uses);
    facts->signature.flags = shoal_kernel_flags_of(facts->uses);
    facts->max_threads = launch_bound_of(program, kernel);
    if (facts->uses & SHOAL_USES_DYNAMIC_MEMORY)
        facts->dynamic_name = find_dynamic_name(program, item);
    flatten(program, facts, context->source->target == SHOAL_TARGET_CUDA ? 0 : variables, false);

    item->is_wrapped |= is_template(item) || item->space || facts->variable_count;
    for (size_t i = 0; i < facts->signature.parameter_count; i++)
        item->is_wrapped |= shoal_is_struct_value(facts->signature.parameters[i]);
    facts->symbol = symbol_for(context, kernel, name->text);
}

static void add_initialiser(const lang_program *program, shoal_kernel_facts *facts)
{
    shoal_translation *translation = &program->context->translation;
    *facts = (shoal_kernel_facts){.symbol = INITIALISER,
                                  .file = translation->kernels[0].file,
                                  .line = translation->kernels[0].line,
                                  .signature.name = "the initial values"};
    flatten(program, facts, UINT64_MAX, true);
    translation->has_initialiser = facts->variable_count > 0;
    translation->kernel_count += translation->has_initialiser;
}

void shoal_lang_describe_kernels(lang_program *program)
{
    lang_context *context = program->context;
    size_t count = 0;
    for (const lang_kernel *kernel = program->kernels; kernel; kernel = kernel->next)
        count++;
    shoal_kernel_facts *facts = NEW_ARRAY(context, shoal_kernel_facts, count + 1);
    context->translation.kernels = facts;
    for (lang_kernel *kernel = program->kernels; kernel; kernel = kernel->next, facts++) {
        const lang_token *name = context->place = &program->tokens[kernel->item->name];
        *facts = (shoal_kernel_facts){.symbol = "", .file = name->file, .line = name->line};
        facts->info = facts->signature = describe_signature(program, kernel);
        if (!context->source->only_describes)
            find_facts(program, kernel, facts);
        kernel->facts = facts;
        context->translation.kernel_count++;
    }
    if (!context->source->only_describes && context->source->target != SHOAL_TARGET_CUDA)
        add_initialiser(program, facts);
}
