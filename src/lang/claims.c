/* Names that are macros here, and that a source declares for itself. To nvcc they are functions,
 * which may be overloaded or hidden, or are nothing at all. Such a macro is withheld, and in C++
 * the functions of preludes/overloads.h take its place. */
#include <string.h>

#include "lang/preprocess.h"

extern const char shoal_overloads_prelude[];

#define OWN_PREFIX "shoal_own_"

bool shoal_lang_opens_definition(lang_context *context, const lang_token *tokens, size_t count,
                                 bool is_auto)
{
    for (size_t i = 0, depth = 0; i + 1 < count && (i == 0 || depth); i++) {
        spend(context, 1);
        depth = depth + (tokens[i].word->id == '(') - (tokens[i].word->id == ')');
        const lang_word *next = tokens[i + 1].word;
        if (i && !depth)
            return next->id == '{' || (next->traits & IS_CONST) ||
                   strcmp(next->text, "noexcept") == 0 || (is_auto && next->id == ID_ARROW);
    }
    return false;
}

static bool has_overloads(lang_context *context, const lang_word *word)
{
    enum { STEPS_A_SEARCH = 64 };
    spend(context, STEPS_A_SEARCH);
    lang_text key = {0};
    shoal_lang_print(context, &key, "(%s,", word->text);
    /* The list follows the macros that it is made of. */
    return strstr(strstr(shoal_overloads_prelude, "\nSHOAL_OWN_"), key.bytes);
}

/* In C++ a variable counts too, since `float umin(0)` and `Range() : umin(0)` look like calls. */
static bool seems_declared(lang_context *context, lang_tokens tokens, size_t at, size_t depth)
{
    const lang_token *name = &tokens.at[at];
    if (name[1].word->id != '(')
        return is_for_cxx(context) && name->word->text[0] != '_';
    if (is_for_cxx(context) && (name[-1].word->traits & IS_TYPE_KEYWORD) && at + 2 < tokens.count &&
        name[2].word->kind == KIND_NUMBER)
        return true;
    return (is_for_cxx(context) || !depth) &&
           shoal_lang_opens_definition(context, name + 1, tokens.count - at - 1,
                                       name[-1].word->id == ID_AUTO);
}

/* It is no keyword of C++, and multigrid solvers have a step of that name. */
static bool is_restrict_as_a_name(lang_tokens tokens, size_t at)
{
    const lang_word *word = tokens.at[at].word;
    return (word->traits & IS_RESTRICT) && word->text[0] != '_' &&
           (tokens.at[at - 1].word->traits & IS_TYPE_KEYWORD);
}

lang_tokens shoal_lang_find_claims(lang_context *context, lang_tokens tokens)
{
    lang_tokens claims = {0};
    for (size_t at = 1, depth = 0; at + 1 < tokens.count; at++) {
        lang_word *word = tokens.at[at].word;
        /* The brace of an extern "C" leaves what follows at file scope. */
        depth += word->id == '{' && tokens.at[at - 1].word->kind != KIND_STRING;
        depth -= word->id == '}' && depth;
        if (is_restrict_as_a_name(tokens, at) && context->source->target != SHOAL_TARGET_C)
            *word = (lang_word){word->text, word->length, word->next, KIND_NAME, .id = ID_RESERVED};
        if (word->kind != KIND_NAME || word->traits || word->is_claim_settled ||
            tokens.at[at].is_built_in || !seems_declared(context, tokens, at, depth))
            continue;
        word->is_claim_settled = true;
        if (word->is_claimed || shoal_lang_is_our_macro(word) || has_overloads(context, word))
            shoal_lang_push(context, &claims, tokens.at[at]);
    }
    return claims;
}

void shoal_lang_grant_claims(lang_context *context, lang_tokens claims, lang_tokens prelude)
{
    for (size_t i = 0; i < claims.count; i++) {
        claims.at[i].word->macro = NULL;
        claims.at[i].word->is_claimed = true;
        if (!is_for_cxx(context))
            claims.at[i].word->uses = 0; /* in C nothing of ours is left under that name */
    }
    for (size_t i = 0; claims.count && i < prelude.count; i++) {
        lang_token *token = &prelude.at[i];
        if (strncmp(token->word->text, OWN_PREFIX, strlen(OWN_PREFIX)) != 0)
            continue;
        lang_word *name = shoal_lang_name(context, token->word->text + strlen(OWN_PREFIX));
        if (name->is_claimed) {
            token->word = name;
            token->is_built_in = false; /* so that it is kept from the target's macro too */
        }
    }
}
