#include "lang/spaces.h"

#include <string.h>

/* `levels` subscripts, or stars, lead from a value to elements in `space`. */
typedef struct trace {
    long levels;
    lang_space space;
} trace;

static lang_space written_space(const lang_symbol *symbol)
{
    if (symbol->traits & IS_UBUF)
        return SPACE_LOCAL;
    return symbol->traits & IS_GM ? SPACE_GLOBAL : SPACE_UNKNOWN;
}

static trace trace_symbol(lang_writer *out, const lang_symbol *symbol)
{
    return (trace){symbol->stars + symbol->dimensions, shoal_lang_space_of(out, symbol)};
}

static trace trace_value(lang_writer *out, lang_range value);
static trace trace_operand(lang_writer *out, size_t *at);

static const lang_symbol *cast_at(const lang_program *program, size_t opening)
{
    const lang_declaration *declaration = program->notes[opening + 1].declaration;
    bool is_cast = id_at(program, opening) == '(' && declaration && declaration->place == IN_CAST;
    return is_cast ? declaration->symbols : NULL;
}

static trace trace_primary(lang_writer *out, size_t at)
{
    const lang_program *program = out->program;
    const lang_symbol *symbol = program->notes[at].symbol;
    const lang_item *callee = function_at(program, at);
    if (id_at(program, at) == '(' || id_at(program, at) == '{')
        return trace_value(out, (lang_range){at + 1, program->notes[at].partner});
    if (word_at(program, at)->kind == KIND_STRING)
        return (trace){1, SPACE_CONSTANT};
    if (callee && callee->result && callee->result->stars && id_at(program, at + 1) == '(')
        return (trace){callee->result->stars + callee->result->dimensions,
                       shoal_lang_instance_for(out, at)->spaces[callee->result->slot]};
    if (symbol && (symbol->role == ROLE_VARIABLE || symbol->role == ROLE_CONSTANT))
        return trace_symbol(out, symbol);
    return (trace){0};
}

static trace trace_postfixes(lang_writer *out, size_t *at, trace value)
{
    const lang_program *program = out->program;
    for (;; *at = skip(program, *at)) {
        int id = id_at(program, *at);
        if (id == '[') {
            value.levels--;
        } else if ((id == '.' || id == ID_ARROW) && is_identifier(word_at(program, *at + 1))) {
            const lang_symbol *member = word_at(program, ++*at)->member;
            value.levels = member ? member->stars + member->dimensions : 0;
            if (member && member->stars)
                value.space = shoal_lang_space_of(out, member);
        } else if (id != '(' && id != ID_STEP) {
            return value;
        }
    }
}

static bool is_prefix(int id)
{
    return id == '&' || id == '*' || id == '-' || id == '+' || id == '!' || id == '~' ||
           id == ID_STEP || id == ID_SIZEOF;
}

/* Moves `*at` past a unary expression. */
static trace trace_operand(lang_writer *out, size_t *at)
{
    const lang_program *program = out->program;
    size_t start = *at;
    int id = id_at(program, start);
    if (start >= program->count || (word_at(program, start)->kind == KIND_PUNCTUATOR &&
                                    !is_prefix(id) && id != '(' && id != '{'))
        return (trace){0};
    descend(program->context, &program->tokens[start]);
    const lang_symbol *cast = cast_at(program, start);
    trace value = {0};
    *at = skip(program, start);
    if (id == ID_SIZEOF && id_at(program, *at) == '(') {
        *at = skip(program, *at);
    } else if (is_prefix(id)) {
        value = trace_operand(out, at);
        value.levels = id == '!' || id == ID_SIZEOF ? 0 : value.levels + (id == '&') - (id == '*');
    } else if (cast && id_at(program, *at) == '{') {
        *at = skip(program, *at);
        value = trace_postfixes(out, at, (trace){cast->dimensions, SPACE_PRIVATE});
    } else if (cast) {
        (void)trace_operand(out, at);
        if (cast->stars)
            value = trace_symbol(out, cast);
    } else {
        value = trace_postfixes(out, at, trace_primary(out, start));
    }
    ascend(program->context);
    return value;
}

/* The first operand that is an address, other than in the condition of a `?`. */
static trace trace_value(lang_writer *out, lang_range value)
{
    const lang_program *program = out->program;
    trace found = {0};
    bool is_choice = false;
    for (size_t at = value.start; at < value.end; at = skip(program, at)) {
        size_t start = at;
        trace operand = trace_operand(out, &at);
        if (id_at(program, at) == '?' && at < value.end) {
            if (is_choice && found.levels > 0)
                break;
            is_choice = true;
            found = (trace){0};
        } else if (found.levels <= 0 && (operand.levels > 0 || !found.space) &&
                   !shoal_lang_is_null(program, (lang_range){start, at})) {
            found = operand;
        }
    }
    return found;
}

static lang_space require_space(const lang_writer *out, trace value, size_t at)
{
    if (value.levels <= 0 || !value.space)
        REFUSE_AT(
            out->program, at,
            "OpenCL needs to know which memory this pointer points into; give its type, or a "
            "cast of it, the qualifier __gm__ for global memory or __ubuf__ for block memory");
    return value.space;
}

static lang_space space_of_result(lang_writer *out, const lang_item *function)
{
    const lang_program *program = out->program;
    spend(program->context, function->range.end - function->body);
    for (size_t at = function->body; at < function->range.end; at++) {
        if (id_at(program, at) != ID_RETURN)
            continue;
        lang_range value = {at + 1, shoal_lang_end_of_value(program, at + 1)};
        if (!shoal_lang_is_null(program, value))
            return require_space(out, trace_value(out, value), at);
    }
    return SPACE_GLOBAL;
}

static lang_space follow_pointer(lang_writer *out, const lang_symbol *symbol)
{
    const lang_declaration *declaration = symbol->declaration;
    if (symbol == symbol->item->result)
        return space_of_result(out, symbol->item);
    if (declaration->place == IN_CAST) {
        size_t end = declaration->end + 1;
        trace operand = trace_operand(out, &end);
        lang_range range = {declaration->end + 1, end};
        if (range.start == range.end || shoal_lang_is_null(out->program, range))
            return SPACE_GLOBAL;
        return require_space(out, operand, declaration->end);
    }
    if (!symbol->origin.start)
        return SPACE_GLOBAL;
    return require_space(out, trace_value(out, symbol->origin), symbol->name);
}

lang_space shoal_lang_space_of(lang_writer *out, const lang_symbol *symbol)
{
    const lang_declaration *declaration = symbol->declaration;
    if (!symbol->stars) {
        if (symbol->storage != STORED_PLAINLY)
            return SPACE_LOCAL;
        if (symbol->variable)
            return SPACE_GLOBAL;
        return declaration && declaration->place == IN_FILE ? SPACE_CONSTANT : SPACE_PRIVATE;
    }
    if (written_space(symbol))
        return written_space(symbol);
    if (!out->instance || out->instance->function != symbol->item ||
        declaration->place == IN_STRUCT || symbol->storage != STORED_PLAINLY)
        return SPACE_GLOBAL;
    lang_space *space = &out->instance->spaces[symbol->slot];
    if (!*space) {
        *space = SPACE_PENDING;
        *space = follow_pointer(out, symbol);
    }
    return *space == SPACE_PENDING ? SPACE_UNKNOWN : *space;
}

/* Fills in the key and the parameters' spaces. */
static void match_arguments(lang_writer *out, size_t name, lang_instance *instance)
{
    const lang_program *program = out->program;
    lang_text key = {0};
    shoal_lang_append(program->context, &key, "", 0);
    lang_range argument = shoal_lang_first_entry(program, name + 1);
    FOR_EACH_ENTRY (entry, program, instance->function->parameters) {
        const lang_symbol *parameter = parameter_of(program, entry);
        if (parameter && parameter->stars) {
            lang_space space = written_space(parameter);
            if (!space && argument.start && !shoal_lang_is_null(program, argument))
                space = require_space(out, trace_value(out, argument), argument.start);
            char letter = (char)(space ? space : SPACE_GLOBAL);
            instance->spaces[parameter->slot] = (lang_space)letter;
            shoal_lang_append(program->context, &key, &letter, 1);
        }
        argument = shoal_lang_next_entry(program, argument);
    }
    instance->key = key.bytes;
}

const lang_instance *shoal_lang_instance_for(lang_writer *out, size_t at)
{
    lang_program *program = out->program;
    lang_context *context = program->context;
    lang_item *function = function_at(program, at);
    const char *name = word_at(program, at)->text;
    if (!out->instance || id_at(program, at + 1) != '(')
        REFUSE_AT(program, at, "OpenCL can only call the function '%s', and only from a function",
                  name);
    if (is_kernel(function))
        REFUSE_AT(program, at, "'%s' is a kernel; call a __device__ function instead", name);
    if (function->overload)
        REFUSE_AT(program, function->name,
                  "OpenCL has no overloading; give each '%s' a name of its own", name);

    lang_instance *instance = NEW(context, lang_instance);
    *instance = (lang_instance){.function = function, .output = out->instance->output};
    instance->spaces = NEW_ARRAY(context, lang_space, function->symbol_count);
    match_arguments(out, at, instance);
    for (const lang_instance *known = function->instances; known; known = known->next) {
        spend(context, 1);
        if (!known->is_written)
            REFUSE_AT(program, at, "OpenCL has no recursion; write '%s' with a loop", name);
        if (strcmp(known->key, instance->key) == 0)
            return known;
    }
    instance->next = function->instances;
    function->instances = instance;
    shoal_lang_write_instance(program, instance);
    return instance;
}
