/* The variables at file scope that outlast a launch, and that the host can reach by name. */
#include "lang/kernels.h"

static bool can_change(const lang_symbol *symbol)
{
    bool is_fixed = symbol->is_read_only && (!symbol->stars || symbol->initialiser.start);
    return symbol->role == ROLE_VARIABLE && symbol->storage == STORED_PLAINLY && !is_fixed &&
           !symbol->is_function_pointer && !symbol->is_reference && !is_template(symbol->item);
}

static bool suits_target(const lang_program *program, lang_type type)
{
    bool holds_pointers = type.stars || type.has_pointers;
    return bytes_of(type) &&
           !(holds_pointers && program->context->source->target == SHOAL_TARGET_OPENCL);
}

static lang_symbol *first_symbol(const lang_program *program, const lang_item *item)
{
    const lang_declaration *declaration = program->notes[item->head].declaration;
    return declaration && item->kind == ITEM_OTHER ? declaration->symbols : NULL;
}

void shoal_lang_keep_variables(lang_program *program)
{
    for (lang_item *item = program->first_item; item; item = item->next) {
        const lang_symbol *symbol = first_symbol(program, item);
        if (!symbol || !(item->traits & (IS_DEVICE | IS_CONSTANT)) || !can_change(symbol))
            continue;
        /* Where there is only C, one that no kernel reaches must not bring in any C++. */
        bool is_plain_c = symbol->declaration->type && !item->space;
        item->is_kept = (is_plain_c || is_for_cxx(program->context)) &&
                        suits_target(program, shoal_lang_type_of(program, symbol, NULL));
    }
}

static void mangle_spaces(const lang_program *program, const lang_item *space, lang_text *text)
{
    if (!space)
        return;
    mangle_spaces(program, space->space, text);
    if (!space->names)
        shoal_lang_print(program->context, text, "%zu%s", strlen(UNNAMED_SPACE), UNNAMED_SPACE);
    for (size_t at = space->head; at < space->range.end; at++) {
        const lang_word *word = word_at(program, at);
        if (word->is_namespace)
            shoal_lang_print(program->context, text, "%zu%s", word->length, word->text);
    }
}

/* As the Itanium C++ ABI has it, which NVRTC follows. */
static const char *mangled_name(const lang_program *program, const lang_symbol *symbol)
{
    const lang_word *name = word_at(program, symbol->name);
    if (!symbol->item->space)
        return name->text;
    lang_text text = {0};
    shoal_lang_print(program->context, &text, "_ZN");
    mangle_spaces(program, symbol->item->space, &text);
    shoal_lang_print(program->context, &text, "%zu%sE", name->length, name->text);
    return text.bytes;
}

/* Off CUDA, the address would be that of the other's initial value. */
static void check_initialiser(const lang_program *program, const lang_symbol *symbol)
{
    for (size_t at = symbol->initialiser.start; at < symbol->initialiser.end; at++) {
        const lang_symbol *other = program->notes[at].symbol;
        if (other && other->variable && program->context->source->target != SHOAL_TARGET_CUDA)
            REFUSE_AT(program, at,
                      "on this device a pointer can't start with the address of '%s'; set it in a "
                      "kernel",
                      word_at(program, at)->text);
    }
}

static lang_variable *new_variable(lang_program *program, const lang_symbol *symbol)
{
    lang_context *context = program->context;
    lang_type type = shoal_lang_type_of(program, symbol, NULL);
    if (!suits_target(program, type)) {
        if (!bytes_of(type) && !(symbol->traits & IS_EXTERN))
            shoal_lang_warn(context, &program->tokens[symbol->name],
                            "this variable's size is too hard to work out, so it can't be set by "
                            "name, and on the CPU each block size has a copy of its own");
        return NULL;
    }
    if (type.stars || type.has_pointers)
        check_initialiser(program, symbol);
    shoal_variable_facts *facts = NEW(context, shoal_variable_facts);
    facts->info = *shoal_lang_describe(program, symbol, type);
    facts->info.name = shoal_lang_full_name(program, symbol->item, symbol->name).bytes;
    if (!type.stars && (symbol->traits & IS_CONSTANT))
        facts->info.flags |= SHOAL_PARAMETER_CONST;
    facts->bytes = bytes_of(type);
    facts->symbol = mangled_name(program, symbol);

    lang_variable *variable = NEW(context, lang_variable);
    bool may_construct = type.body && is_for_cxx(context);
    *variable = (lang_variable){
        .symbol = symbol,
        .index = context->translation.variable_count++,
        .has_value = symbol->initialiser.start ? !shoal_lang_is_null(program, symbol->initialiser)
                                               : may_construct,
        .facts = facts,
    };
    return variable;
}

/* An `extern` declaration and the definition after it are one variable. */
static void adopt_declarations(lang_symbol *definition)
{
    for (lang_symbol *earlier = definition->shadowed; earlier; earlier = earlier->shadowed)
        if ((earlier->traits & IS_EXTERN) &&
            name_of_space(earlier->item->space) == name_of_space(definition->item->space))
            earlier->variable = definition->variable;
}

void shoal_lang_list_variables(lang_program *program)
{
    lang_variable **link = &program->variables;
    for (const lang_item *item = program->first_item; item; item = item->next) {
        for (lang_symbol *symbol = first_symbol(program, item); symbol && item->is_kept;
             symbol = symbol->next) {
            bool has_definition = word_at(program, symbol->name)->symbol != symbol;
            if (!can_change(symbol) || ((symbol->traits & IS_EXTERN) && has_definition))
                continue;
            *link = symbol->variable = new_variable(program, symbol);
            adopt_declarations(symbol);
            if (*link)
                link = &(*link)->next;
        }
    }
    shoal_translation *translation = &program->context->translation;
    shoal_variable_facts *all =
        NEW_ARRAY(program->context, shoal_variable_facts, translation->variable_count);
    for (const lang_variable *each = program->variables; each; each = each->next)
        all[each->index] = *each->facts;
    translation->variables = all;
}
