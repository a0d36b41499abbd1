/* Telling a declaration from an expression, and taking it apart. */
#include <string.h>

#include "lang/syntax.h"

lang_symbol *shoal_lang_new_symbol(lang_program *program, lang_item *item, lang_role role,
                                   size_t name)
{
    lang_symbol *symbol = NEW(program->context, lang_symbol);
    *symbol = (lang_symbol){role, .item = item, .slot = item->symbol_count++, .name = name};
    return symbol;
}

static size_t skip_attributes(const lang_program *program, size_t at)
{
    while ((word_at(program, at)->traits & IS_ATTRIBUTE) && id_at(program, at + 1) == '(')
        at = skip(program, at + 1);
    return at;
}

static bool read_specifiers(lang_program *program, lang_item *item, lang_declaration *declaration);

/* The `{` after any base classes or an enum's type, or 0. */
static size_t find_body(const lang_program *program, size_t at)
{
    at += has_name(program, at, "final");
    if (id_at(program, at) == ':')
        while (at < program->count && id_at(program, at) != '{' && id_at(program, at) != ';')
            at = skip(program, at);
    return id_at(program, at) == '{' ? at : 0;
}

static shoal_type type_of_enum(lang_program *program, size_t after_name)
{
    lang_declaration base = {IN_PARAMETERS, .specifiers.start = after_name + 1};
    if (id_at(program, after_name) != ':' || id_at(program, after_name + 1) == ID_ENUM)
        return SHOAL_I32;
    descend(program->context, &program->tokens[after_name]);
    (void)read_specifiers(program, NULL, &base);
    ascend(program->context);
    return base.type;
}

/* With no item, it notes nothing. */
static size_t read_tagged_type(lang_program *program, lang_item *item, size_t keyword,
                               lang_declaration *declaration)
{
    bool is_enum = id_at(program, keyword) == ID_ENUM;
    size_t at = skip_attributes(program, keyword + 1);
    at += is_enum && (id_at(program, at) == ID_CLASS || id_at(program, at) == ID_STRUCT);
    size_t name = is_identifier(word_at(program, at)) ? at : 0;
    if (name) {
        size_t closing = shoal_lang_closing_angle(program, name + 1);
        at = (closing ? closing : name) + 1;
        declaration->named = (lang_range){name, at};
    }
    declaration->body = find_body(program, at);
    if (is_enum)
        declaration->type = declaration->body ? type_of_enum(program, at) : SHOAL_I32;
    if (name && item) {
        lang_symbol *tag = shoal_lang_new_symbol(program, item, ROLE_TAG, name);
        tag->initialiser = (lang_range){keyword, keyword + 1};
        tag->body = declaration->body;
        tag->number = declaration->type;
        program->notes[name].symbol = tag;
    }
    if (!declaration->body)
        return at;
    program->notes[declaration->body].body_of = is_enum ? ID_ENUM : ID_STRUCT;
    return skip(program, declaration->body);
}

/* What ends before `at` is not known to be a type, but `name x` and `name *x =` make no sense
 * otherwise. */
static bool looks_like_a_type(const lang_program *program, size_t at, lang_place place)
{
    while (id_at(program, at) == '*' || id_at(program, at) == '&' ||
           (word_at(program, at)->traits & IS_QUALIFIER))
        at = skip(program, at);
    if (place == IN_CAST)
        return id_at(program, at - 1) == '*' && id_at(program, at) == ')';
    return place == IN_PARAMETERS || is_identifier(word_at(program, at));
}

static lang_symbol *symbol_at(const lang_program *program, size_t at)
{
    return program->notes[at].symbol ? program->notes[at].symbol : word_at(program, at)->symbol;
}

/* Past `a<b>::c`. */
static size_t end_of_name(const lang_program *program, size_t at)
{
    for (;; at += 2) {
        size_t closing = shoal_lang_closing_angle(program, at + 1);
        at = closing ? closing : at;
        if (id_at(program, at + 1) != ID_SCOPE || !is_identifier(word_at(program, at + 2)))
            return at + 1;
    }
}

/* The end of the type's name at `at`, or 0 if it is none. */
static size_t read_type_name(const lang_program *program, size_t at, lang_declaration *declaration)
{
    at += id_at(program, at) == ID_TYPENAME && is_identifier(word_at(program, at + 1));
    const lang_word *word = word_at(program, at);
    lang_symbol *symbol = symbol_at(program, at);
    if ((symbol && symbol->role != ROLE_TYPE && symbol->role != ROLE_TAG) || word->id == ID_CXX ||
        word->id == ID_USING || word->id == ID_NAMESPACE || word->id == ID_TEMPLATE)
        return 0;
    size_t end = end_of_name(program, at);
    declaration->named = (lang_range){at, end};
    if (end > at + 1 || !symbol) {
        bool is_known = word_at(program, end - 1)->traits & IS_TYPE_NAME;
        declaration->type = is_known ? word_at(program, end - 1)->type : 0;
        return is_known || looks_like_a_type(program, end, declaration->place) ? end : 0;
    }
    if (symbol->role == ROLE_TAG) {
        declaration->type = symbol->number;
        return end;
    }
    declaration->alias = symbol;
    declaration->type = symbol->declaration->type;
    declaration->is_bool = symbol->declaration->is_bool;
    declaration->is_void = symbol->declaration->is_void;
    return end;
}

static bool starts_tagged_type(const lang_program *program, size_t at)
{
    int id = id_at(program, at);
    return id == ID_STRUCT || id == ID_ENUM ||
           (id == ID_CLASS && word_at(program, at + 1)->kind == KIND_NAME);
}

static shoal_type unsigned_form(shoal_type type)
{
    switch (type) {
    case SHOAL_I8: return SHOAL_U8;
    case SHOAL_I16: return SHOAL_U16;
    case SHOAL_I32: return SHOAL_U32;
    case SHOAL_I64: return SHOAL_U64;
    default: return type;
    }
}

static void read_type_keyword(const lang_word *word, lang_declaration *declaration)
{
    declaration->is_bool |= word->id == ID_BOOL;
    declaration->is_void |= word->id == ID_VOID;
    bool is_long_double = (declaration->type == SHOAL_I64 && word->type == SHOAL_F64) ||
                          (declaration->type == SHOAL_F64 && word->type == SHOAL_I64);
    if (is_long_double)
        declaration->type = 0;
    else if (!declaration->type || word->type != SHOAL_I32)
        declaration->type = word->type;
}

/* False if they name no type. */
static bool read_specifiers(lang_program *program, lang_item *item, lang_declaration *declaration)
{
    bool has_type = false;
    bool is_unsigned = false;
    size_t at = declaration->specifiers.start;
    for (;;) {
        at = skip_attributes(program, at);
        const lang_word *word = word_at(program, at);
        size_t next = skip(program, at);
        if (word->traits & IS_QUALIFIER) {
            declaration->traits |= word->traits;
        } else if (word->traits & IS_TYPE_KEYWORD) {
            read_type_keyword(word, declaration);
            is_unsigned |= word->id == ID_UNSIGNED;
        } else if (!has_type && starts_tagged_type(program, at)) {
            next = read_tagged_type(program, item, at, declaration);
        } else if (!has_type && word->id == ID_TYPEOF && id_at(program, next) == '(') {
            next = skip(program, next);
        } else {
            next = has_type || !is_identifier(word) ? 0 : read_type_name(program, at, declaration);
            if (!next)
                break;
        }
        has_type |= !(word->traits & IS_QUALIFIER);
        at = next;
    }
    if (is_unsigned)
        declaration->type = unsigned_form(declaration->type);
    declaration->specifiers.end = at;
    return has_type;
}

bool shoal_lang_read_type(lang_program *program, size_t at, lang_declaration *declaration)
{
    *declaration = (lang_declaration){IN_PARAMETERS, .specifiers.start = at};
    return read_specifiers(program, NULL, declaration);
}

static size_t read_stars(const lang_program *program, size_t at, lang_symbol *symbol)
{
    for (;; at = skip(program, at)) {
        at = skip_attributes(program, at);
        const lang_word *word = word_at(program, at);
        bool is_reference = word->id == '&' || word->id == ID_AND;
        if (word->id != '*' && !is_reference && !(word->traits & IS_QUALIFIER))
            return at;
        symbol->stars += word->id == '*';
        symbol->is_reference |= is_reference;
        symbol->traits |= word->traits & (IS_RESTRICT | IS_GM | IS_UBUF);
    }
}

static size_t read_dimensions(const lang_program *program, size_t at, lang_symbol *symbol)
{
    for (; id_at(program, at) == '['; at = skip(program, at))
        symbol->dimensions++;
    return skip_attributes(program, at);
}

/* In a block, `T name(1, x)` is a variable and its constructor's arguments. */
static bool constructs(const lang_program *program, const lang_symbol *symbol, size_t opening)
{
    lang_place place = symbol->declaration->place;
    const lang_symbol *first = symbol_at(program, opening + 1);
    const lang_word *word = word_at(program, opening + 1);
    bool is_type = first ? first->role == ROLE_TYPE || first->role == ROLE_TAG
                         : word->traits || word->id == ')';
    return (place == IN_BLOCK || place == IN_FOR) && !is_type;
}

/* Reads `*name[2]`, `(*name)[2]` or `name(...)`; the name may be missing. */
static size_t read_declarator(const lang_program *program, size_t at, lang_symbol *symbol)
{
    at = read_stars(program, at, symbol);
    size_t group = id_at(program, at) == '(' && id_at(program, at + 1) == '*' ? at : 0;
    if (group)
        at = read_stars(program, at + 1, symbol);
    if (is_identifier(word_at(program, at)) && symbol->declaration->place != IN_CAST)
        symbol->name = at++;
    bool is_array = id_at(program, at) == '[' || (symbol->dimensions && !symbol->stars);
    symbol->decays = is_array && symbol->declaration->place == IN_PARAMETERS;
    at = read_dimensions(program, at, symbol);
    if (group && at == program->notes[group].partner)
        at = read_dimensions(program, at + 1, symbol);
    if (id_at(program, at) == '(') {
        symbol->is_function_pointer = group;
        if (!group && symbol->role != ROLE_TYPE && !constructs(program, symbol, at))
            symbol->role = ROLE_FUNCTION;
        at = skip(program, at);
        at = skip_attributes(program, at + has_name(program, at, "noexcept"));
    }
    symbol->stars += symbol->decays;
    symbol->dimensions -= symbol->decays;
    return at;
}

/* The comma of `f<a, b>(x)` parts no declarators. */
static size_t end_of_initialiser(const lang_program *program, size_t at)
{
    size_t end = shoal_lang_end_of_value(program, at);
    for (; at < end && id_at(program, end) == ','; at = skip(program, at)) {
        size_t closing = shoal_lang_closing_angle(program, at);
        int after = id_at(program, closing + 1);
        if (closing > end && (after == '(' || after == '{' || after == ID_SCOPE))
            end = shoal_lang_end_of_value(program, closing);
    }
    return end;
}

static lang_symbol *read_symbol(lang_program *program, lang_item *item, size_t at,
                                lang_declaration *declaration)
{
    lang_role role = declaration->traits & IS_TYPEDEF ? ROLE_TYPE : ROLE_VARIABLE;
    lang_symbol *symbol = shoal_lang_new_symbol(program, item, role, 0);
    const lang_symbol *alias = declaration->alias;
    symbol->declaration = declaration;
    symbol->traits = declaration->traits;
    symbol->is_read_only = declaration->traits & (IS_CONST | IS_CONSTEXPR);
    if (alias) {
        symbol->traits |= alias->traits & (IS_VOLATILE | IS_RESTRICT | IS_GM | IS_UBUF);
        symbol->is_function_pointer = alias->is_function_pointer;
        symbol->stars = alias->stars;
        symbol->dimensions = alias->dimensions;
        symbol->is_read_only = alias->is_read_only || (symbol->is_read_only && !alias->stars);
    }
    symbol->declarator = (lang_range){at, read_declarator(program, at, symbol)};
    if ((symbol->traits & (IS_SHARED | IS_UBUF)) && (symbol->traits & IS_EXTERN) &&
        (!symbol->name || id_at(program, symbol->name + 1) != '['))
        REFUSE_AT(program, at, "memory sized at launch is written `extern __shared__ T name[];`");

    at = symbol->declarator.end;
    if (id_at(program, at) == '=')
        symbol->initialiser = (lang_range){at + 1, end_of_initialiser(program, at + 1)};
    else if (id_at(program, at) == '{' && symbol->role == ROLE_VARIABLE && symbol->name)
        symbol->initialiser = (lang_range){at, skip(program, at)};
    bool takes_storage = symbol->role == ROLE_VARIABLE && declaration->place <= IN_FOR;
    if (takes_storage && ((symbol->traits & IS_SHARED) ||
                          ((symbol->traits & IS_UBUF) && !symbol->stars && !symbol->is_reference)))
        symbol->storage = (symbol->traits & IS_EXTERN) ? STORED_DYNAMICALLY : STORED_IN_BLOCK;
    return symbol;
}

/* Sets the declaration's end, or returns false. */
static bool read_symbols(lang_program *program, lang_item *item, lang_declaration *declaration)
{
    bool is_single = declaration->place == IN_PARAMETERS || declaration->place == IN_CAST;
    size_t at = declaration->specifiers.end;
    for (lang_symbol **link = &declaration->symbols; is_single || id_at(program, at) != ';'; at++) {
        lang_symbol *symbol = *link = read_symbol(program, item, at, declaration);
        link = &symbol->next;
        at = symbol->initialiser.start ? symbol->initialiser.end : symbol->declarator.end;
        if (declaration->place == IN_STRUCT && id_at(program, at) == ':')
            at = shoal_lang_end_of_value(program, at);
        else if (!is_single && !symbol->name)
            return false;
        if (is_single || id_at(program, at) != ',')
            break;
    }
    declaration->end = at;
    if (is_single)
        return id_at(program, at) == ')' ||
               (id_at(program, at) == ',' && declaration->place == IN_PARAMETERS);
    bool has_body = id_at(program, at) == '{' && declaration->symbols->role == ROLE_FUNCTION;
    bool is_range = id_at(program, at) == ':' && declaration->place == IN_FOR;
    return id_at(program, at) == ';' || has_body || is_range;
}

/* `using name = type;`, as a typedef whose name is apart from its declarator. */
static lang_declaration *read_alias(lang_program *program, lang_item *item, size_t at,
                                    lang_place place)
{
    lang_declaration *declaration = NEW(program->context, lang_declaration);
    *declaration = (lang_declaration){IN_PARAMETERS, .specifiers.start = at + 3};
    (void)read_specifiers(program, item, declaration);
    declaration->place = place;
    declaration->traits |= IS_TYPEDEF;
    declaration->symbols = read_symbol(program, item, declaration->specifiers.end, declaration);
    declaration->symbols->name = at + 1;
    program->notes[at + 1].symbol = declaration->symbols;
    return declaration;
}

lang_declaration *shoal_lang_read_declaration(lang_program *program, lang_item *item, size_t at,
                                              lang_place place)
{
    if (id_at(program, at) == ID_USING && is_identifier(word_at(program, at + 1)) &&
        id_at(program, at + 2) == '=')
        return read_alias(program, item, at, place);
    lang_declaration head = {place, .specifiers.start = at};
    if (word_at(program, at)->kind != KIND_NAME || !read_specifiers(program, item, &head))
        return NULL;
    lang_declaration *declaration = NEW(program->context, lang_declaration);
    *declaration = head;
    if (!read_symbols(program, item, declaration))
        return NULL;
    for (lang_symbol *symbol = declaration->symbols; symbol; symbol = symbol->next)
        if (symbol->name)
            program->notes[symbol->name].symbol = symbol;
    return program->notes[at].declaration = declaration;
}

bool shoal_lang_is_null(const lang_program *program, lang_range value)
{
    while (value.start < value.end &&
           (id_at(program, value.start) == '(' || id_at(program, value.start) == '{')) {
        size_t after = skip(program, value.start);
        const lang_word *inside = word_at(program, value.start + 1);
        if (after == value.end)
            value = (lang_range){value.start + 1, value.end - 1};
        else if (inside->traits || id_at(program, after - 2) == '*')
            value.start = after;
        else
            return false;
    }
    const lang_word *word = word_at(program, value.start);
    return value.end == value.start + 1 && (word->id == ID_NULL || strcmp(word->text, "0") == 0);
}
