/* For C, C++ and CUDA: plain kernels around those that the runtime can't call as they are. */
#include "lang/kernels.h"

/* Each becomes whatever the kernel's parameter is, so that a wrapper needn't spell the types. */
static const char converters[] =
    "\n#line 1 \"<shoal/wrappers>\"\n"
    "template <class From> struct shoal_plain {"
    " From value; template <class T> operator T() const { return (T)value; } };\n"
    "template <int count, size_t size> struct shoal_struct {"
    " uint64_t words[count]; template <class T> operator T() const {"
    " static_assert(sizeof(T) == size, \"this struct's layout is too hard; pass it by pointer\");"
    " alignas(T) char bytes[size]; memcpy(bytes, words, size); return *(T *)bytes; } };\n";

void shoal_lang_write_opening(lang_writer *out)
{
    bool has_wrappers = false;
    for (const lang_kernel *kernel = out->program->kernels; kernel; kernel = kernel->next)
        has_wrappers |= kernel->item->is_wrapped;
    if (has_wrappers && is_for_cxx(out->program->context))
        shoal_lang_write(out, converters);
    for (const lang_variable *each = out->program->variables;
         each && target_of(out) != SHOAL_TARGET_CUDA; each = each->next)
        shoal_lang_write_format(out, "SHOAL_DECLARE_VARIABLE(%zu)\n", each->index);
}

static const char *type_of_word(const shoal_parameter_info *word)
{
    lang_declaration number = {.type = word->type};
    return word->flags & SHOAL_PARAMETER_POINTER ? "void *" : shoal_lang_type_text(&number);
}

static void write_head(lang_writer *out, const shoal_kernel_facts *facts)
{
    shoal_lang_write(out, target_of(out) == SHOAL_TARGET_CUDA ? "extern \"C\" __global__ void"
                                                              : "__global__ void");
    if (facts->max_threads)
        shoal_lang_write_format(out, "__launch_bounds__(%u)", facts->max_threads);
    shoal_lang_write(out, facts->symbol);
    shoal_lang_write(out, facts->info.parameter_count ? "(" : "(void");
    for (size_t i = 0; i < facts->info.parameter_count; i++)
        shoal_lang_write_format(out, "%s%s " WORD_NAME, i ? ", " : "",
                                type_of_word(facts->info.parameters[i]), i);
    shoal_lang_write(out, ") {");
}

static void write_words(lang_writer *out, size_t first, size_t count)
{
    for (size_t i = first; i < first + count; i++)
        shoal_lang_write_format(out, "%s(uint64_t)" WORD_NAME, i > first ? ", " : "{{", i);
    shoal_lang_write(out, "}}");
}

void shoal_lang_write_struct(lang_writer *out, const lang_symbol *parameter,
                             const shoal_parameter_info *info, size_t first)
{
    out->displaced++;
    shoal_lang_write_format(out, "(union { uint64_t words[%zu];", shoal_words_of(info));
    shoal_lang_write_type(out, parameter->declaration, IS_QUALIFIER);
    shoal_lang_write(out, "value; _Static_assert(sizeof(");
    shoal_lang_write_type(out, parameter->declaration, IS_QUALIFIER);
    shoal_lang_write_format(
        out, ") == %zu, \"this struct's layout is too hard; pass it by pointer\"); })", info->size);
    write_words(out, first, shoal_words_of(info));
    shoal_lang_write(out, ".value");
    out->displaced--;
}

static void write_arguments(lang_writer *out, const lang_kernel *kernel)
{
    const lang_program *program = out->program;
    const shoal_kernel_info *signature = &kernel->facts->signature;
    bool has_cxx = is_for_cxx(program->context);
    lang_range entry = shoal_lang_first_entry(program, kernel->item->parameters);
    for (size_t i = 0, word = 0; i < signature->parameter_count; i++) {
        const shoal_parameter_info *info = signature->parameters[i];
        shoal_lang_write(out, i ? "," : "");
        if (shoal_is_struct_value(info) && !has_cxx && parameter_of(program, entry)) {
            shoal_lang_write_struct(out, parameter_of(program, entry), info, word);
        } else if (shoal_is_struct_value(info)) {
            shoal_lang_write_format(out, "shoal_struct<%zu, %zu>", shoal_words_of(info),
                                    info->size);
            write_words(out, word, shoal_words_of(info));
        } else if (has_cxx) {
            shoal_lang_write_format(out, "shoal_plain<%s>{" WORD_NAME "}", type_of_word(info),
                                    word);
        } else {
            shoal_lang_write_format(out, WORD_NAME, word);
        }
        word += shoal_words_of(info);
        entry = shoal_lang_next_entry(program, entry);
    }
}

static void write_wrapper(lang_writer *out, const lang_kernel *kernel)
{
    const shoal_kernel_facts *facts = kernel->facts;
    shoal_lang_move_to(out, kernel->item->name);
    write_head(out, facts);
    size_t first = facts->info.parameter_count - facts->variable_count;
    for (size_t i = 0; i < facts->variable_count; i++)
        shoal_lang_write_format(out, "SHOAL_PLACE_VARIABLE(%zu, " WORD_NAME ");",
                                facts->variables[i], first + i);
    shoal_lang_write(out,
                     shoal_lang_full_name(out->program, kernel->item, kernel->item->name).bytes);
    shoal_lang_write_copy(out, kernel->arguments);
    bool takes_defaults =
        is_template(kernel->item) && kernel->arguments.start == kernel->arguments.end;
    shoal_lang_write(out, takes_defaults ? "<>(" : "(");
    write_arguments(out, kernel);
    shoal_lang_write(out, "); }");
}

static void write_size_check(lang_writer *out, const lang_variable *variable)
{
    if (variable->symbol->traits & IS_EXTERN)
        return;
    shoal_lang_move_to(out, variable->symbol->name);
    shoal_lang_write(out, "static_assert(sizeof(");
    shoal_lang_write(out, variable->facts->info.name);
    shoal_lang_write_format(out, ") == %zu, \"this variable's layout is too hard to work out\");",
                            variable->facts->bytes);
}

/* On the CPU the source's own variables are never changed, and so hold the initial values. */
static void write_initialiser(lang_writer *out, const shoal_translation *translation)
{
    const shoal_kernel_facts *facts = &translation->kernels[translation->kernel_count - 1];
    write_head(out, facts);
    for (size_t i = 0; i < facts->variable_count; i++) {
        const shoal_variable_facts *variable = &translation->variables[facts->variables[i]];
        shoal_lang_write_format(out, "memcpy(" WORD_NAME ", (const void *)&", i);
        shoal_lang_write(out, variable->info.name);
        shoal_lang_write_format(out, ", %zu);", variable->bytes);
    }
    shoal_lang_write(out, "}");
}

void shoal_lang_write_wrappers(lang_writer *out)
{
    const lang_program *program = out->program;
    for (const lang_kernel *kernel = program->kernels; kernel; kernel = kernel->next)
        if (kernel->item->is_wrapped)
            write_wrapper(out, kernel);
    for (const lang_variable *each = program->variables; each; each = each->next)
        write_size_check(out, each);
    if (program->context->translation.has_initialiser)
        write_initialiser(out, &program->context->translation);
}
