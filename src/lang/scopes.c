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

/* A method may use a member that is declared after it, and that hides a variable of the file. */
static void claim_earlier_uses(const resolver *walk, lang_symbol *member)
{
    const lang_program *program = walk->program;
    const lang_symbol *outer = word_at(program, member->name)->symbol;
    if (!outer || outer->role != ROLE_VARIABLE)
        return;
    for (size_t at = program->notes[walk->scope->last].partner; at < member->name; at++) {
        spend(program->context, 1);
        if (program->notes[at].symbol == outer)
            program->notes[at].symbol = member;
    }
}

/* False for a mere mention, or for a template's specialisation, which hide nothing. */
static bool note_tag(resolver *walk, lang_symbol *tag)
{
    lang_program *program = walk->program;
    lang_word *word = word_at(program, tag->name);
    if (tag->body) {
        tag->next = word->tags;
        word->tags = tag;
    }
    return !word->symbol ||
           (tag->body && id_at(program, tag->name + 1) != '<' &&
            (word->symbol->role == ROLE_TAG || (program->tokens[word->symbol->name].is_built_in &&
                                                !program->tokens[tag->name].is_built_in)));
}

static void bind(resolver *walk, lang_symbol *symbol)
{
    lang_program *program = walk->program;
    lang_word *word = word_at(program, symbol->name);
    const lang_declaration *declaration = symbol->declaration;
    if (declaration && declaration->place == IN_STRUCT) {
        if (symbol->stars || symbol->dimensions)
            word->member = symbol;
        if (!is_for_cxx(program->context) || symbol->role == ROLE_FUNCTION)
            return;
        claim_earlier_uses(walk, symbol);
    }
    symbol->is_at_file_scope = walk->scope->place == IN_FILE;
    bool is_mention =
        symbol->role == ROLE_TAG && !symbol->body && id_at(program, symbol->name + 1) != ';';
    if (symbol->is_at_file_scope && !walk->item->parameters && !is_mention)
        shoal_lang_add_name(program, walk->item, symbol->name);
    /* A prototype with no definition, as of printf, is of a function that the target has. */
    if (symbol->role == ROLE_FUNCTION && !word->function)
        return;
    word->is_outer |=
        symbol->role == ROLE_TYPE || symbol->role == ROLE_TAG || walk->scope->place == IN_FILE;
    if (symbol->role == ROLE_TAG && !note_tag(walk, symbol))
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

static bool is_inside(const lang_item *space, const lang_item *outer)
{
    while (space && name_of_space(space) != name_of_space(outer))
        space = space->space;
    return space || !name_of_space(outer);
}

/* Namespaces are no scopes here, so of the file's symbols of one name it prefers the fitting one.
 */
static lang_symbol *look_up(const resolver *walk, size_t at)
{
    const lang_program *program = walk->program;
    bool has_scope = id_at(program, at - 1) == ID_SCOPE;
    const lang_word *owner = has_scope ? word_at(program, at - 2) : NULL;
    if (has_scope && !owner->is_namespace && (is_identifier(owner) || owner->id == '>'))
        return NULL;
    lang_symbol *latest = word_at(program, at)->symbol;
    for (lang_symbol *symbol = latest; symbol; symbol = symbol->shadowed) {
        spend(program->context, 1);
        const lang_word *home = name_of_space(symbol->item->space);
        if (has_scope
                ? symbol->is_at_file_scope && home == (owner->is_namespace ? owner : NULL)
                : !symbol->is_at_file_scope || is_inside(walk->item->space, symbol->item->space))
            return symbol;
    }
    return !has_scope || (latest && latest->is_at_file_scope && latest->item->space) ? latest
                                                                                     : NULL;
}

static void resolve_name(resolver *walk, size_t at)
{
    lang_program *program = walk->program;
    if (declared_at(program, at)) {
        bind(walk, program->notes[at].symbol);
        return;
    }
    lang_symbol *symbol = is_member_at(program, at) ? NULL : look_up(walk, at);
    if (!symbol)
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
    const lang_symbol *before = NULL;
    FOR_EACH_ENTRY (entry, program, brace) {
        if (!is_identifier(word_at(program, entry.start)))
            continue;
        lang_symbol *symbol =
            shoal_lang_new_symbol(program, walk->item, ROLE_ENUMERATOR, entry.start);
        if (id_at(program, entry.start + 1) == '=') {
            symbol->initialiser = (lang_range){entry.start + 2, entry.end};
        } else if (before) {
            symbol->initialiser = before->initialiser;
            symbol->steps = before->steps + 1;
        }
        before = program->notes[entry.start].symbol = symbol;
    }
}

/* The last token of the function or lambda whose parameters start at `at`, or 0. */
static size_t end_of_function(const resolver *walk, size_t at)
{
    const lang_program *program = walk->program;
    const lang_item *function =
        at == walk->item->parameters ? walk->item : program->notes[at].member;
    if (function && function->parameters == at)
        return function->range.end - 1;
    size_t after = skip(program, at);
    bool is_lambda = id_at(program, at - 1) == ']' && id_at(program, after) == '{';
    return is_lambda ? program->notes[after].partner : 0;
}

/* The comma of `pair<a, b> p` parts no parameters. */
static void declare_parameters(resolver *walk, size_t opening)
{
    size_t end = 0;
    FOR_EACH_ENTRY (entry, walk->program, opening) {
        const lang_declaration *declaration =
            entry.start < end ? NULL
                              : shoal_lang_read_declaration(walk->program, walk->item, entry.start,
                                                            IN_PARAMETERS);
        end = declaration ? declaration->end : end;
    }
}

static void enter_parentheses(resolver *walk, size_t at)
{
    lang_program *program = walk->program;
    lang_item *item = walk->item;
    int before = id_at(program, at - 1);
    size_t last = end_of_function(walk, at);
    if (last) {
        open_scope(walk, last, IN_PARAMETERS);
        declare_parameters(walk, at);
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
    const lang_item *member = program->notes[at].member;
    if (member)
        starts_statement = member->head == at && !member->parameters;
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

/* In `class T = float`, `int N` or `class... Rest`. */
static lang_symbol *declare_template_parameter(resolver *walk, lang_range entry)
{
    lang_program *program = walk->program;
    size_t end = entry.start;
    while (end < entry.end && id_at(program, end) != '=')
        end = skip(program, end);
    int first = id_at(program, entry.start);
    bool is_type = first == ID_CLASS || first == ID_TYPENAME || first == ID_TEMPLATE;
    bool is_named = end > entry.start + 1 && is_identifier(word_at(program, end - 1));
    lang_symbol *symbol = shoal_lang_new_symbol(
        program, walk->item, is_type ? ROLE_TYPE : ROLE_ARGUMENT, is_named ? end - 1 : 0);
    symbol->declaration = NEW(program->context, lang_declaration);
    symbol->declaration->place = IN_PARAMETERS;
    symbol->declarator = (lang_range){entry.start, end};
    if (end < entry.end)
        symbol->initialiser = (lang_range){end + 1, entry.end};
    if (is_named) {
        symbol->shadowed = word_at(program, symbol->name)->symbol;
        word_at(program, symbol->name)->symbol = symbol;
    }
    return symbol;
}

/* They are bound apart from the scopes, since the template's own name outlasts them. */
static void declare_template_parameters(resolver *walk)
{
    lang_item *item = walk->item;
    size_t closing = shoal_lang_closing_angle(walk->program, item->range.start + 1);
    lang_symbol **link = &item->template_parameters;
    FOR_EACH_TEMPLATE_ENTRY (entry, walk->program, item->range.start + 1, closing) {
        *link = declare_template_parameter(walk, entry);
        link = &(*link)->next;
    }
}

static void forget_template_parameters(const resolver *walk)
{
    for (const lang_symbol *symbol = walk->item->template_parameters; symbol; symbol = symbol->next)
        if (symbol->name)
            word_at(walk->program, symbol->name)->symbol = symbol->shadowed;
}

static void enter_braces(resolver *walk, size_t at)
{
    const lang_note *note = &walk->program->notes[at];
    if (note->body_of == ID_STRUCT)
        shoal_lang_outline_members(walk->program, at);
    if (note->body_of == ID_ENUM)
        declare_enumerators(walk, at);
    else if (walk->item->kind != ITEM_NAMESPACE)
        open_scope(walk, note->partner, note->body_of ? IN_STRUCT : IN_BLOCK);
}

void shoal_lang_resolve(lang_program *program)
{
    resolver walk = {.program = program};
    open_scope(&walk, SIZE_MAX, IN_FILE);
    for (walk.item = program->first_item; walk.item; walk.item = walk.item->next) {
        if (is_template(walk.item))
            declare_template_parameters(&walk);
        for (size_t at = walk.item->range.start; at < walk.item->range.end; at++) {
            program->context->place = &program->tokens[at];
            close_scopes(&walk, at);
            int id = id_at(program, at);
            if (word_at(program, at)->kind == KIND_NAME) {
                try_statement(&walk, at);
                resolve_name(&walk, at);
            } else if (id == '(') {
                enter_parentheses(&walk, at);
            } else if (id == '{') {
                enter_braces(&walk, at);
            }
        }
        close_scopes(&walk, walk.item->range.end);
        forget_template_parameters(&walk);
    }
}
