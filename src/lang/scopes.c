/* One walk over the tokens, with a stack of scopes, that ties each name to its declaration. */
#include "lang/syntax.h"

typedef struct scope {
    struct scope *outer;
    size_t last; /* its last token */
    lang_place place;
    lang_symbol *bound_before;
} scope;

typedef struct resolver {
    lang_program *program;
    lang_item *item;
    scope *scope;
    lang_symbol *latest; /* of all that are bound */
} resolver;

static void open_scope(resolver *walk, size_t last, lang_place place)
{
    scope *inner = NEW(walk->program->context, scope);
    *inner = (scope){walk->scope, last, place, walk->latest};
    walk->scope = inner;
}

static void close_scopes(resolver *walk, size_t at)
{
    for (; at > walk->scope->last; walk->scope = walk->scope->outer)
        for (; walk->latest != walk->scope->bound_before; walk->latest = walk->latest->bound_before)
            word_at(walk->program, walk->latest->name)->symbol = walk->latest->shadowed;
}

/* The last token of the statement at `at`. */
static size_t end_of_statement(const lang_program *program, size_t at, size_t limit)
{
    for (size_t open_ifs = 0; at < limit; at = skip(program, at)) {
        int id = id_at(program, at);
        open_ifs += id == ID_IF;
        int before = id_at(program, at - 1);
        if (id != ';' && (id != '{' || (before != ')' && before != ID_ELSE)))
            continue;
        size_t after = skip(program, at);
        if (!open_ifs-- || id_at(program, after) != ID_ELSE)
            return after - 1;
    }
    return limit;
}

/* Made only of literals, types and other constants, so it means the same anywhere. */
static bool is_constant(const lang_program *program, lang_range value)
{
    for (size_t at = value.start; at < value.end; at++) {
        spend(program->context, 1);
        const lang_word *word = word_at(program, at);
        const lang_symbol *symbol = word->symbol;
        bool is_outer = symbol && symbol->item->kind == ITEM_OTHER;
        if (word->id == '{' || word->kind == KIND_PRAGMA)
            return false;
        if (word->kind == KIND_NAME && !word->traits &&
            !(symbol && symbol->role == ROLE_CONSTANT) &&
            !(is_outer && symbol->role != ROLE_VARIABLE && symbol->role != ROLE_FUNCTION))
            return false;
    }
    return value.start < value.end;
}

static void note_origin(const lang_program *program, lang_symbol *symbol, lang_range value)
{
    if (symbol->stars && !symbol->origin.start && !shoal_lang_is_null(program, value))
        symbol->origin = value;
}

static void bind(resolver *walk, lang_symbol *symbol)
{
    lang_program *program = walk->program;
    lang_word *word = word_at(program, symbol->name);
    const lang_declaration *declaration = symbol->declaration;
    if (declaration && declaration->place == IN_STRUCT) {
        if (symbol->stars || symbol->dimensions)
            word->member = symbol;
        return;
    }
    /* A prototype with no definition, as of printf, is of a function that the target has. */
    if (symbol->role == ROLE_FUNCTION && !word->function)
        return;
    word->is_outer |=
        symbol->role == ROLE_TYPE || symbol->role == ROLE_TAG || walk->scope->place == IN_FILE;
    if (symbol->role == ROLE_TAG && word->symbol)
        return;
    symbol->shadowed = word->symbol;
    symbol->bound_before = walk->latest;
    word->symbol = walk->latest = symbol;

    if (symbol->role != ROLE_VARIABLE || !declaration || declaration->place > IN_FOR)
        return;
    note_origin(program, symbol, symbol->initialiser);
    if (symbol->is_read_only && declaration->type && !symbol->stars && !symbol->dimensions &&
        !symbol->is_reference && !(symbol->traits & (IS_CONSTANT | IS_SHARED | IS_VOLATILE)) &&
        is_constant(program, symbol->initialiser))
        symbol->role = ROLE_CONSTANT;
}

static void resolve_name(resolver *walk, size_t at)
{
    lang_program *program = walk->program;
    if (declared_at(program, at)) {
        bind(walk, program->notes[at].symbol);
        return;
    }
    lang_symbol *symbol = word_at(program, at)->symbol;
    if (!symbol || is_member_at(program, at) || id_at(program, at - 1) == ID_SCOPE)
        return;
    program->notes[at].symbol = symbol;
    if (!symbol->stars || symbol->origin.start || symbol->role != ROLE_VARIABLE)
        return;

    /* `p = ...`, or `p[i] = ...` for an array of pointers; not `*p = ...`. */
    size_t after = at + 1;
    bool is_array = id_at(program, symbol->name + 1) == '[' && !symbol->decays;
    for (unsigned i = 0; is_array && i < symbol->dimensions && id_at(program, after) == '['; i++)
        after = skip(program, after);
    if (id_at(program, after) == '=' && id_at(program, at - 1) != '*')
        note_origin(program, symbol,
                    (lang_range){after + 1, shoal_lang_end_of_value(program, after + 1)});
}

static void declare_enumerators(resolver *walk, size_t brace)
{
    lang_program *program = walk->program;
    FOR_EACH_ENTRY (entry, program, brace) {
        if (!is_identifier(word_at(program, entry.start)))
            continue;
        lang_symbol *symbol =
            shoal_lang_new_symbol(program, walk->item, ROLE_ENUMERATOR, entry.start);
        if (id_at(program, entry.start + 1) == '=')
            symbol->initialiser = (lang_range){entry.start + 2, entry.end};
        program->notes[entry.start].symbol = symbol;
    }
}

static void enter_parentheses(resolver *walk, size_t at)
{
    lang_program *program = walk->program;
    lang_item *item = walk->item;
    int before = id_at(program, at - 1);
    if (at == item->parameters) {
        open_scope(walk, item->range.end - 1, IN_PARAMETERS);
        FOR_EACH_ENTRY (entry, program, at)
            (void)shoal_lang_read_declaration(program, item, entry.start, IN_PARAMETERS);
    } else if (before == ID_FOR || before == ID_SHOAL_FOR) {
        size_t limit = walk->scope->place == IN_FILE ? item->range.end - 1 : walk->scope->last;
        open_scope(walk, end_of_statement(program, skip(program, at), limit), IN_BLOCK);
        if (before == ID_FOR)
            (void)shoal_lang_read_declaration(program, item, at + 1, IN_FOR);
        else if (is_identifier(word_at(program, at + 1)))
            program->notes[at + 1].symbol =
                shoal_lang_new_symbol(program, item, ROLE_VARIABLE, at + 1);
    } else if (!is_identifier(word_at(program, at - 1))) {
        (void)shoal_lang_read_declaration(program, item, at + 1, IN_CAST);
    }
}

static void try_statement(resolver *walk, size_t at)
{
    lang_program *program = walk->program;
    lang_item *item = walk->item;
    int before = id_at(program, at - 1);
    lang_place place = walk->scope->place;
    bool starts_statement = before == ';' || before == '{' || before == '}' ||
                            word_at(program, at - 1)->kind == KIND_PRAGMA ||
                            (before == ':' && word_at(program, at)->traits);
    if (at == item->head) {
        lang_declaration *declaration = shoal_lang_read_declaration(program, item, at, IN_FILE);
        if (declaration && declaration->symbols && declaration->symbols->name == item->name)
            item->result = declaration->symbols;
    } else if (starts_statement && (place == IN_BLOCK || place == IN_STRUCT) &&
               !program->notes[at].symbol) {
        lang_declaration *declaration = shoal_lang_read_declaration(program, item, at, place);
        if (declaration)
            declaration->is_nested = walk->scope->outer->place != IN_PARAMETERS;
    }
}

void shoal_lang_resolve(lang_program *program)
{
    resolver walk = {.program = program};
    open_scope(&walk, SIZE_MAX, IN_FILE);
    for (walk.item = program->first_item; walk.item; walk.item = walk.item->next) {
        for (size_t at = walk.item->range.start; at < walk.item->range.end; at++) {
            program->context->place = &program->tokens[at];
            close_scopes(&walk, at);
            const lang_note *note = &program->notes[at];
            int id = id_at(program, at);
            if (word_at(program, at)->kind == KIND_NAME) {
                try_statement(&walk, at);
                resolve_name(&walk, at);
            } else if (id == '(') {
                enter_parentheses(&walk, at);
            } else if (id == '{' && note->body_of == ID_ENUM) {
                declare_enumerators(&walk, at);
            } else if (id == '{' && walk.item->kind != ITEM_NAMESPACE) {
                open_scope(&walk, note->partner, note->body_of ? IN_STRUCT : IN_BLOCK);
            }
        }
    }
}
