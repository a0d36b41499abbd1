/* Structs, laid out as the compilers of all targets do, and descriptions for the caller. */
#include "base/arithmetic.h"
#include "lang/types.h"

enum { MOST_ALIGNMENT = 4096, MOST_BYTES_SHIFT = 44 };

void shoal_lang_spell_range(const lang_program *program, lang_range range, size_t omitted,
                            lang_text *text)
{
    enum { DULL = IS_RESTRICT | IS_GM | IS_STATIC | IS_EXTERN | IS_DEVICE | IS_CONSTANT };
    shoal_lang_append(program->context, text, "", 0);
    for (size_t at = range.start; at < range.end; at++) {
        const lang_word *word = word_at(program, at);
        if (word->id == '{')
            at = program->notes[at].partner;
        if (at == omitted || (word->traits & DULL) || word->id == '{')
            continue;
        char last = (char)(text->length ? text->bytes[text->length - 1] : ' ');
        bool is_word = word->kind != KIND_PUNCTUATOR || word->id == '*' || word->id == '&';
        if (last == ',' || (is_word && !strchr(" *&([<:-", last)) || word->id == '=')
            shoal_lang_append(program->context, text, " ", 1);
        shoal_lang_append(program->context, text, word->text, word->length);
    }
}

shoal_parameter_info *shoal_lang_describe(const lang_program *program, const lang_symbol *symbol,
                                          lang_type type)
{
    lang_text spelling = {0};
    shoal_lang_spell_range(program, symbol->declaration->specifiers, 0, &spelling);
    shoal_lang_spell_range(program, symbol->declarator, symbol->name, &spelling);
    shoal_parameter_info *info = NEW(program->context, shoal_parameter_info);
    *info = (shoal_parameter_info){
        .name = word_at(program, symbol->name)->text,
        .spelling = spelling.bytes,
        .type = type.number,
        .flags = (type.is_bool ? SHOAL_PARAMETER_BOOL : 0) |
                 (type.stars ? SHOAL_PARAMETER_POINTER : 0) |
                 (type.stars && type.is_const ? SHOAL_PARAMETER_CONST : 0) |
                 (type.body && type.size ? SHOAL_PARAMETER_STRUCT : 0),
        .size = type.size,
        .count = type.count,
        .member_count = type.member_count,
        .members = type.members,
    };
    return info;
}

/* The `(` of the bytes in `alignas(16)` or `__attribute__((aligned(16)))`, or 0. */
static size_t find_alignment(const lang_program *program, size_t attribute, bool *is_packed)
{
    if (!has_name(program, attribute, "__attribute__"))
        return attribute + 1;
    size_t found = 0;
    for (size_t at = attribute + 2; at < program->notes[attribute + 1].partner; at++) {
        spend(program->context, 1);
        *is_packed |= strstr(word_at(program, at)->text, "packed") != NULL;
        if (strstr(word_at(program, at)->text, "aligned") && id_at(program, at + 1) == '(')
            found = at + 1;
    }
    return found;
}

lang_type shoal_lang_align(lang_program *program, lang_type type, lang_range tokens,
                           const lang_binding *bindings)
{
    for (size_t at = tokens.start; at < tokens.end; at = skip(program, at)) {
        if (!(word_at(program, at)->traits & IS_ATTRIBUTE) || id_at(program, at + 1) != '(')
            continue;
        bool is_unknown = false;
        size_t opening = find_alignment(program, at, &is_unknown);
        uint64_t bytes = 1;
        lang_range inside = {opening + 1, program->notes[opening].partner};
        is_unknown |= opening && !shoal_lang_value_of(program, inside, bindings, &bytes);
        if (is_unknown || bytes > MOST_ALIGNMENT || (bytes & (bytes - 1)))
            type.count = 0;
        else
            type.alignment = max_size(type.alignment, bytes);
    }
    return type;
}

typedef struct builder {
    lang_program *program;
    lang_type whole;
    const shoal_parameter_info **members;
    size_t capacity;
    bool is_union;
} builder;

static void list_member(builder *made, const shoal_parameter_info *member, size_t offset)
{
    lang_context *context = made->program->context;
    size_t count = made->whole.member_count++;
    if (count == made->capacity) {
        made->capacity = 2 * count + 4;
        const shoal_parameter_info **more =
            NEW_ARRAY(context, const shoal_parameter_info *, made->capacity);
        for (size_t i = 0; i < count; i++)
            more[i] = made->members[i];
        made->whole.members = made->members = more;
    }
    shoal_parameter_info *placed = NEW(context, shoal_parameter_info);
    *placed = *member;
    placed->offset += offset;
    made->members[count] = placed;
}

/* With no symbol, it is a struct or union without a name, whose members count as the whole's. */
static bool add_member(builder *made, const lang_symbol *symbol, lang_type type)
{
    if (!bytes_of(type) || made->whole.size >> MOST_BYTES_SHIFT)
        return false;
    bool is_listed = !made->is_union || !made->whole.size;
    size_t offset = made->is_union ? 0 : round_up(made->whole.size, max_size(type.alignment, 1));
    made->whole.size = max_size(made->whole.size, offset + bytes_of(type));
    made->whole.alignment = max_size(made->whole.alignment, type.alignment);
    made->whole.has_pointers |= type.stars || type.has_pointers;
    if (is_listed && symbol)
        list_member(made, shoal_lang_describe(made->program, symbol, type), offset);
    for (size_t i = 0; is_listed && !symbol && i < type.member_count; i++)
        list_member(made, type.members[i], offset);
    return true;
}

static bool add_declaration(builder *made, const lang_declaration *declaration)
{
    lang_program *program = made->program;
    const lang_binding *bindings = made->whole.bindings;
    if (declaration->traits & (IS_STATIC | IS_TYPEDEF))
        return true;
    if (!declaration->symbols && !declaration->named.start && !declaration->type)
        return declaration->body &&
               add_member(made, NULL, shoal_lang_lay_out(program, declaration->body, bindings));
    for (const lang_symbol *symbol = declaration->symbols; symbol; symbol = symbol->next) {
        lang_type type = shoal_lang_type_of(program, symbol, bindings);
        if (type.stars)
            type.alignment = SHOAL_WORD_BYTES;
        type = shoal_lang_align(program, type, declaration->specifiers, bindings);
        type = shoal_lang_align(program, type, symbol->declarator, bindings);
        if (id_at(program, symbol->declarator.end) == ':' || !add_member(made, symbol, type))
            return false;
    }
    return true;
}

static bool add_item(builder *made, const lang_item *member)
{
    const lang_program *program = made->program;
    const lang_declaration *declaration = program->notes[member->head].declaration;
    int first = id_at(program, member->head);
    for (size_t at = member->head; at < member->parameters; at = skip(program, at))
        if (has_name(program, at, "virtual"))
            return false;
    if (declaration && !member->parameters)
        return add_declaration(made, declaration);
    return member->parameters || first == ';' || first == ID_USING || first == ID_ASSERT ||
           id_at(program, member->range.end - 1) == ':' ||
           has_name(program, member->head, "friend");
}

/* The keyword before the struct's `{`, or 0 if it has base classes. */
static size_t find_keyword(const lang_program *program, size_t brace)
{
    size_t at = brace - 1;
    for (; at && id_at(program, at) != ID_STRUCT && id_at(program, at) != ID_CLASS; at--) {
        spend(program->context, 1);
        if (id_at(program, at) == ':')
            return 0;
    }
    return at;
}

lang_type shoal_lang_lay_out(lang_program *program, size_t brace, const lang_binding *bindings)
{
    const lang_type opaque = {.count = 1, .body = brace, .bindings = bindings};
    size_t keyword = find_keyword(program, brace);
    /* Following pointers any further would not end, in a linked list. */
    if (!keyword || program->pointer_depth > 1)
        return opaque;
    builder made = {program, opaque, .is_union = has_name(program, keyword, "union")};
    made.whole.alignment = 1;
    size_t end = brace + 1;
    descend(program->context, &program->tokens[brace]);
    for (const lang_item *member = program->notes[end].member; member && add_item(&made, member);
         member = member->next)
        end = member->range.end;
    ascend(program->context);

    lang_range after = {skip(program, brace), skip(program, brace)};
    while (word_at(program, after.end)->traits & IS_ATTRIBUTE)
        after.end = skip(program, after.end + 1);
    lang_type whole = shoal_lang_align(program, made.whole, (lang_range){keyword, brace}, bindings);
    whole = shoal_lang_align(program, whole, after, bindings);
    whole.size = round_up(max_size(whole.size, 1), max_size(whole.alignment, 1));
    return end == program->notes[brace].partner && whole.count ? whole : opaque;
}
