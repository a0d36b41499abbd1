/* Brackets, and the things at file scope. */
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

static int closer_of(int id)
{
    return id == '(' ? ')' : id == '[' ? ']' : id == '{' ? '}' : ID_NONE;
}

static bool is_closer(int id)
{
    return id == ')' || id == ']' || id == '}';
}

/* An open bracket's partner is, until it closes, the bracket around it. */
static void pair_brackets(lang_program *program)
{
    size_t open = 0;
    for (size_t at = 1; at < program->count; at++) {
        int id = id_at(program, at);
        if (closer_of(id)) {
            program->notes[at].partner = open;
            open = at;
        } else if (is_closer(id) && !open) {
            REFUSE_AT(program, at, "this '%c' closes nothing", id);
        } else if (is_closer(id)) {
            if (id != closer_of(id_at(program, open)))
                REFUSE_AT(program, open, "this '%c' is not closed before the '%c' on line %u",
                          id_at(program, open), id, program->tokens[at].line);
            size_t outer = program->notes[open].partner;
            program->notes[open].partner = at;
            program->notes[at].partner = open;
            open = outer;
        }
    }
    if (open)
        REFUSE_AT(program, open, "this '%c' is never closed", id_at(program, open));
}

size_t shoal_lang_end_of_value(const lang_program *program, size_t at)
{
    while (at < program->count && id_at(program, at) != ',' && id_at(program, at) != ';' &&
           !is_closer(id_at(program, at)))
        at = skip(program, at);
    return at;
}

static lang_range entry_from(const lang_program *program, size_t start)
{
    if (is_closer(id_at(program, start)))
        return (lang_range){0};
    return (lang_range){start, shoal_lang_end_of_value(program, start)};
}

lang_range shoal_lang_first_entry(const lang_program *program, size_t opening)
{
    bool is_void = id_at(program, opening + 1) == ID_VOID && id_at(program, opening + 2) == ')';
    return is_void ? (lang_range){0} : entry_from(program, opening + 1);
}

lang_range shoal_lang_next_entry(const lang_program *program, lang_range entry)
{
    return id_at(program, entry.end) == ',' ? entry_from(program, entry.end + 1) : (lang_range){0};
}

static size_t skip_template(const lang_program *program, size_t at)
{
    if (id_at(program, at) != ID_TEMPLATE || id_at(program, at + 1) != '<')
        return at;
    size_t end = at + 2;
    for (long depth = 1; depth > 0; end = skip(program, end)) {
        int id = id_at(program, end);
        if (end >= program->count || is_closer(id) || id == ';')
            return at;
        depth += (id == '<') - (id == '>') - 2 * (id == ID_SHIFT_RIGHT);
    }
    return end;
}

/* Finds `name (` or `operator` before any initialiser or body, and says where the search ended. */
static size_t find_parameters(const lang_program *program, lang_item *item)
{
    size_t at = item->head;
    for (; at < program->count; at = skip(program, at)) {
        const lang_word *word = word_at(program, at);
        if (word->id == ';' || word->id == '=' || word->id == '{' || word->id == '}' ||
            (word->traits & IS_TYPEDEF))
            break;
        item->traits |= word->traits;
        bool is_name = is_identifier(word) && !word->traits && id_at(program, at + 1) == '(' &&
                       id_at(program, at + 2) != '*';
        if (is_name || word->id == ID_OPERATOR) {
            item->name = word->id == ID_OPERATOR ? 0 : at;
            return item->parameters = at + 1;
        }
    }
    item->traits = 0;
    return at;
}

static void read_item(lang_program *program, lang_item *item)
{
    size_t at = item->range.start;
    item->head = skip_template(program, at);
    if (word_at(program, at)->kind == KIND_PRAGMA || id_at(program, at) == '}') {
        item->kind = id_at(program, at) == '}' ? ITEM_NAMESPACE : ITEM_OTHER;
        item->range.end = at + 1;
        return;
    }
    bool is_namespace = id_at(program, at) == ID_NAMESPACE;
    for (at = find_parameters(program, item); id_at(program, at) != ';'; at = skip(program, at)) {
        if (at >= program->count || id_at(program, at) == '}' ||
            (word_at(program, at)->traits & IS_KERNEL))
            REFUSE_AT(program, at - 1, "expected ';' after this declaration");
        if (id_at(program, at) == '{' && (item->parameters || is_namespace))
            break;
    }
    item->range.end = at + 1;
    if (id_at(program, at) == ';') {
        item->kind = item->parameters ? ITEM_PROTOTYPE : ITEM_OTHER;
    } else if (!item->parameters) {
        item->kind = ITEM_NAMESPACE;
    } else {
        item->kind = ITEM_FUNCTION;
        item->body = at;
        item->range.end = skip(program, at);
    }
    if (item->kind == ITEM_FUNCTION && item->name) {
        item->overload = word_at(program, item->name)->function;
        word_at(program, item->name)->function = item;
    }
}

lang_program *shoal_lang_outline(lang_context *context, lang_tokens tokens)
{
    tokens = clean(context, tokens);
    lang_program *program = NEW(context, lang_program);
    *program = (lang_program){context, tokens.at, .count = tokens.count};
    program->notes = NEW_ARRAY(context, lang_note, tokens.count + END_TOKENS);
    pair_brackets(program);

    size_t open_namespaces = 0;
    for (size_t at = 1; at < program->count; at = program->last_item->range.end) {
        context->place = &program->tokens[at];
        lang_item *item = NEW(context, lang_item);
        *item = (lang_item){.previous = program->last_item, .range.start = at};
        item->is_in_namespace = open_namespaces > 0;
        read_item(program, item);
        if (item->kind == ITEM_NAMESPACE)
            open_namespaces = id_at(program, at) == '}' ? open_namespaces - 1 : open_namespaces + 1;
        *(program->last_item ? &program->last_item->next : &program->first_item) = item;
        program->last_item = item;
    }
    return program;
}
