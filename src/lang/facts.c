/* What each function reaches. Facts belong to names, so overloads and C++ members share theirs. */
#include "lang/kernels.h"

typedef struct reach {
    uint32_t uses;
    uint64_t hoisted, variables;
} reach;

/* Only OpenCL needs to move them. */
static void number_block_variables(lang_program *program)
{
    for (size_t at = 1; at < program->count; at++) {
        lang_symbol *symbol = declared_at(program, at);
        if (!symbol || symbol->storage != STORED_IN_BLOCK || is_kernel(symbol->item) ||
            !symbol->item->is_kept)
            continue;
        if (program->hoisted_count == MOST_HOISTED)
            REFUSE_AT(program, at,
                      "at most %d __shared__ variables may be declared outside kernels; declare "
                      "this one in a kernel, and pass a pointer",
                      MOST_HOISTED);
        symbol->hoisted_bit = (uint64_t)1 << program->hoisted_count;
        program->hoisted[program->hoisted_count++] = symbol;
    }
}

static reach reach_of(const lang_program *program, const lang_item *item)
{
    reach found = {0};
    FOR_EACH_KEPT_TOKEN (at, program, item) {
        const lang_symbol *symbol = program->notes[at].symbol;
        if (symbol && symbol->storage != STORED_PLAINLY) {
            found.uses |= symbol->storage == STORED_IN_BLOCK ? SHOAL_USES_BLOCK_MEMORY
                                                             : SHOAL_USES_DYNAMIC_MEMORY;
            found.hoisted |= symbol->hoisted_bit;
        }
        if (symbol && symbol->variable && symbol->name != at)
            found.variables |= bit_of(symbol->variable);
        if (shoal_lang_refers_outward(program, at)) {
            found.uses |= word_at(program, at)->uses;
            found.hoisted |= word_at(program, at)->hoisted;
            found.variables |= word_at(program, at)->variables;
        }
    }
    return found;
}

/* True if that is news. */
static bool add_reach(lang_word *name, reach more)
{
    bool grows = (more.uses & ~name->uses) || (more.hoisted & ~name->hoisted) ||
                 (more.variables & ~name->variables);
    name->uses |= more.uses;
    name->hoisted |= more.hoisted;
    name->variables |= more.variables;
    return grows;
}

/* A class passes on what any of its methods reaches. */
static bool spread_reach(const lang_program *program, const lang_item *item)
{
    if (!item->is_kept || item->kind == ITEM_INSTANCE || item->kind == ITEM_NAMESPACE)
        return false;
    reach found = reach_of(program, item);
    if (!item->name)
        found.hoisted = 0;
    /* An operator has no name that calls it, so every kernel is taken to. */
    bool grows = item->parameters && !item->name && add_reach(program->context->nothing, found);
    for (const lang_name *name = item->names; name; name = name->next)
        grows |= add_reach(name->word, found);
    return grows;
}

/* By its address: neither `x + tile[i]` nor `&x[tile[i]]` is in the tile. */
static bool mentions_block_memory(const lang_program *program, lang_range value)
{
    for (size_t at = value.start; at < value.end;
         at = id_at(program, at) == '[' ? skip(program, at) : at + 1) {
        spend(program->context, 1);
        const lang_symbol *symbol = program->notes[at].symbol;
        if (!symbol || (symbol->storage == STORED_PLAINLY && !symbol->points_into_block))
            continue;
        unsigned levels = symbol->stars + symbol->dimensions;
        for (size_t next = at + 1; levels && id_at(program, next) == '['; levels--)
            next = skip(program, next);
        if (levels || id_at(program, at - 1) == '&')
            return true;
    }
    return false;
}

static void follow_arguments(const lang_program *program, const lang_item *callee, size_t opening)
{
    lang_range entry = shoal_lang_first_entry(program, callee->parameters);
    FOR_EACH_ENTRY (argument, program, opening) {
        if (!entry.start)
            return;
        lang_symbol *parameter = parameter_of(program, entry);
        if (parameter && parameter->stars && mentions_block_memory(program, argument))
            parameter->points_into_block = true;
        entry = shoal_lang_next_entry(program, entry);
    }
}

static void follow_block_pointers(const lang_program *program, const lang_item *item)
{
    for (size_t at = item->range.start; at < item->range.end; at++) {
        lang_symbol *symbol = declared_at(program, at);
        const lang_declaration *cast = program->notes[at].declaration;
        const lang_item *callee = function_at(program, at);
        if (symbol && symbol->stars) {
            symbol->points_into_block |=
                (symbol->traits & IS_UBUF) || mentions_block_memory(program, symbol->origin);
        } else if (cast && cast->place == IN_CAST && cast->symbols->stars) {
            size_t operand = cast->end + 1 + (id_at(program, cast->end + 1) == '&');
            cast->symbols->points_into_block =
                mentions_block_memory(program, (lang_range){operand, skip(program, operand)});
        } else if (callee && at != item->name && id_at(program, at + 1) == '(') {
            follow_arguments(program, callee, at + 1);
        }
    }
}

/* As in `v[i] += v[i + 1]`, the step of a reduction. */
static bool is_stored_and_read_at_once(const lang_program *program, const lang_symbol *symbol)
{
    bool is_stored = false;
    bool is_read = false;
    for (size_t at = symbol->name + 1; at < symbol->item->range.end; at++) {
        spend(program->context, 1);
        if (id_at(program, at) == ';')
            is_stored = is_read = false;
        if (program->notes[at].symbol != symbol)
            continue;
        size_t end = at + 1;
        while (id_at(program, end) == '[')
            end = skip(program, end);
        const lang_word *sign = word_at(program, end);
        bool updates = sign->length == 2 && sign->text[1] == '=' && strchr("+-*/&|^", *sign->text);
        is_stored |= updates || sign->id == '=';
        is_read |= sign->id != '=';
        if (is_stored && is_read)
            return true;
    }
    return false;
}

/* A function that has its lanes meet is taken to know. So is one that has barriers, and reads and
 * stores in separate steps. */
static bool seems_to_need_lockstep(const lang_program *program, const lang_symbol *symbol)
{
    uint32_t uses = word_at(program, symbol->item->name)->uses;
    return !(uses & SHOAL_USES_WARPS) && (!(uses & SHOAL_USES_BARRIER) || !symbol->name ||
                                          is_stored_and_read_at_once(program, symbol));
}

static void warn_of_volatile(const lang_program *program)
{
    /* Callers mostly come after what they call. */
    for (const lang_item *item = program->last_item; item; item = item->previous)
        if (item->is_kept)
            follow_block_pointers(program, item);

    const lang_token *latest = &program->tokens[0];
    for (size_t at = 1; at < program->count; at++) {
        const lang_declaration *declaration = program->notes[at].declaration;
        const lang_symbol *symbol = declaration ? declaration->symbols : NULL;
        const lang_token *token = &program->tokens[at];
        if (!symbol || !symbol->item->is_kept || !(symbol->traits & IS_VOLATILE) ||
            (symbol->storage == STORED_PLAINLY && !symbol->points_into_block) ||
            (token->line == latest->line && token->file == latest->file))
            continue;
        if (!seems_to_need_lockstep(program, symbol))
            continue;
        shoal_lang_warn(program->context, token,
                        "volatile block memory suggests code that expects a warp to run in "
                        "lockstep, which no device promises; put __syncthreads() or __syncwarp() "
                        "between the steps");
        latest = token;
    }
}

void shoal_lang_find_facts(lang_program *program)
{
    if (program->context->source->target == SHOAL_TARGET_OPENCL)
        number_block_variables(program);
    for (bool grows = true; grows;) {
        grows = false;
        for (const lang_item *item = program->first_item; item; item = item->next)
            grows |= spread_reach(program, item);
    }
    warn_of_volatile(program);
}
