/* From a declaration or a type's name to the type. */
#include "lang/types.h"

#include "base/arithmetic.h"

enum { MOST_BYTES_SHIFT = 40 };

static const lang_type unknown = {.count = 1};

static lang_type number_type(shoal_type number, bool is_bool)
{
    static const uint8_t sizes[] = {
        [SHOAL_U8] = 1,  [SHOAL_I8] = 1,   [SHOAL_U16] = 2, [SHOAL_I16] = 2,
        [SHOAL_U32] = 4, [SHOAL_I32] = 4,  [SHOAL_U64] = 8, [SHOAL_I64] = 8,
        [SHOAL_F16] = 2, [SHOAL_BF16] = 2, [SHOAL_F32] = 4, [SHOAL_F64] = 8,
    };
    return (lang_type){.count = 1,
                       .size = sizes[number],
                       .alignment = sizes[number],
                       .number = number,
                       .is_bool = is_bool};
}

const lang_binding *shoal_lang_binding_of(const lang_symbol *parameter,
                                          const lang_binding *bindings)
{
    while (bindings && bindings->parameter != parameter)
        bindings = bindings->next;
    return bindings;
}

const lang_binding *shoal_lang_bind(lang_program *program, const lang_item *template_item,
                                    size_t opening, const lang_binding *around)
{
    size_t closing = shoal_lang_closing_angle(program, opening);
    lang_range entry = shoal_lang_template_entry(program, opening + 1, closing);
    const lang_binding *bindings = NULL;
    for (const lang_symbol *each = template_item->template_parameters; each; each = each->next) {
        lang_binding *added = NEW(program->context, lang_binding);
        *added = entry.start ? (lang_binding){bindings, around, each, entry}
                             : (lang_binding){bindings, bindings, each, each->initialiser};
        bindings = added;
        if (entry.start)
            entry = shoal_lang_template_entry(program, entry.end + 1, closing);
    }
    return bindings;
}

static bool are_the_same(lang_program *program, const lang_binding *given, lang_range special)
{
    if (given->parameter->role == ROLE_ARGUMENT) {
        uint64_t values[2];
        return shoal_lang_value_of(program, given->argument, given->around, &values[0]) &&
               shoal_lang_value_of(program, special, NULL, &values[1]) && values[0] == values[1];
    }
    lang_type a = shoal_lang_type_in(program, given->argument, given->around);
    lang_type b = shoal_lang_type_in(program, special, NULL);
    return a.size && a.size == b.size && a.number == b.number && a.is_bool == b.is_bool &&
           a.body == b.body && a.stars == b.stars && a.is_const == b.is_const;
}

static bool specialises(lang_program *program, const lang_symbol *tag, const lang_item *primary,
                        const lang_binding *bindings)
{
    const lang_symbol *parameter = primary->template_parameters;
    size_t closing = shoal_lang_closing_angle(program, tag->name + 1);
    FOR_EACH_TEMPLATE_ENTRY (entry, program, tag->name + 1, closing) {
        const lang_binding *given = shoal_lang_binding_of(parameter, bindings);
        if (!parameter || !given || !are_the_same(program, given, entry))
            return false;
        parameter = parameter->next;
    }
    return true;
}

/* The struct or enum that `tag` stands for at `name`, where template arguments may follow. */
static lang_type type_of_tag(lang_program *program, const lang_symbol *tag, size_t name,
                             const lang_binding *bindings)
{
    const lang_symbol *chosen = tag;
    const lang_symbol *all = word_at(program, name)->tags;
    for (const lang_symbol *each = all; each && !chosen->body; each = each->next) {
        spend(program->context, 1);
        if (id_at(program, each->name + 1) != '<')
            chosen = each;
    }
    const lang_item *primary = chosen->item;
    if (id_at(program, name + 1) == '<') {
        bindings = shoal_lang_bind(program, primary, name + 1, bindings);
        for (const lang_symbol *each = all; each; each = each->next) {
            spend(program->context, 1);
            if (id_at(program, each->name + 1) != '<')
                continue;
            if (each->item->template_parameters)
                return unknown; /* choosing among partial specialisations is a compiler's work */
            if (specialises(program, each, primary, bindings))
                chosen = each;
        }
    }
    if (chosen->number)
        return number_type(chosen->number, false);
    return chosen->body ? shoal_lang_lay_out(program, chosen->body, bindings) : unknown;
}

static lang_type type_of_member(lang_program *program, lang_type owner, size_t name)
{
    for (size_t at = owner.body + 1; owner.body && at < program->notes[owner.body].partner;
         at = skip(program, at)) {
        const lang_symbol *symbol = declared_at(program, at);
        if (!symbol || word_at(program, at) != word_at(program, name))
            continue;
        if (symbol->role == ROLE_TAG)
            return type_of_tag(program, symbol, name, owner.bindings);
        if (symbol->role == ROLE_TYPE)
            return shoal_lang_type_of(program, symbol, owner.bindings);
    }
    return unknown;
}

static lang_type type_of_simple_name(lang_program *program, size_t name,
                                     const lang_binding *bindings)
{
    const lang_symbol *symbol = program->notes[name].symbol;
    const lang_binding *bound = symbol ? shoal_lang_binding_of(symbol, bindings) : NULL;
    if (bound)
        return shoal_lang_type_in(program, bound->argument, bound->around);
    if (symbol && symbol->role == ROLE_TAG && !word_at(program, name)->type)
        return type_of_tag(program, symbol, name, bindings);
    if (!symbol || symbol->role != ROLE_TYPE)
        return number_type(word_at(program, name)->type, false);
    if (id_at(program, name + 1) == '<')
        bindings = shoal_lang_bind(program, symbol->item, name + 1, bindings);
    return shoal_lang_type_of(program, symbol, bindings);
}

static lang_type type_of_name(lang_program *program, lang_range name, const lang_binding *bindings)
{
    size_t at = name.start;
    while (at + 2 < name.end && word_at(program, at)->is_namespace &&
           id_at(program, at + 1) == ID_SCOPE)
        at += 2;
    lang_type type = type_of_simple_name(program, at, bindings);
    for (;;) {
        size_t closing = shoal_lang_closing_angle(program, at + 1);
        at = (closing ? closing : at) + 2;
        if (at >= name.end)
            return type;
        type = type_of_member(program, type, at);
    }
}

static lang_type type_of_specifiers(lang_program *program, const lang_declaration *declaration,
                                    const lang_binding *bindings)
{
    descend(program->context, &program->tokens[declaration->specifiers.start]);
    lang_type type = number_type(declaration->type, declaration->is_bool);
    if (declaration->body && !declaration->type)
        type = shoal_lang_lay_out(program, declaration->body, bindings);
    else if (declaration->named.start && !declaration->body)
        type = type_of_name(program, declaration->named, bindings);
    type.is_const |= !type.stars && (declaration->traits & (IS_CONST | IS_CONSTEXPR));
    ascend(program->context);
    return type;
}

static unsigned count_stars(const lang_program *program, lang_range declarator)
{
    unsigned stars = 0;
    for (size_t at = declarator.start; at < declarator.end;) {
        stars += id_at(program, at) == '*';
        bool is_group = id_at(program, at) == '(' && id_at(program, at + 1) == '*';
        at = is_group ? at + 1 : skip(program, at);
    }
    return stars;
}

/* The elements that `{a, b}` gives an array whose first bound is left out. */
static uint64_t count_values(const lang_program *program, lang_range value, bool are_numbers)
{
    uint64_t count = 0;
    if (id_at(program, value.start) != '{')
        return 0;
    FOR_EACH_ENTRY (entry, program, value.start) {
        int first = id_at(program, entry.start);
        if (first == '[' || (first != '{' && !are_numbers))
            return 0;
        count++;
    }
    return count;
}

static lang_type with_declarator(lang_program *program, const lang_declaration *declaration,
                                 lang_range declarator, lang_range value,
                                 const lang_binding *bindings)
{
    unsigned stars = count_stars(program, declarator);
    program->pointer_depth += stars;
    lang_type type = type_of_specifiers(program, declaration, bindings);
    program->pointer_depth -= stars;
    type.stars += stars;
    if (stars)
        type.count = 1;
    for (size_t at = declarator.start; at < declarator.end; at = skip(program, at)) {
        if (id_at(program, at) == '(' && id_at(program, at + 1) == '*')
            break;
        if (id_at(program, at) != '[')
            continue;
        uint64_t bound = 0;
        size_t after = skip(program, at);
        if (after == at + 2)
            bound = count_values(program, value,
                                 type.number && type.count == 1 && id_at(program, after) != '[');
        else if (!shoal_lang_value_of(program, (lang_range){at + 1, after - 1}, bindings, &bound))
            bound = 0;
        size_t most =
            ((size_t)1 << MOST_BYTES_SHIFT) / max_size(bytes_of(type), max_size(type.count, 1));
        type.count = bound <= most ? type.count * bound : 0;
    }
    return type;
}

lang_type shoal_lang_type_in(lang_program *program, lang_range tokens, const lang_binding *bindings)
{
    lang_declaration declaration;
    if (!tokens.start || !shoal_lang_read_type(program, tokens.start, &declaration))
        return unknown;
    declaration.named.end = min_size(declaration.named.end, tokens.end);
    return with_declarator(program, &declaration,
                           (lang_range){declaration.specifiers.end, tokens.end}, (lang_range){0},
                           bindings);
}

lang_type shoal_lang_type_of(lang_program *program, const lang_symbol *symbol,
                             const lang_binding *bindings)
{
    if (!symbol->declaration || !symbol->declaration->specifiers.start ||
        symbol->is_function_pointer || symbol->is_reference)
        return unknown;
    lang_type type = with_declarator(program, symbol->declaration, symbol->declarator,
                                     symbol->initialiser, bindings);
    bool is_array = type.count != 1 || symbol->decays;
    if (symbol->declaration->place == IN_PARAMETERS && is_array) {
        type.stars++;
        type.count = 1;
    }
    return type;
}
