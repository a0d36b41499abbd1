/* The heads of OpenCL's kernels, and the program's variables, which OpenCL C 1.2 lacks. Each
 * variable is a buffer. A kernel lists their addresses in shoal_homes, and hands that to its
 * functions. */
#include "lang/opencl_parts.h"

static bool is_restricted(const lang_program *program, const lang_item *kernel, const char *name)
{
    FOR_EACH_ENTRY (entry, program, kernel->parameters) {
        const lang_symbol *parameter = parameter_of(program, entry);
        if (parameter && has_name(program, parameter->name, name))
            return parameter->traits & IS_RESTRICT;
    }
    return false;
}

static void write_words(lang_writer *out, const shoal_kernel_facts *facts, const lang_item *item)
{
    shoal_lang_write(out, facts->uses & SHOAL_USES_WARPS ? "__kernel SHOAL_IN_WARPS void"
                                                         : "__kernel void");
    shoal_lang_write(out, facts->symbol);
    const char *separator = "(";
    for (size_t i = 0; i < facts->info.parameter_count; i++, separator = ", ") {
        const shoal_parameter_info *word = facts->info.parameters[i];
        lang_declaration number = {.type = word->type};
        if (word->flags & SHOAL_PARAMETER_POINTER)
            shoal_lang_write_format(
                out, "%s__global %schar *%s shoal_base_%zu, ulong shoal_offset_%zu", separator,
                word->flags & SHOAL_PARAMETER_CONST ? "const " : "",
                item && is_restricted(out->program, item, word->name) ? "restrict" : "", i, i);
        else
            shoal_lang_write_format(out, "%s%s " WORD_NAME, separator,
                                    shoal_lang_type_text(&number), i);
    }
    if (facts->uses & SHOAL_USES_DYNAMIC_MEMORY)
        shoal_lang_write_format(out, "%s__local ulong2 *shoal_dynamic) {", separator);
    else
        shoal_lang_write(out, separator[0] == '(' ? "(void) {" : ") {");
    for (size_t i = 0; i < facts->info.parameter_count; i++)
        if (facts->info.parameters[i]->flags & SHOAL_PARAMETER_POINTER)
            shoal_lang_write_format(out,
                                    "__global void *" WORD_NAME
                                    " = (__global void *)(shoal_base_%zu + shoal_offset_%zu);",
                                    i, i, i);
}

static void write_as_variable(lang_writer *out, const lang_symbol *parameter,
                              const shoal_parameter_info *info, size_t word)
{
    shoal_lang_write_parameter(out, parameter);
    shoal_lang_write(out, "=");
    if (shoal_is_struct_value(info))
        shoal_lang_write_struct(out, parameter, info, word);
    else
        shoal_lang_write_format(out, WORD_NAME, word);
    shoal_lang_write(out, ";");
}

/* A pointer arrives as a buffer and an offset, and a number in a type that OpenCL lets a host
 * pass. The parameters as written are the kernel's first variables. */
void shoal_lang_write_kernel_head(lang_writer *out, const lang_kernel *kernel)
{
    const lang_program *program = out->program;
    const shoal_kernel_facts *facts = kernel->facts;
    write_words(out, facts, kernel->item);
    const shoal_parameter_info *const *info = facts->signature.parameters;
    size_t word = 0;
    FOR_EACH_ENTRY (entry, program, kernel->item->parameters) {
        const lang_symbol *parameter = shoal_lang_require_parameter(program, entry);
        if (parameter->name)
            write_as_variable(out, parameter, *info, word);
        word += shoal_words_of(*info++);
    }
    if (facts->variable_count)
        shoal_lang_write_format(out, "__global void *shoal_homes[%zu];",
                                program->context->translation.variable_count);
    for (size_t i = 0; i < facts->variable_count; i++)
        shoal_lang_write_format(out, "shoal_homes[%zu] = " WORD_NAME ";", facts->variables[i],
                                word + i);
    shoal_lang_write_block_variables(out, kernel->item);
}

void shoal_lang_write_variable(lang_writer *out, const lang_symbol *symbol)
{
    const lang_program *program = out->program;
    const lang_variable *variable = symbol->variable;
    if (variable->symbol != symbol)
        return;
    shoal_lang_write(out, "typedef");
    shoal_lang_write_type(out, symbol->declaration, PLACEMENT);
    shoal_lang_write_format(out, "shoal_variable_%zu", variable->index);
    size_t at = symbol->name + 1;
    if (id_at(program, at) == '[' && id_at(program, at + 1) == ']') {
        size_t rows = 0;
        FOR_EACH_ENTRY (entry, program, symbol->initialiser.start)
            rows++;
        shoal_lang_write_format(out, "[%zu]", rows);
        at += 2;
    }
    shoal_lang_write_range(out, (lang_range){at, symbol->declarator.end});
    shoal_lang_write_format(out,
                            "; _Static_assert(sizeof(shoal_variable_%zu) == %zu, \"this variable's "
                            "layout is too hard to work out\");",
                            variable->index, variable->facts->bytes);
    if (!variable->has_value)
        return;
    shoal_lang_write_format(out, "__constant shoal_variable_%zu shoal_value_%zu =", variable->index,
                            variable->index);
    shoal_lang_write_range(out, symbol->initialiser);
    shoal_lang_write(out, ";");
}

void shoal_lang_write_initialiser(lang_writer *out)
{
    const shoal_translation *translation = &out->program->context->translation;
    const shoal_kernel_facts *facts = &translation->kernels[translation->kernel_count - 1];
    write_words(out, facts, NULL);
    for (size_t i = 0; i < facts->variable_count; i++)
        shoal_lang_write_format(
            out, "memcpy(" WORD_NAME ", (__constant void *)&shoal_value_%zu, %zu);", i,
            facts->variables[i], translation->variables[facts->variables[i]].bytes);
    shoal_lang_write(out, "}");
}
