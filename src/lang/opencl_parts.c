#include "lang/opencl_parts.h"

static const char *keyword_of(lang_space space)
{
    switch (space) {
    case SPACE_GLOBAL: return "__global";
    case SPACE_LOCAL: return "__local";
    case SPACE_CONSTANT: return "__constant";
    default: return "";
    }
}

/* A typedef of a pointer exists once for each space, and a qualifier would apply to the pointer. */
static void write_in_space(lang_writer *out, const lang_declaration *declaration, lang_space space,
                           uint32_t unwanted)
{
    if (!declaration->alias || !declaration->alias->stars)
        shoal_lang_write(out, keyword_of(space));
    out->alias_space = (char)space;
    shoal_lang_write_type(out, declaration, PLACEMENT | unwanted);
    out->alias_space = SPACE_UNKNOWN;
}

void shoal_lang_write_specifiers(lang_writer *out, const lang_symbol *symbol, uint32_t unwanted)
{
    bool has_space =
        symbol->stars || symbol->role == ROLE_VARIABLE || symbol->role == ROLE_CONSTANT;
    write_in_space(out, symbol->declaration,
                   has_space ? shoal_lang_space_of(out, symbol) : SPACE_UNKNOWN, unwanted);
}

void shoal_lang_write_parameter(lang_writer *out, const lang_symbol *parameter)
{
    shoal_lang_move_to(out, parameter->declaration->specifiers.start);
    bool decays = parameter->decays && parameter->name;
    bool has_brackets = id_at(out->program, parameter->name + 1) == '[';
    shoal_lang_write(out, decays && !has_brackets ? "SHOAL_DECAYED(" : "");
    shoal_lang_write_specifiers(out, parameter, 0);
    shoal_lang_write(out, decays && !has_brackets ? ")" : "");
    lang_range rest = parameter->declarator;
    if (decays && has_brackets) {
        shoal_lang_write_range(out, (lang_range){rest.start, parameter->name});
        shoal_lang_write(out, "(*");
        shoal_lang_write_range(out, (lang_range){parameter->name, parameter->name + 1});
        shoal_lang_write(out, ")");
        rest.start = skip(out->program, parameter->name + 1);
    }
    shoal_lang_write_range(out, rest);
}

bool shoal_lang_is_hoisted(const lang_symbol *symbol)
{
    return symbol->storage == STORED_IN_BLOCK &&
           (symbol->hoisted_bit || symbol->stars || symbol->declaration->is_nested);
}

static void check_variable(const lang_program *program, const lang_symbol *symbol)
{
    const lang_declaration *declaration = symbol->declaration;
    size_t at = declaration->specifiers.start;
    if (symbol->is_reference)
        REFUSE_AT(program, at, "OpenCL has no references; use a pointer");
    if (symbol->is_function_pointer)
        REFUSE_AT(program, at, "OpenCL has no pointers to functions; choose with a switch");
    if (symbol->role != ROLE_VARIABLE || symbol->storage != STORED_PLAINLY || symbol->variable)
        return;
    bool lasts = declaration->place == IN_FILE || (symbol->traits & IS_STATIC);
    bool is_fixed = symbol->is_read_only || (symbol->traits & IS_CONSTANT);
    if (lasts && (!is_fixed || !symbol->initialiser.start))
        REFUSE_AT(
            program, at,
            "on OpenCL a variable that outlasts its function must be const, or else lie at file "
            "scope and hold no pointer; pass '%s' to the kernel in a buffer instead",
            word_at(program, symbol->name)->text);
}

static bool needs_a_space(const lang_symbol *symbol)
{
    return symbol->stars || symbol->storage != STORED_PLAINLY || (symbol->traits & PLACEMENT) ||
           (symbol->declaration->place == IN_FILE && symbol->role != ROLE_TYPE);
}

static size_t end_of(const lang_symbol *symbol)
{
    return symbol->next ? symbol->next->declarator.start - 1 : symbol->declaration->end;
}

static void write_pointer_typedef(lang_writer *out, const lang_symbol *symbol)
{
    static const lang_space spaces[] = {SPACE_GLOBAL, SPACE_LOCAL, SPACE_PRIVATE, SPACE_CONSTANT};
    for (size_t i = 0; i < COUNT_OF(spaces); i++) {
        write_in_space(out, symbol->declaration, spaces[i], 0);
        out->alias_space = (char)spaces[i];
        shoal_lang_write_range(out, symbol->declarator);
        out->alias_space = SPACE_UNKNOWN;
        shoal_lang_write(out, ";");
    }
}

/* As one declaration for each name, since each may be in another space. */
static void write_separately(lang_writer *out, const lang_declaration *declaration)
{
    for (const lang_symbol *symbol = declaration->symbols; symbol; symbol = symbol->next) {
        if (symbol->storage == STORED_DYNAMICALLY || shoal_lang_is_hoisted(symbol) ||
            symbol->role == ROLE_FUNCTION)
            continue;
        if (symbol->role == ROLE_TYPE && symbol->stars) {
            write_pointer_typedef(out, symbol);
            continue;
        }
        out->displaced += symbol != declaration->symbols;
        if (symbol->variable)
            shoal_lang_write_variable(out, symbol);
        else
            shoal_lang_write_specifiers(out, symbol, 0);
        out->displaced -= symbol != declaration->symbols;
        if (symbol->variable)
            continue;
        shoal_lang_write_range(out, (lang_range){symbol->declarator.start, end_of(symbol)});
        shoal_lang_write(out, ";");
    }
}

size_t shoal_lang_write_declaration(lang_writer *out, const lang_declaration *declaration)
{
    const lang_symbol *first = declaration->symbols;
    bool is_changed = false;
    bool has_pointer = false;
    for (const lang_symbol *symbol = first; symbol; symbol = symbol->next) {
        check_variable(out->program, symbol);
        is_changed |= needs_a_space(symbol);
        has_pointer |= symbol->stars > 0;
    }
    if (!is_changed)
        return 0;
    if (declaration->body && has_pointer)
        REFUSE_AT(out->program, declaration->specifiers.start,
                  "for OpenCL, define the struct first and declare pointers to it afterwards");
    if (declaration->place == IN_CAST || declaration->place == IN_FOR ||
        (declaration->body && first->storage == STORED_PLAINLY && !first->variable)) {
        shoal_lang_write_specifiers(out, first, 0);
        return declaration->specifiers.end;
    }
    write_separately(out, declaration);
    return declaration->end + 1;
}

void shoal_lang_write_block_types(lang_writer *out)
{
    const lang_program *program = out->program;
    for (size_t at = 1; at < program->count; at++) {
        const lang_symbol *symbol = declared_at(program, at);
        if (!symbol || !shoal_lang_is_hoisted(symbol) || !symbol->item->is_kept)
            continue;
        shoal_lang_move_to(out, symbol->declaration->specifiers.start);
        shoal_lang_write(out, "typedef");
        write_in_space(out, symbol->declaration,
                       symbol->stars ? shoal_lang_space_of(out, symbol) : SPACE_UNKNOWN, 0);
        shoal_lang_write_range(out, (lang_range){symbol->declarator.start, at});
        shoal_lang_write_format(out, "shoal_block_type_%zu", at);
        shoal_lang_write_range(out, (lang_range){at + 1, end_of(symbol)});
        shoal_lang_write(out, ";");
    }
}

static void write_block_variable(lang_writer *out, const lang_symbol *symbol)
{
    size_t id = symbol->name;
    shoal_lang_write_format(out, "__local shoal_block_type_%zu shoal_block_%zu[1];", id, id);
}

void shoal_lang_write_block_variables(lang_writer *out, const lang_item *kernel)
{
    const lang_program *program = out->program;
    for (size_t i = 0; i < program->hoisted_count; i++)
        if (word_at(program, kernel->name)->hoisted & program->hoisted[i]->hoisted_bit)
            write_block_variable(out, program->hoisted[i]);
    for (size_t at = kernel->body; at < kernel->range.end; at++)
        if (declared_at(program, at) && shoal_lang_is_hoisted(declared_at(program, at)))
            write_block_variable(out, declared_at(program, at));
}

bool shoal_lang_write_block_list(lang_writer *out, const lang_item *function, bool as_parameters)
{
    const lang_program *program = out->program;
    const lang_word *name = word_at(program, function->name);
    const char *separator = "";
    if (name->uses & SHOAL_USES_DYNAMIC_MEMORY) {
        shoal_lang_write(out, as_parameters ? "__local ulong2 *shoal_dynamic" : "shoal_dynamic");
        separator = ",";
    }
    if (name->variables) {
        shoal_lang_write(out, separator);
        shoal_lang_write(out, as_parameters ? "__global void **shoal_homes" : "shoal_homes");
        separator = ",";
    }
    for (size_t i = 0; i < program->hoisted_count; i++) {
        size_t id = program->hoisted[i]->name;
        if (!(name->hoisted & program->hoisted[i]->hoisted_bit))
            continue;
        shoal_lang_write(out, separator);
        if (as_parameters)
            shoal_lang_write_format(out, "__local shoal_block_type_%zu *", id);
        shoal_lang_write_format(out, "shoal_block_%zu", id);
        separator = ",";
    }
    return separator[0] != '\0';
}
