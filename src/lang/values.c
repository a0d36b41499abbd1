/* Integer constants that are made of other constants, template arguments, casts and sizeof. */
#include <inttypes.h>

#include "lang/preprocess.h"
#include "lang/types.h"

enum { WARP_SIZE = 32 };

static bool value_of_symbol(lang_program *program, const lang_symbol *symbol,
                            const lang_binding *bindings, uint64_t *value)
{
    const lang_binding *bound = shoal_lang_binding_of(symbol, bindings);
    if (bound)
        return shoal_lang_value_of(program, bound->argument, bound->around, value);
    lang_range given = symbol->initialiser;
    if (id_at(program, given.start) == '{')
        given = (lang_range){given.start + 1, given.end - 1};
    if (symbol->role != ROLE_ENUMERATOR)
        return symbol->is_read_only && !symbol->stars && !symbol->dimensions &&
               shoal_lang_value_of(program, given, bindings, value);
    *value = 0;
    bool is_known = !given.start || shoal_lang_value_of(program, given, bindings, value);
    *value += symbol->steps;
    return is_known;
}

static bool size_of(lang_program *program, lang_range operand, const lang_binding *bindings,
                    uint64_t *value)
{
    const lang_symbol *symbol = program->notes[operand.start].symbol;
    bool is_variable = symbol && symbol->role == ROLE_VARIABLE && operand.end == operand.start + 1;
    /* No struct can hold itself, so this follows no pointer for ever. */
    unsigned depth = program->pointer_depth;
    program->pointer_depth = depth > 0;
    *value = bytes_of(is_variable ? shoal_lang_type_of(program, symbol, bindings)
                                  : shoal_lang_type_in(program, operand, bindings));
    program->pointer_depth = depth;
    return *value != 0;
}

/* Reads the name at `*at`, and any operand of sizeof. */
static bool value_of_name(lang_program *program, size_t *at, const lang_binding *bindings,
                          uint64_t *value)
{
    size_t name = (*at)++;
    const lang_symbol *symbol = program->notes[name].symbol;
    int id = id_at(program, name);
    if (symbol)
        return value_of_symbol(program, symbol, bindings, value);
    if (has_name(program, name, "sizeof") && id_at(program, *at) == '(') {
        *at = skip(program, *at);
        return size_of(program, (lang_range){name + 2, *at - 1}, bindings, value);
    }
    *value = id == ID_TRUE ? 1 : id == ID_FALSE ? 0 : WARP_SIZE;
    return id == ID_TRUE || id == ID_FALSE || has_name(program, name, "warpSize");
}

/* The end of a namespace's qualifier or a cast to an integer at `at`, which add nothing; or 0. */
static size_t skip_inert(const lang_program *program, size_t at)
{
    const lang_declaration *cast =
        id_at(program, at) == '(' ? program->notes[at + 1].declaration : NULL;
    if (cast)
        return cast->type && cast->type <= SHOAL_I64 ? cast->end + 1 : 0;
    return word_at(program, at)->is_namespace && id_at(program, at + 1) == ID_SCOPE ? at + 2 : 0;
}

static bool substitute(lang_program *program, lang_range range, const lang_binding *bindings,
                       lang_tokens *out)
{
    lang_context *context = program->context;
    for (size_t at = range.start; at < range.end;) {
        lang_token token = program->tokens[at];
        uint64_t value = 0;
        size_t next = skip_inert(program, at);
        if (next) {
            at = next;
            continue;
        }
        if (token.word->kind != KIND_NAME) {
            at++;
        } else if (value_of_name(program, &at, bindings, &value)) {
            lang_text digits = {0};
            shoal_lang_print(context, &digits, "%" PRId64, (int64_t)value);
            token.word = shoal_lang_intern(context, KIND_NUMBER, digits.bytes, digits.length);
        } else {
            return false;
        }
        shoal_lang_push(context, out, token);
    }
    return true;
}

bool shoal_lang_value_of(lang_program *program, lang_range tokens, const lang_binding *bindings,
                         uint64_t *value)
{
    lang_tokens plain = {0};
    descend(program->context, &program->tokens[tokens.start]);
    bool is_known = substitute(program, tokens, bindings, &plain) &&
                    shoal_lang_evaluate(program->context, plain.at, plain.count, value);
    ascend(program->context);
    return is_known;
}
