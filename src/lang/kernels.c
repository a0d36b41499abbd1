/* Which kernels a translation has. One that is asked for arrives as an explicit instantiation. */
#include "lang/kernels.h"

static void write_spaces(const lang_program *program, const lang_item *space, lang_text *text)
{
    if (!space)
        return;
    descend(program->context, &program->tokens[space->head]);
    write_spaces(program, space->space, text);
    ascend(program->context);
    if (!space->names)
        return;
    size_t first = space->head + 1 + (id_at(program, space->head) != ID_NAMESPACE);
    shoal_lang_spell_range(program, (lang_range){first, space->range.end - 1}, 0, text);
    shoal_lang_print(program->context, text, "::");
}

lang_text shoal_lang_full_name(const lang_program *program, const lang_item *item, size_t name)
{
    lang_text text = {0};
    write_spaces(program, item->space, &text);
    shoal_lang_print(program->context, &text, "%s", word_at(program, name)->text);
    return text;
}

/* A kernel's definition, other than a template's specialisation. */
static bool is_primary(const lang_item *item)
{
    return item->kind == ITEM_FUNCTION && is_kernel(item) &&
           (!is_template(item) || item->template_parameters);
}

/* "reduce<class T, int N>" for a template. */
static const char *general_name(const lang_program *program, const lang_item *item)
{
    lang_text name = shoal_lang_full_name(program, item, item->name);
    shoal_lang_spell_range(program, (lang_range){item->range.start + 1, item->head}, 0, &name);
    return name.bytes;
}

static void check_form(const lang_program *program, const lang_item *item)
{
    if (!item->name || !item->result || !item->result->declaration->is_void || item->result->stars)
        REFUSE_AT(
            program, item->head,
            "a kernel is written `__global__ void name(...)`; give results through a pointer");
}

static bool takes_arguments(const lang_program *program, const lang_item *item, size_t opening)
{
    size_t closing = shoal_lang_closing_angle(program, opening);
    lang_range given = shoal_lang_template_entry(program, opening + 1, closing);
    for (const lang_symbol *each = item->template_parameters; each; each = each->next) {
        for (size_t at = each->declarator.start; at < each->declarator.end; at = skip(program, at))
            if (id_at(program, at) == ID_ELLIPSIS)
                return true;
        if (!given.start && !each->initialiser.start)
            return false;
        if (given.start)
            given = shoal_lang_template_entry(program, given.end + 1, closing);
    }
    return !given.start && (is_template(item) || !closing);
}

/* The types of a function's parameters, as "(const int *, float)". */
static const char *spell_parameters(const lang_program *program, const lang_item *item)
{
    lang_text text = {0};
    shoal_lang_print(program->context, &text, "(");
    FOR_EACH_ENTRY (entry, program, item->parameters) {
        entry = whole_entry(program, entry);
        const lang_symbol *symbol = parameter_of(program, entry);
        shoal_lang_print(program->context, &text, "%s", text.length > 1 ? "," : "");
        shoal_lang_spell_range(
            program, (lang_range){entry.start, symbol ? symbol->declarator.end : entry.end},
            symbol ? symbol->name : 0, &text);
    }
    shoal_lang_print(program->context, &text, ")");
    return text.bytes;
}

static bool are_alike(lang_type a, lang_type b)
{
    return a.size == b.size && a.number == b.number && a.is_bool == b.is_bool && a.body == b.body &&
           a.stars == b.stars && (!a.stars || a.is_const == b.is_const);
}

/* 2 if the parameters are spelled alike, 1 if they have the same types, and otherwise 0. */
static int fit_of_parameters(lang_program *program, const lang_item *item,
                             const lang_item *instance)
{
    if (strcmp(spell_parameters(program, item), spell_parameters(program, instance)) == 0)
        return 2;
    const lang_binding *bindings = shoal_lang_bind(program, item, instance->name + 1, NULL);
    lang_range given = shoal_lang_first_entry(program, instance->parameters);
    FOR_EACH_ENTRY (entry, program, item->parameters) {
        const lang_symbol *ours = parameter_of(program, entry);
        const lang_symbol *theirs = parameter_of(program, given);
        if (!ours || !theirs ||
            !are_alike(shoal_lang_type_of(program, ours, bindings),
                       shoal_lang_type_of(program, theirs, NULL)))
            return 0;
        entry = whole_entry(program, entry);
        given = shoal_lang_next_entry(program, whole_entry(program, given));
    }
    return !given.start;
}

/* 0 if the instance is not of this kernel, and otherwise the higher the better. */
static int fit_of(lang_program *program, const lang_item *item, const lang_text *wanted,
                  const lang_item *instance)
{
    size_t name = instance->name;
    if (!is_primary(item) || word_at(program, item->name) != word_at(program, name))
        return 0;
    lang_text full = shoal_lang_full_name(program, item, item->name);
    if (full.length < wanted->length ||
        strcmp(full.bytes + full.length - wanted->length, wanted->bytes) != 0)
        return 0;
    /* A name that is asked for has `()` added, after any parameters of its own. */
    bool is_asked = program->tokens[instance->head].is_asked;
    bool has_parameters = !is_asked || id_at(program, skip(program, instance->parameters)) == '(';
    int parameters = has_parameters ? fit_of_parameters(program, item, instance) : 0;
    if (is_asked && has_parameters && !parameters)
        return 0;
    if (!takes_arguments(program, item, name + 1))
        return 1;
    return 2 + !is_template(item) + 2 * (full.length == wanted->length) + 4 * parameters;
}

static lang_range arguments_of(const lang_item *instance)
{
    return (lang_range){instance->name + 1, instance->parameters};
}

static const char *name_with_arguments(const lang_program *program, const lang_item *item,
                                       lang_range arguments)
{
    lang_text name = shoal_lang_full_name(program, item, item->name);
    shoal_lang_spell_range(program, arguments, 0, &name);
    return name.bytes;
}

_Noreturn static void refuse_name(const lang_program *program, const char *name)
{
    lang_text all = {0};
    for (const lang_item *item = program->first_item; item; item = item->next)
        if (is_primary(item))
            shoal_lang_print(program->context, &all, "%s%s", all.length ? ", " : "",
                             general_name(program, item));
    shoal_lang_stop(program->context, SHOAL_ERROR_ARGUMENT, NULL,
                    "the source has no kernel named '%s'; it has %s", name, all.bytes);
}

/* `asked` is the name as the caller gave it. For an instantiation in the source it is NULL, and
 * then so is the result if nothing fits. */
static lang_item *find_primary(lang_program *program, const lang_item *instance, const char *asked)
{
    size_t start = instance->name;
    while (start > 2 && id_at(program, start - 1) == ID_SCOPE &&
           is_identifier(word_at(program, start - 2)))
        start -= 2;
    lang_text wanted = {0};
    shoal_lang_spell_range(program, (lang_range){start, instance->name + 1}, 0, &wanted);
    lang_item *best = NULL;
    const lang_item *rival = NULL;
    int best_fit = 0;
    for (lang_item *item = program->first_item; item; item = item->next) {
        spend(program->context, 1);
        int fit = fit_of(program, item, &wanted, instance);
        rival = fit > best_fit ? NULL : fit && fit == best_fit ? item : rival;
        best = fit > best_fit ? item : best;
        best_fit = fit > best_fit ? fit : best_fit;
    }
    if (!asked)
        return best_fit > 1 && !rival ? best : NULL;
    if (!best)
        refuse_name(program, asked);
    if (best_fit == 1)
        shoal_lang_stop(program->context, SHOAL_ERROR_ARGUMENT, &program->tokens[best->name],
                        "'%s' has the wrong number of template arguments for %s", asked,
                        general_name(program, best));
    if (rival)
        REFUSE_AT(program, rival->name,
                  "'%s' is defined twice; choose one by its namespace or its parameters, as in "
                  "'%s%s'",
                  asked, name_with_arguments(program, rival, arguments_of(instance)),
                  spell_parameters(program, rival));
    return best;
}

static lang_kernel *new_kernel(lang_program *program, lang_item *item, const char *name)
{
    lang_kernel *kernel = NEW(program->context, lang_kernel);
    *kernel = (lang_kernel){.item = item, .name = name};
    item->is_chosen = true;
    return kernel;
}

static lang_kernel *instantiate(lang_program *program, lang_item *instance, const char *asked)
{
    lang_item *item = find_primary(program, instance, asked);
    if (!item)
        return NULL;
    lang_range arguments = arguments_of(instance);
    lang_kernel *kernel = new_kernel(program, item,
                                     asked ? shoal_lang_copy(program->context, asked, strlen(asked))
                                           : name_with_arguments(program, item, arguments));
    kernel->arguments = arguments;
    kernel->bindings = shoal_lang_bind(program, item, arguments.start, NULL);
    instance->is_kept = true;
    return kernel;
}

static void check_unique(const lang_program *program, const lang_kernel *kernel)
{
    const lang_word *word = word_at(program, kernel->item->name);
    const char *name = name_with_arguments(program, kernel->item, kernel->arguments);
    for (const lang_kernel *other = program->kernels; other && word->function != kernel->item;
         other = other->next) {
        spend(program->context, 1);
        if (other != kernel && other->item != kernel->item &&
            word_at(program, other->item->name) == word &&
            strcmp(name_with_arguments(program, other->item, other->arguments), name) == 0)
            REFUSE_AT(program, other->item->name,
                      "'%s' is defined twice, and a program can have only one; choose it by its "
                      "parameters, as in '%s%s'",
                      name, name, spell_parameters(program, other->item));
    }
}

static void list_kernels(lang_program *program)
{
    const shoal_source *source = program->context->source;
    const char *const *asked = source->only_describes ? NULL : source->kernels;
    lang_kernel **link = &program->kernels;
    for (lang_item *item = program->first_item; item; item = item->next) {
        bool is_instance = item->kind == ITEM_INSTANCE && is_kernel(item) && item->name;
        if (program->tokens[item->head].is_asked && asked && *asked) {
            if (!is_instance)
                refuse_name(program, *asked);
            *link = instantiate(program, item, *asked++);
        } else if (!asked && is_instance && id_at(program, item->head) == ID_TEMPLATE) {
            *link = instantiate(program, item, NULL);
        } else if (!asked && is_primary(item) && (!is_template(item) || source->only_describes)) {
            *link = new_kernel(program, item, general_name(program, item));
        }
        if (*link)
            link = &(*link)->next;
    }
}

void shoal_lang_choose_kernels(lang_program *program)
{
    lang_context *context = program->context;
    const lang_item *first = program->first_item;
    while (first && !is_primary(first))
        first = first->next;
    if (!first)
        REFUSE(context, NULL, "%s: error: there is no kernel; write `__global__ void name(...)`",
               context->source->file_name ? context->source->file_name : "<source>");
    list_kernels(program);
    if (!program->kernels)
        REFUSE_AT(program, first->name,
                  "%s is a template; name it with its arguments among the kernels to build",
                  general_name(program, first));
    for (lang_kernel *kernel = program->kernels; kernel && !context->source->only_describes;
         kernel = kernel->next) {
        check_form(program, kernel->item);
        check_unique(program, kernel);
        kernel->item->is_kept = true;
        for (lang_item *item = kernel->item->next; item && is_template(kernel->item);
             item = item->next) {
            spend(context, 1);
            if (is_kernel(item) && item->kind == ITEM_FUNCTION && !is_primary(item) &&
                word_at(program, item->name) == word_at(program, kernel->item->name))
                item->is_kept = item->is_wrapped = true;
        }
    }
}
