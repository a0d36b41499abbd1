/* The text for OpenCL C 1.2: types and constants first, then each function that a kernel reaches,
 * once for each way in which it is called. */
#include <string.h>

#include "lang/opencl_parts.h"

static void refuse_cxx(const lang_program *program, size_t at)
{
    bool is_qualified = id_at(program, at) == ID_SCOPE;
    bool has_owner = is_qualified && is_identifier(word_at(program, at - 1));
    lang_text name = {0};
    shoal_lang_spell_range(program, (lang_range){at - has_owner, at + 1 + is_qualified}, 0, &name);
    REFUSE_AT(program, at,
              "'%s' is C++, and OpenCL compiles only C; use macros for templates, pointers for "
              "references, functions for methods, and casts like (float *)p",
              name.bytes);
}

static void write_renamed(lang_writer *out, size_t at, const char *ending)
{
    lang_text name = {0};
    shoal_lang_print(out->program->context, &name, "%s" SHOAL_RENAMED "%s",
                     word_at(out->program, at)->text, ending);
    shoal_lang_write(out, name.bytes);
}

static size_t write_call(lang_writer *out, size_t at)
{
    const lang_item *function = function_at(out->program, at);
    if (function->head != function->range.start)
        refuse_cxx(out->program, function->range.start);
    const lang_instance *callee = shoal_lang_instance_for(out, at);
    write_renamed(out, at, callee->key);
    shoal_lang_write(out, "(");
    if (shoal_lang_write_block_list(out, callee->function, false) &&
        id_at(out->program, at + 2) != ')')
        shoal_lang_write(out, ",");
    return at + 2;
}

/* OpenCL's long has 64 bits, and its long long 128. */
static void write_number(lang_writer *out, const lang_word *word)
{
    char *text = shoal_lang_copy(out->program->context, word->text, word->length);
    char *end = text;
    for (const char *c = word->text; *c; c++)
        if (*c != '\'' && !(strchr("lL", *c) && c[1] == *c))
            *end++ = *c;
    *end = '\0';
    shoal_lang_write(out, text);
}

/* In printf's conversions, every length of 64 bits becomes `l`. */
static void write_format(lang_writer *out, const lang_word *word)
{
    char *text = shoal_lang_copy(out->program->context, word->text, word->length);
    char *end = text;
    bool is_conversion = false;
    for (const char *c = word->text; *c; c++) {
        if (!is_conversion || *c != 'l' || !c[1] || !strchr("lfeg", c[1]))
            *end++ = (char)(is_conversion && strchr("zjt", *c) ? 'l' : *c);
        is_conversion = is_conversion ? strchr("-+ #.*0123456789hlzjt", *c) != NULL : *c == '%';
    }
    *end = '\0';
    shoal_lang_write(out, text);
}

static size_t write_printf(lang_writer *out, size_t at)
{
    shoal_lang_write(out, "printf(");
    for (at += 2; word_at(out->program, at)->kind == KIND_STRING; at++) {
        shoal_lang_move_to(out, at);
        write_format(out, word_at(out->program, at));
    }
    return at;
}

/* Anything of the user's at file scope might clash with one of OpenCL's many built-in names. */
static bool needs_renaming(const lang_program *program, size_t at)
{
    const lang_word *word = word_at(program, at);
    const lang_symbol *symbol = program->notes[at].symbol;
    bool is_member = is_member_at(program, at) ||
                     (symbol && symbol->declaration && symbol->declaration->place == IN_STRUCT);
    return word->id == ID_RESERVED || (word->is_outer && !is_member && !word->traits);
}

static bool is_cxx_keyword(const lang_word *word)
{
    return word->id == ID_CXX || word->id == ID_CXX_CAST || word->id == ID_TEMPLATE ||
           word->id == ID_NAMESPACE || word->id == ID_OPERATOR || word->id == ID_CLASS ||
           word->id == ID_TYPENAME || word->id == ID_USING;
}

static size_t write_name(lang_writer *out, size_t at)
{
    const lang_program *program = out->program;
    const lang_word *word = word_at(program, at);
    const lang_symbol *symbol = program->notes[at].symbol;
    bool is_ours = !symbol && !is_member_at(program, at);
    bool is_call = is_ours && id_at(program, at + 1) == '(';
    if (function_at(program, at))
        return write_call(out, at);
    if (is_call && word->id == ID_PRINTF)
        return write_printf(out, at);
    if (is_call &&
        (word->id == ID_MATHS_OF_ONE || word->id == ID_MATHS_OF_TWO || word->id == ID_CLASSIFIES)) {
        shoal_lang_write_format(out, "SHOAL_MATHS_%d(%s,", word->id == ID_MATHS_OF_TWO ? 2 : 1,
                                word->text);
        return at + 2;
    }
    if (is_ours && is_cxx_keyword(word) && id_at(program, at + 1) != ':')
        refuse_cxx(program, at);

    if (is_ours && word->id == ID_POSITION) {
        bool is_whole = id_at(program, at + 1) != '.';
        shoal_lang_write_format(out, is_whole ? "SHOAL_WHOLE(shoal_%s())" : "shoal_%s()",
                                word->text);
    } else if (symbol && symbol->variable) {
        shoal_lang_write_format(
            out, "(*(__global shoal_variable_%zu *)%s[%zu])", symbol->variable->index,
            out->instance ? "shoal_homes" : "((long *)0)", symbol->variable->index);
    } else if (symbol && symbol->storage == STORED_DYNAMICALLY) {
        shoal_lang_write_dynamic(out, symbol, "__local", "shoal_dynamic");
    } else if (symbol && shoal_lang_is_hoisted(symbol)) {
        shoal_lang_write_format(out, "(*shoal_block_%zu)", symbol->name);
    } else if (symbol && symbol->role == ROLE_TYPE && symbol->stars) {
        char letter[] = {(char)(out->alias_space ? out->alias_space : SPACE_GLOBAL), '\0'};
        write_renamed(out, at, letter);
    } else if (word->id == ID_AUTO) {
        shoal_lang_write(out, "__auto_type");
    } else if (word->id == ID_LONG && id_at(program, at - 1) == ID_LONG) {
        return at + 1;
    } else if (needs_renaming(program, at) && !shoal_lang_is_inlined(program, at)) {
        shoal_lang_write_tag_keyword(out, at);
        write_renamed(out, at, "");
    } else {
        return shoal_lang_common_rule(out, at);
    }
    return at + 1;
}

static size_t opencl_rule(lang_writer *out, size_t at)
{
    const lang_program *program = out->program;
    const lang_word *word = word_at(program, at);
    const lang_declaration *declaration = program->notes[at].declaration;
    const lang_item *member = program->notes[at].member;
    if (member && member->parameters)
        REFUSE_AT(program, at, "OpenCL has no methods; use a function that takes a pointer");
    size_t next = declaration ? shoal_lang_write_declaration(out, declaration) : 0;
    if (next)
        return next;
    if (word->kind == KIND_NAME)
        return write_name(out, at);
    if (word->id == ID_SCOPE)
        refuse_cxx(program, at);
    if (word->kind != KIND_NUMBER)
        return shoal_lang_common_rule(out, at);
    write_number(out, word);
    return at + 1;
}

const lang_symbol *shoal_lang_require_parameter(const lang_program *program, lang_range entry)
{
    const lang_symbol *parameter = parameter_of(program, entry);
    if (!parameter || parameter->is_reference || parameter->initialiser.start)
        REFUSE_AT(program, entry.start,
                  "OpenCL compiles only C, where a parameter is a value or a pointer, with no "
                  "default; write `T *name` for a reference");
    return parameter;
}

static void write_function_head(lang_writer *out, const lang_instance *instance)
{
    const lang_program *program = out->program;
    const lang_item *item = instance->function;
    shoal_lang_write(out, item->traits & IS_FORCEINLINE
                              ? "static inline __attribute__((always_inline))"
                              : "static inline");
    shoal_lang_write_specifiers(out, item->result, IS_CONSTEXPR);
    shoal_lang_write_range(out, (lang_range){item->result->declarator.start, item->name});
    write_renamed(out, item->name, instance->key);
    shoal_lang_write(out, "(");
    bool has_any = shoal_lang_write_block_list(out, item, true);
    FOR_EACH_ENTRY (entry, program, item->parameters) {
        shoal_lang_write(out, has_any ? "," : "");
        shoal_lang_write_parameter(out, shoal_lang_require_parameter(program, entry));
        has_any = true;
    }
    shoal_lang_write(out, has_any ? ") {" : "void) {");
}

static void add_to(lang_text *output, const lang_writer *part)
{
    if (part->text.length)
        shoal_lang_append(part->program->context, output, part->text.bytes, part->text.length);
}

void shoal_lang_write_instance(lang_program *program, lang_instance *instance)
{
    const lang_item *item = instance->function;
    if (!item->result || item->result->is_reference)
        REFUSE_AT(program, item->name, "OpenCL compiles only C, and this is no function of C");
    descend(program->context, &program->tokens[item->name]);
    lang_writer out = {program, opencl_rule, .instance = instance};
    shoal_lang_move_to(&out, item->head);
    if (instance->kernel)
        shoal_lang_write_kernel_head(&out, instance->kernel);
    else
        write_function_head(&out, instance);
    instance->spaces[item->result->slot] = shoal_lang_space_of(&out, item->result);
    shoal_lang_write_range(&out, (lang_range){item->body + 1, item->range.end});
    add_to(instance->output, &out);
    instance->is_written = true;
    ascend(program->context);
}

/* Before anything is written, so that the cause is named and not some consequence. */
static void check_item(const lang_program *program, const lang_item *item)
{
    if (is_template(item))
        refuse_cxx(program, item->range.start);
    if (item->parameters && !item->name)
        REFUSE_AT(program, item->head,
                  "'operator' is C++, and OpenCL compiles only C; write a function");
}

lang_text shoal_lang_write_opencl(lang_program *program)
{
    lang_context *context = program->context;
    lang_writer out = {program, .rule = opencl_rule};
    for (const lang_item *item = program->last_item; item; item = item->previous)
        if (is_written(item))
            check_item(program, item);
    for (const lang_item *item = program->first_item; item; item = item->next)
        if (is_written(item) && !item->parameters)
            shoal_lang_write_range(&out, item->range);
    shoal_lang_write_block_types(&out);

    for (const lang_kernel *chosen = program->kernels; chosen; chosen = chosen->next) {
        lang_item *item = chosen->item;
        lang_instance kernel = {.function = item, .kernel = chosen, .output = &out.text};
        kernel.spaces = NEW_ARRAY(context, lang_space, item->symbol_count);
        FOR_EACH_ENTRY (entry, program, item->parameters)
            kernel.spaces[shoal_lang_require_parameter(program, entry)->slot] = SPACE_GLOBAL;
        if (item->is_chosen)
            shoal_lang_write_instance(program, &kernel);
        item->is_chosen = false; /* it may have been asked for twice */
    }
    if (context->translation.has_initialiser)
        shoal_lang_write_initialiser(&out);
    shoal_lang_write(&out, "\n");
    return out.text;
}
