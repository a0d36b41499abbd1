/* What the chosen kernels need of the source. It goes by names, so it may keep too much; the rules
 * here are those that tell the host's function or variable from a kernel's of the same name. */
#include "lang/syntax.h"

enum { NEEDED_BARE = 1, NEEDED_IN_SCOPE = 2, NEEDED_AS_MEMBER = 4, NEEDED_CALLED = 8 };

static bool is_local(const lang_symbol *symbol)
{
    return symbol && !symbol->is_at_file_scope && symbol->role != ROLE_FUNCTION &&
           symbol->role != ROLE_TAG;
}

bool shoal_lang_refers_outward(const lang_program *program, size_t at)
{
    int next = id_at(program, at + 1);
    return !is_local(program->notes[at].symbol) &&
           (!is_member_at(program, at) || next == '(' || next == '<');
}

static bool is_built_in(const lang_program *program, const lang_item *item)
{
    return program->tokens[item->range.start].is_built_in;
}

static bool is_in_our(const char *space, const lang_program *program, const lang_item *item)
{
    return is_built_in(program, item) && name_of_space(item->space) &&
           strcmp(name_of_space(item->space)->text, space) == 0;
}

static bool is_in_a_scope(const lang_program *program, size_t at)
{
    const lang_word *owner = word_at(program, at - 1 - (at > 1));
    return id_at(program, at - 1) == ID_SCOPE && (is_identifier(owner) || owner->id == '>');
}

static bool has_host_code(const lang_program *program, lang_range range)
{
    spend(program->context, range.end - range.start);
    for (size_t at = range.start; at < range.end; at++) {
        const lang_word *word = word_at(program, at);
        bool is_of_the_runtime = strncmp(word->text, "cuda", strlen("cuda")) == 0 &&
                                 word->text[strlen("cuda")] >= 'A' &&
                                 word->text[strlen("cuda")] <= 'Z';
        bool is_foreign =
            !program->notes[at].symbol && !word->function && !is_member_at(program, at);
        if ((word->id == ID_SHIFT_LEFT && id_at(program, at + 1) == '<') ||
            (is_foreign && (is_of_the_runtime || word->id == ID_HOST_ONLY ||
                            word->id == ID_LIBRARY || word->id == ID_LIBRARY_PART)))
            return true;
    }
    return false;
}

static bool is_marked(const lang_program *program, const lang_item *item)
{
    return (item->traits & (IS_FOR_DEVICE | IS_CONSTEXPR)) || is_built_in(program, item);
}

/* A constructor, a destructor or an operator, which is called without being named. */
static bool is_special(const lang_program *program, const lang_item *function)
{
    return !function->name || word_at(program, function->name)->tags;
}

static bool has_marked_sibling(const lang_program *program, const lang_item *member)
{
    while (member->previous)
        member = member->previous;
    for (; member; member = member->next) {
        spend(program->context, 1);
        if (member->parameters && (member->traits & IS_FOR_DEVICE))
            return true;
    }
    return false;
}

static bool wants_member(const lang_program *program, const lang_item *member)
{
    if (is_marked(program, member) || has_name(program, member->range.end - 2, "default"))
        return true;
    bool is_called = is_special(program, member)
                         ? member->body && !has_marked_sibling(program, member)
                         : word_at(program, member->name)->need;
    return is_called && !has_host_code(program, member->range);
}

/* `is_in_std` tells a bare name in our own namespace std, which means what that has. */
static bool note_need(const lang_program *program, size_t at, bool is_in_std)
{
    lang_word *word = word_at(program, at);
    const lang_symbol *declared = declared_at(program, at);
    if (word->kind != KIND_NAME || !shoal_lang_refers_outward(program, at) ||
        (declared && declared->role != ROLE_TAG))
        return false;
    unsigned need = is_member_at(program, at)       ? NEEDED_AS_MEMBER
                    : is_in_a_scope(program, at)    ? NEEDED_IN_SCOPE
                    : id_at(program, at + 1) == '(' ? NEEDED_BARE | NEEDED_CALLED
                                                    : NEEDED_BARE;
    if (is_in_std && word->is_in_std && (need & NEEDED_BARE))
        need = NEEDED_IN_SCOPE;
    /* A position as a whole is a uint3. */
    if (word->id == ID_POSITION && id_at(program, at + 1) != '.')
        word = shoal_lang_name(program->context, "uint3");
    bool is_news = need & ~word->need;
    word->need |= (uint8_t)need;
    return is_news;
}

/* True if it finds a need that is new. */
static bool note_needs(const lang_program *program, const lang_item *item)
{
    bool grows = false;
    bool is_in_std = is_in_our("std", program, item);
    size_t own_name = item->name;
    spend(program->context, item->range.end - item->range.start);
    for (size_t at = item->range.start; at < item->range.end; at++) {
        lang_item *member = program->notes[at].member;
        if (member && member->range.start == at && member->parameters) {
            member->is_kept = member->is_kept || wants_member(program, member);
            own_name = member->name;
        }
        if (dropped_at(program, at))
            at = member->range.end - 1;
        else if (at != own_name)
            grows |= note_need(program, at, is_in_std);
    }
    return grows;
}

/* Whether the tokens name nothing that would otherwise be left out. Vectors always count. */
static bool needs_nothing_new(const lang_program *program, lang_range range)
{
    spend(program->context, range.end - range.start);
    for (size_t at = range.start; at < range.end; at++) {
        const lang_word *word = word_at(program, at);
        bool is_vector = word->built_in && !word->built_in->space && word->length > 1 &&
                         strchr("1234", word->text[word->length - 1]);
        if (is_identifier(word) && !word->traits && !word->need && !is_vector &&
            !is_local(program->notes[at].symbol) && !is_member_at(program, at) &&
            !word->is_namespace)
            return false;
    }
    return true;
}

/* The class in `Class::name(...)` or `Class<T>::operator+(...)`, or 0. */
static size_t find_owner(const lang_program *program, const lang_item *function)
{
    size_t owner = 0;
    for (size_t at = function->head; at < function->parameters; at = skip(program, at)) {
        size_t closing = shoal_lang_closing_angle(program, at + 1);
        size_t scope = (closing ? closing : at) + 1;
        size_t name = scope + 1 + (id_at(program, scope + 1) == '~');
        if (!owner && id_at(program, scope) == ID_SCOPE &&
            (name == function->name || id_at(program, name) == ID_OPERATOR))
            owner = at;
    }
    return owner;
}

static bool is_named(const lang_program *program, const lang_item *item)
{
    /* `std::ilogb` is our ilogb. */
    bool has_scope = item->space || (item->parameters && is_built_in(program, item));
    unsigned ways = NEEDED_BARE | (has_scope ? NEEDED_IN_SCOPE : 0);
    /* Our std::swap is not the user's swap. */
    if (item->names && item->names->word->is_the_users &&
        (is_in_our("std", program, item) || is_in_our("thrust", program, item)))
        ways = NEEDED_IN_SCOPE;
    for (const lang_name *name = item->names; name; name = name->next) {
        spend(program->context, 1);
        if (name->word->need & ways)
            return true;
    }
    return false;
}

static bool have_like_parameters(const lang_program *program, const lang_item *a,
                                 const lang_item *b)
{
    lang_range other = shoal_lang_first_entry(program, b->parameters);
    FOR_EACH_ENTRY (entry, program, a->parameters) {
        const lang_symbol *pair[] = {parameter_of(program, entry), parameter_of(program, other)};
        if (!pair[0] || !pair[1] || pair[0]->declaration->type != pair[1]->declaration->type ||
            (!pair[0]->declaration->type &&
             word_at(program, pair[0]->declaration->named.start) !=
                 word_at(program, pair[1]->declaration->named.start)))
            return false;
        other = shoal_lang_next_entry(program, other);
    }
    return !other.start;
}

/* Of a function that is not marked for a device, though a kernel uses its name. */
static bool seems_the_hosts(const lang_program *program, const lang_item *item)
{
    const lang_word *name = word_at(program, item->name);
    if (name->has_device_function)
        return item->kind == ITEM_FUNCTION || !(name->function->traits & IS_FOR_DEVICE) ||
               !have_like_parameters(program, item, name->function);
    /* `std::vector<int> sizes(3);` looks like a prototype. */
    return item->name && !name->function && !(name->need & NEEDED_CALLED);
}

static bool wants_function(const lang_program *program, const lang_item *item)
{
    if (is_kernel(item) || (item->name && !word_at(program, item->name)->need))
        return false;
    size_t owner = find_owner(program, item);
    lang_range parameters = {item->parameters, skip(program, item->parameters)};
    bool is_wanted = owner        ? word_at(program, owner)->need
                     : item->name ? is_named(program, item)
                                  : needs_nothing_new(program, parameters);
    if (!is_wanted || is_marked(program, item))
        return is_wanted;
    return !(owner ? is_special(program, item) : seems_the_hosts(program, item)) &&
           !has_host_code(program, item->range);
}

/* A variable that is not marked for a device, and has a type from a header that is missing. */
static bool is_host_variable(const lang_program *program, const lang_item *item)
{
    const lang_declaration *declaration = program->notes[item->head].declaration;
    if (!declaration || !declaration->symbols || declaration->type || declaration->body ||
        (item->traits &
         (IS_DEVICE | IS_CONSTANT | IS_SHARED | IS_TYPEDEF | IS_CONSTEXPR | IS_CONST)))
        return false;
    return declaration->named.start && !program->notes[declaration->named.end - 1].symbol;
}

static bool wants_other(const lang_program *program, const lang_item *item)
{
    const lang_word *first = word_at(program, item->head);
    bool has_cxx = is_for_cxx(program->context);
    if (first->kind == KIND_PRAGMA)
        return strncmp(first->text, "#pragma pack", strlen("#pragma pack")) == 0;
    if (first->id == ID_ASSERT)
        return needs_nothing_new(program, item->range);
    if (first->id == ID_NAMESPACE || id_at(program, item->head + 1) == ID_NAMESPACE)
        return has_cxx && word_at(program, item->range.end - 2)->is_namespace &&
               (first->id == ID_USING || is_named(program, item));
    return is_named(program, item) && !is_host_variable(program, item);
}

static bool wants(const lang_program *program, const lang_item *item)
{
    if (item->is_replaced || item->kind == ITEM_INSTANCE || item->kind == ITEM_NAMESPACE)
        return false;
    return item->parameters ? wants_function(program, item) : wants_other(program, item);
}

/* A program may have a float3 or a dot of its own. In C++ a function may also overload ours. */
static void replace_ours(const lang_program *program, const lang_item *item, lang_word *name)
{
    bool overloads = is_for_cxx(program->context) && item->parameters;
    bool is_method = item->name && id_at(program, item->name - 1) == ID_SCOPE;
    if (item->kind == ITEM_PROTOTYPE || is_method ||
        (item->parameters && has_host_code(program, item->range)))
        return;
    for (lang_item *ours = name->built_in; ours; ours = ours->overload) {
        spend(program->context, 1);
        if (!overloads || (ours->parameters ? have_like_parameters(program, ours, item)
                                            : (ours->traits & IS_TYPEDEF) != 0))
            ours->is_replaced = true;
    }
}

static void settle_built_in_items(const lang_program *program)
{
    for (lang_item *item = program->first_item; item; item = item->next) {
        if (item->names && is_in_our("std", program, item))
            item->names->word->is_in_std = true;
        bool is_outermost =
            !item->space && item->kind == ITEM_OTHER && id_at(program, item->head) != ID_USING;
        for (const lang_name *name = item->names; name && !is_built_in(program, item);
             name = name->next)
            name->word->is_the_users |= item->name || is_outermost;
        for (const lang_name *name = item->names; name && !item->space; name = name->next) {
            if (!is_built_in(program, item)) {
                replace_ours(program, item, name->word);
            } else if (!name->next) {
                item->overload = name->word->built_in;
                name->word->built_in = item;
            }
        }
    }
}

/* A namespace stays if anything in it does, or if its name is used. */
static void keep_namespaces(const lang_program *program)
{
    for (lang_item *item = program->last_item; item; item = item->previous) {
        if (item->kind == ITEM_NAMESPACE && item->names && is_for_cxx(program->context))
            item->is_kept |= item->names->word->need != 0;
        if (item->is_kept && item->space)
            item->space->is_kept = true;
    }
    for (lang_item *item = program->first_item; item; item = item->next)
        if (id_at(program, item->head) == '}' && item->space)
            item->is_kept = item->space->is_kept;
}

/* From here on, a name's function and its overloads are those that are kept. */
static void link_functions(const lang_program *program)
{
    for (const lang_item *item = program->first_item; item; item = item->next)
        if (item->kind == ITEM_FUNCTION && item->name)
            word_at(program, item->name)->function = NULL;
    for (lang_item *item = program->first_item; item; item = item->next) {
        if (item->kind == ITEM_FUNCTION && item->name && item->is_kept) {
            item->overload = word_at(program, item->name)->function;
            word_at(program, item->name)->function = item;
        }
    }
}

void shoal_lang_keep_reached(lang_program *program)
{
    settle_built_in_items(program);
    for (bool grows = true; grows;) {
        grows = false;
        for (lang_item *item = program->last_item; item; item = item->previous) {
            spend(program->context, 1);
            program->context->place = &program->tokens[item->head];
            item->is_kept = item->is_kept || wants(program, item);
            if (item->is_kept)
                grows |= note_needs(program, item);
        }
    }
    keep_namespaces(program);
    link_functions(program);
}
