/* The things at file scope, and the members of structs. */
#include <string.h>

#include "lang/syntax.h"

enum { END_TOKENS = 4 };

static void refuse_stray(lang_context *context, const lang_token *token)
{
    const lang_word *word = token->word;
    unsigned char first = (unsigned char)word->text[0];
    if (word->kind == KIND_STRAY && strpbrk(word->text, "\"'"))
        REFUSE(context, token, "this quote is never closed");
    if (word->kind == KIND_STRAY && (first < ' ' || first > '~'))
        REFUSE(context, token, "stray control character; is this a text file?");
    if (word->kind == KIND_STRAY || word->id == '#' || word->id == ID_PASTE)
        REFUSE(context, token, "stray '%s'", word->text);
}

/* Without `extern "C"` and its braces, and between tokens of KIND_END. */
static lang_tokens clean(lang_context *context, lang_tokens tokens)
{
    lang_tokens kept = {0};
    lang_token end = {.word = context->nothing};
    shoal_lang_push(context, &kept, end);
    size_t depth = 0;
    size_t open_linkages = 0;
    for (size_t i = 0; i < tokens.count; i++) {
        const lang_token *token = &tokens.at[i];
        refuse_stray(context, token);
        if ((token->word->traits & IS_EXTERN) && i + 2 < tokens.count &&
            token[1].word->kind == KIND_STRING) {
            bool opens = depth == 0 && token[2].word->id == '{';
            open_linkages += opens;
            i += opens ? 2 : 1;
        } else if (token->word->id == '}' && depth == 0 && open_linkages) {
            open_linkages--;
        } else {
            depth = depth + (token->word->id == '{') - (token->word->id == '}');
            shoal_lang_push(context, &kept, *token);
        }
    }
    end.file = kept.at[kept.count - 1].file;
    end.line = kept.at[kept.count - 1].line;
    if (open_linkages && !depth)
        REFUSE(context, &end, "the brace of an extern \"C\" is never closed");
    for (size_t i = 0; i < END_TOKENS; i++)
        shoal_lang_push(context, &kept, end);
    kept.count -= END_TOKENS;
    return kept;
}

static size_t skip_template(const lang_program *program, size_t at)
{
    while (id_at(program, at) == ID_TEMPLATE) {
        size_t closing = shoal_lang_closing_angle(program, at + 1);
        if (!closing)
            break;
        at = closing + 1;
    }
    return at;
}

/* The `(` after the function's name at `at` and any template arguments, or 0. */
static size_t parameters_after(const lang_program *program, size_t at)
{
    const lang_word *word = word_at(program, at);
    if (word->id == ID_OPERATOR) {
        at += id_at(program, at + 1) == '(' ? 2 : 1;
        while (at < program->count && id_at(program, at) != '(' && id_at(program, at) != ';')
            at = skip(program, at);
        return id_at(program, at) == '(' ? at : 0;
    }
    if (!is_identifier(word) || word->traits)
        return 0;
    size_t closing = shoal_lang_closing_angle(program, at + 1);
    at = (closing ? closing : at) + 1;
    return id_at(program, at) == '(' && id_at(program, at + 1) != '*' ? at : 0;
}

/* Finds `name (` or `operator` before any initialiser or body, and says where the search ended. */
static size_t find_parameters(const lang_program *program, lang_item *item)
{
    size_t at = item->head;
    for (; at < program->count; at = skip(program, at)) {
        const lang_word *word = word_at(program, at);
        if (word->id == ';' || word->id == '=' || word->id == '{' || word->id == '}')
            break;
        item->traits |= word->traits & IS_QUALIFIER;
        if (word->traits & IS_TYPEDEF)
            break;
        item->parameters = parameters_after(program, at);
        if (item->parameters) {
            item->name = word->id == ID_OPERATOR ? 0 : at;
            return item->parameters;
        }
        size_t closing = shoal_lang_closing_angle(program, at + 1);
        at = closing ? closing : at;
    }
    return at;
}

/* `NAME(...)` on lines of its own, with no `;`: the call of a macro from a header that is missing.
 */
static bool is_lone_call(const lang_program *program, const lang_item *item)
{
    if (item->name != item->range.start)
        return false;
    size_t after = skip(program, item->parameters);
    return after >= program->count ||
           (word_at(program, after)->kind == KIND_NAME && program->tokens[after].starts_line);
}

/* The `;` or `{` that ends the item's head, or the first token that can't be in it. */
static size_t end_of_head(const lang_program *program, size_t at, bool has_body)
{
    bool initialises_members = false;
    for (; at < program->count; at = skip(program, at)) {
        int id = id_at(program, at);
        const lang_word *before = word_at(program, at - 1);
        initialises_members |= id == ':' && before->id == ')';
        bool is_value = initialises_members && (before->kind == KIND_NAME || before->id == '>');
        if (id == ';' || id == '}' || (id == '{' && has_body && !is_value) ||
            (word_at(program, at)->traits & IS_KERNEL))
            break;
    }
    return at;
}

/* False if it lacks its end. */
static bool read_item(lang_program *program, lang_item *item, bool is_member)
{
    size_t at = item->range.start;
    item->head = skip_template(program, at);
    item->range.end = at + 1;
    if (word_at(program, at)->kind == KIND_PRAGMA)
        return true;
    bool is_namespace = id_at(program, at + has_name(program, at, "inline")) == ID_NAMESPACE;
    at = find_parameters(program, item);
    if (!is_member && is_lone_call(program, item)) {
        item->range.end = skip(program, at);
        item->name = item->parameters = 0;
        return true;
    }
    at = end_of_head(program, at, item->parameters || is_namespace);
    item->range.end = at + 1;
    if (id_at(program, at) == ';') {
        item->kind = item->parameters ? ITEM_PROTOTYPE : ITEM_OTHER;
    } else if (id_at(program, at) != '{') {
        item->range.end = at;
        return false;
    } else if (!item->parameters) {
        item->kind = ITEM_NAMESPACE;
    } else {
        item->kind = ITEM_FUNCTION;
        item->body = at;
        item->range.end = skip(program, at);
    }
    return true;
}

static bool is_friend(const lang_program *program, const lang_item *member)
{
    for (size_t at = member->head; at < member->name; at = skip(program, at))
        if (has_name(program, at, "friend"))
            return true;
    return false;
}

void shoal_lang_outline_members(lang_program *program, size_t brace)
{
    lang_item *previous = NULL;
    for (size_t at = brace + 1; at < program->notes[brace].partner;) {
        lang_item *member = NEW(program->context, lang_item);
        member->range.start = at;
        if (id_at(program, at + 1) == ':' &&
            (id_at(program, at) == ID_ACCESS || has_name(program, at, "private")))
            *member = (lang_item){.range = {at, at + 2}, .head = at};
        else if (!read_item(program, member, true) || member->kind == ITEM_NAMESPACE)
            return;
        program->notes[at].member = program->notes[member->head].member = member;
        if (member->parameters)
            program->notes[member->parameters].member = member;
        if (member->name)
            word_at(program, member->name)->names_a_method = true;
        if (member->name && is_friend(program, member))
            word_at(program, member->name)->is_befriended = true;
        member->previous = previous;
        if (previous)
            previous->next = member;
        previous = member;
        at = member->range.end;
    }
}

void shoal_lang_add_name(lang_program *program, lang_item *item, size_t name)
{
    lang_name *added = NEW(program->context, lang_name);
    *added = (lang_name){item->names, word_at(program, name)};
    item->names = added;
}

/* Gives names to what is no declaration of C: namespaces, their aliases, and `using a::b;`. */
static void name_cxx_item(lang_program *program, lang_item *item)
{
    size_t first = item->head;
    size_t last = item->range.end - 2;
    if (item->kind == ITEM_NAMESPACE && id_at(program, last) != ID_NAMESPACE) {
        shoal_lang_add_name(program, item, last);
        for (size_t at = first + 1; at <= last; at++)
            word_at(program, at)->is_namespace |= is_identifier(word_at(program, at));
    } else if (id_at(program, first) == ID_NAMESPACE && id_at(program, first + 2) == '=') {
        shoal_lang_add_name(program, item, first + 1);
        word_at(program, first + 1)->is_namespace = word_at(program, last)->is_namespace;
    } else if (id_at(program, first) == ID_USING && id_at(program, first + 1) != ID_NAMESPACE &&
               id_at(program, first + 2) != '=') {
        shoal_lang_add_name(program, item, last);
    }
}

static void name_item(lang_program *program, lang_item *item)
{
    size_t first = item->head + !!(word_at(program, item->head)->traits & IS_EXTERN);
    if (id_at(program, first) == ID_TEMPLATE) {
        item->kind = ITEM_INSTANCE;
    } else if (item->name) {
        lang_word *name = word_at(program, item->name);
        shoal_lang_add_name(program, item, item->name);
        name->has_device_function |= (item->traits & (IS_DEVICE | IS_AICORE)) &&
                                     item->kind == ITEM_FUNCTION &&
                                     id_at(program, item->name - 1) != ID_SCOPE;
    } else if (!item->parameters) {
        name_cxx_item(program, item);
    }
}

lang_program *shoal_lang_outline(lang_context *context, lang_tokens tokens)
{
    tokens = clean(context, tokens);
    lang_program *program = NEW(context, lang_program);
    *program = (lang_program){context, tokens.at, .count = tokens.count};
    program->notes = NEW_ARRAY(context, lang_note, tokens.count + END_TOKENS);
    shoal_lang_pair_brackets(program);

    lang_item *space = NULL;
    for (size_t at = 1; at < program->count; at = program->last_item->range.end) {
        context->place = &program->tokens[at];
        lang_item *item = NEW(context, lang_item);
        *item = (lang_item){.previous = program->last_item, .range = {at, at + 1}, .head = at};
        item->space = space;
        if (id_at(program, at) == '}' && space) {
            item->kind = ITEM_NAMESPACE;
            space = space->space;
        } else if (read_item(program, item, false)) {
            name_item(program, item);
            space = item->kind == ITEM_NAMESPACE ? item : space;
        } else {
            REFUSE_AT(program, item->range.end - 1, "expected ';' after this declaration");
        }
        *(program->last_item ? &program->last_item->next : &program->first_item) = item;
        program->last_item = item;
    }
    for (lang_item *item = program->first_item; item; item = item->next)
        if (item->kind == ITEM_FUNCTION && item->name)
            word_at(program, item->name)->function = item;
    return program;
}
