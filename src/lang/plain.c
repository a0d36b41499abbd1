/* The text for C, C++ and CUDA, which lang.h describes. */
#include "lang/kernels.h"

static size_t write_block_declaration(lang_writer *out, const lang_declaration *declaration)
{
    bool is_dynamic = declaration->symbols->storage == STORED_DYNAMICALLY;
    if (is_dynamic && target_of(out) != SHOAL_TARGET_CUDA)
        return declaration->end + (declaration->place == IN_FILE);
    shoal_lang_write(out, is_dynamic ? "extern __shared__" : "__shared__");
    shoal_lang_write_type(out, declaration, IS_EXTERN | IS_STATIC | IS_SHARED | IS_DEVICE);
    return declaration->specifiers.end;
}

/* The end of `&tile[i][j]` as an atomic's first argument, or 0. */
static size_t end_of_block_address(const lang_program *program, size_t at)
{
    const lang_symbol *symbol = id_at(program, at) == '&' ? program->notes[at + 1].symbol : NULL;
    if (!symbol || symbol->storage == STORED_PLAINLY || symbol->stars ||
        id_at(program, at - 1) != '(' || id_at(program, at - 2) != ID_ATOMIC)
        return 0;
    size_t end = at + 2;
    for (unsigned i = 0; i < symbol->dimensions && id_at(program, end) == '['; i++)
        end = skip(program, end);
    return id_at(program, end) == ',' ? end : 0;
}

/* The name in the use of a variable that starts at `at`, as `limit` or `tables::limit` does; or 0.
 */
static size_t find_variable(const lang_writer *out, size_t at)
{
    const lang_program *program = out->program;
    if (id_at(program, at - 1) == ID_USING || id_at(program, at - 1) == ID_SCOPE ||
        (id_at(program, at) == ID_SCOPE && is_identifier(word_at(program, at - 1))))
        return 0;
    at += id_at(program, at) == ID_SCOPE;
    while (word_at(program, at)->is_namespace && id_at(program, at + 1) == ID_SCOPE)
        at += 2;
    const lang_symbol *symbol = program->notes[at].symbol;
    bool is_use = symbol && symbol->variable && id_at(program, at + 1) != '(';
    return is_use && out->is_in_code ? at : 0;
}

static size_t write_variable(lang_writer *out, lang_range name)
{
    shoal_lang_write(out, "SHOAL_VARIABLE(");
    for (size_t at = name.start; at < name.end; at++)
        shoal_lang_write(out, word_at(out->program, at)->text);
    shoal_lang_write_format(out, ", %zu)",
                            out->program->notes[name.end - 1].symbol->variable->index);
    return name.end;
}

/* `std::sqrt` becomes `::sqrt`, and `cuda::std` becomes `std`. Returns the next token to write, or
 * 0. What is a macro here can't follow a `::`. */
static size_t skip_std(const lang_program *program, size_t at)
{
    if (id_at(program, at + 1) != ID_SCOPE)
        return 0;
    const lang_word *name = word_at(program, at + 2);
    if (has_name(program, at, "cuda") && has_name(program, at + 2, "std"))
        return at + 2;
    if (!has_name(program, at, "std") || name->is_in_std)
        return 0;
    return at + 1 + (name->id == '(');
}

/* nvcc takes `__shared__ alignas(16) T`, where C++ allows only the compilers' own attribute. */
static size_t write_late_alignment(lang_writer *out, size_t at)
{
    lang_declaration type;
    size_t end = skip(out->program, at + 1);
    bool is_type = shoal_lang_read_type(out->program, at + 2, &type) &&
                   (type.type || out->program->notes[at + 2].symbol);
    shoal_lang_write(out, is_type ? "__attribute__((aligned(alignof" : "__attribute__((aligned(");
    shoal_lang_write_range(out, (lang_range){at + 1, end});
    shoal_lang_write(out, ")))");
    return end;
}

/* NVRTC refuses `[] __device__ (...)`, and a lambda in a kernel needs no mark. */
static bool marks_a_lambda(const lang_program *program, size_t at)
{
    at -= (word_at(program, at - 1)->traits & IS_HOST) != 0;
    return id_at(program, at - 1) == ']' && id_at(program, at - 2) != ']';
}

/* The CPU's prelude may have a macro of a name that the source has claimed. */
static bool needs_guard(const lang_writer *out, size_t at)
{
    const lang_token *token = &out->program->tokens[at];
    return token->word->is_claimed && !token->is_built_in && id_at(out->program, at + 1) == '(' &&
           target_of(out) != SHOAL_TARGET_CUDA;
}

/* nvcc lets a file have a constant of this name. */
static bool hides_warp_size(const lang_program *program, size_t at)
{
    const lang_symbol *symbol = program->notes[at].symbol;
    return symbol && symbol->is_at_file_scope && symbol->role == ROLE_CONSTANT &&
           is_for_cxx(program->context) && has_name(program, at, "warpSize");
}

static size_t plain_rule(lang_writer *out, size_t at)
{
    const lang_note *note = &out->program->notes[at];
    const lang_symbol *first = note->declaration ? note->declaration->symbols : NULL;
    if (first && first->storage != STORED_PLAINLY)
        return write_block_declaration(out, note->declaration);
    /* C++17 has no `register`, and the CPU inlines a whole kernel. */
    uint32_t dropped = IS_REGISTER | (target_of(out) == SHOAL_TARGET_CUDA ? 0 : IS_NOINLINE);
    if (word_at(out->program, at)->traits & dropped)
        return at + 1;
    if (target_of(out) == SHOAL_TARGET_CXX && has_name(out->program, at, "alignas") &&
        (word_at(out->program, at - 1)->traits & (IS_QUALIFIER | IS_TYPE_KEYWORD)) &&
        id_at(out->program, at + 1) == '(')
        return write_late_alignment(out, at);
    if (skip_std(out->program, at))
        return skip_std(out->program, at);
    size_t variable = target_of(out) == SHOAL_TARGET_CUDA ? 0 : find_variable(out, at);
    if (variable && !declared_at(out->program, variable))
        return write_variable(out, (lang_range){at, variable + 1});
    size_t end = target_of(out) == SHOAL_TARGET_CUDA ? 0 : end_of_block_address(out->program, at);
    if (end) {
        shoal_lang_write(out, "shoal_in_block_memory(&");
        shoal_lang_write_range(out, (lang_range){at + 1, end});
        shoal_lang_write(out, ")");
        return end;
    }
    end = target_of(out) == SHOAL_TARGET_CXX ? shoal_lang_end_of_guess(out->program, at + 1) : 0;
    if (end) {
        shoal_lang_write(out, word_at(out->program, at)->text);
        shoal_lang_write(out, "shoal_guess(&");
        shoal_lang_write_range(out, (lang_range){at + 1, end});
        shoal_lang_write(out, ")");
        return end;
    }
    if (note->symbol && note->symbol->storage == STORED_DYNAMICALLY &&
        target_of(out) != SHOAL_TARGET_CUDA)
        shoal_lang_write_dynamic(out, note->symbol, "", "shoal_dynamic_block_memory()");
    else if (word_at(out->program, at)->traits & (IS_DEVICE | IS_AICORE))
        shoal_lang_write(out, marks_a_lambda(out->program, at) ? "" : "__device__");
    else if (hides_warp_size(out->program, at))
        shoal_lang_write(out, "warpSize" SHOAL_RENAMED);
    else if (needs_guard(out, at))
        shoal_lang_write_format(out, "%s SHOAL_NO_MACRO", word_at(out->program, at)->text);
    else
        return shoal_lang_common_rule(out, at);
    return at + 1;
}

/* Defined here, and no template, member or friend. */
static bool can_be_static(const lang_program *program, const lang_item *item)
{
    int before = item->name ? id_at(program, item->name - 1) : ID_NONE;
    return word_at(program, item->name)->function && item->head == item->range.start &&
           before != ID_SCOPE && before != '~' && !word_at(program, item->name)->is_befriended;
}

static void write_function(lang_writer *out, const lang_item *item)
{
    const lang_program *program = out->program;
    uint32_t unwanted = IS_KERNEL | IS_DEVICE | IS_AICORE | IS_HOST;
    const char *prefix = "__device__";
    if (is_kernel(item)) {
        unwanted |= IS_STATIC | IS_EXTERN | IS_INLINE | IS_FORCEINLINE | IS_NOINLINE;
        if (target_of(out) == SHOAL_TARGET_CUDA)
            prefix = item->is_wrapped ? "__device__ __forceinline__" : "extern \"C\" __global__";
        else
            prefix = is_template(item) ? "inline" : "__global__";
    } else if (target_of(out) != SHOAL_TARGET_CUDA && can_be_static(program, item)) {
        /* So that one kernel's build is without the code and block memory of the others' functions,
         * and because in C an `inline` without `static` defines nothing to link to. */
        unwanted |= IS_STATIC | IS_EXTERN | (target_of(out) == SHOAL_TARGET_C ? IS_CONSTEXPR : 0);
        prefix = "static __device__";
    }
    if (item->traits & IS_FORCEINLINE)
        unwanted |= IS_INLINE;

    shoal_lang_write_range(out, (lang_range){item->range.start, item->head});
    size_t at = item->head;
    while (id_at(program, at) == '[') /* [[attributes]] must come first, and can be done without */
        at = skip(program, at);
    shoal_lang_move_to(out, at);
    shoal_lang_write(out, prefix);
    while (at < item->parameters) {
        shoal_lang_move_to(out, at);
        if (item->is_wrapped && id_at(program, at) == ID_LAUNCH_BOUNDS)
            at = skip(program, at + 1);
        else
            at = word_at(program, at)->traits & unwanted ? at + 1 : plain_rule(out, at);
    }
    shoal_lang_write_range(out, (lang_range){at, item->range.end});
}

/* A variable that the host reaches is on the device, and has a name in the module. */
static void write_other(lang_writer *out, const lang_item *item)
{
    const lang_program *program = out->program;
    const lang_declaration *declaration = program->notes[item->head].declaration;
    size_t at = item->range.start;
    shoal_lang_move_to(out, at);
    if (declaration && declaration->symbols && declaration->symbols->variable &&
        target_of(out) == SHOAL_TARGET_CUDA) {
        shoal_lang_write(out, item->traits & (IS_DEVICE | IS_CONSTANT) ? "" : "__device__");
        shoal_lang_write_type(out, declaration, IS_STATIC);
        at = declaration->specifiers.end;
    } else if (item->kind == ITEM_NAMESPACE && !item->names && id_at(program, at) != '}') {
        shoal_lang_write(out, "inline namespace " UNNAMED_SPACE);
        at = item->range.end - 1;
    }
    shoal_lang_write_range(out, (lang_range){at, item->range.end});
}

lang_text shoal_lang_write_plain(lang_program *program)
{
    lang_writer out = {program, .rule = plain_rule};
    shoal_lang_write_opening(&out);
    for (const lang_item *item = program->first_item; item; item = item->next) {
        const lang_declaration *declaration = program->notes[item->head].declaration;
        out.is_in_code = item->parameters || (declaration && declaration->body);
        if (is_written(item))
            (item->parameters ? write_function : write_other)(&out, item);
    }
    shoal_lang_write_wrappers(&out);
    shoal_lang_write(&out, "\n");
    return out.text;
}
