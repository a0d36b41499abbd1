/* Which parts of the common prelude a source may use. Reading them all would take longer than all
 * the rest of loading a small program from the cache. A wrong yes only costs that time. */
#include <string.h>
#include <strings.h>

#include "lang/preprocess.h"

extern const char shoal_intrinsics_prelude[];

static bool starts_with(const lang_word *word, const char *start)
{
    return strncmp(word->text, start, strlen(start)) == 0;
}

static bool may_be_a_type(const lang_word *word)
{
    static const char *const starts[] = {"uchar", "ushort", "ulong", "ssize_t", "clock", "cuda"};
    static const char *const families[] = {"make_", "dim",  "char",  "short", "int",
                                           "uint",  "long", "float", "double"};
    bool has_length = !word->traits && strchr("1234", word->text[word->length - 1]);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (starts_with(word, starts[i]))
            return true;
    for (size_t i = 0; has_length && i < COUNT_OF(families); i++)
        if (starts_with(word, families[i]))
            return true;
    return false;
}

static bool may_be_an_intrinsic(lang_context *context, const lang_word *word)
{
    enum { SHORTEST = sizeof "umin" - 1, STEPS_A_SEARCH = 64 };
    if (word->traits || word->uses || word->id || word->length < SHORTEST)
        return false;
    if (starts_with(word, "__"))
        return true;
    spend(context, STEPS_A_SEARCH);
    lang_text definition = {0};
    shoal_lang_print(context, &definition, "#define %s", word->text);
    /* The whole name must match, or every `offset` would be taken for offsetof. */
    for (const char *at = shoal_intrinsics_prelude; (at = strstr(at, definition.bytes)); at++)
        if (at[definition.length] == ' ' || at[definition.length] == '(')
            return true;
    return false;
}

void shoal_lang_find_extras(lang_context *context, lang_tokens tokens,
                            const char *wanted[EXTRA_COUNT + 1])
{
    bool has_types = false;
    bool has_intrinsics = false;
    bool has_std = false;
    bool has_ring = false;
    for (size_t i = 0; i < tokens.count; i++) {
        lang_word *word = tokens.at[i].word;
        has_types |=
            word->id == ID_POSITION && i + 1 < tokens.count && tokens.at[i + 1].word->id != '.';
        if (word->kind != KIND_NAME || word->is_looked_up)
            continue;
        word->is_looked_up = true;
        has_types = has_types || may_be_a_type(word);
        has_intrinsics = has_intrinsics || may_be_an_intrinsic(context, word);
        has_std |= strcmp(word->text, "std") == 0;
        has_ring |= strncasecmp(word->text, "shoal_ring", strlen("shoal_ring")) == 0;
    }
    if (has_ring)
        *wanted++ = "SHOAL_WANTS_RING";
    if (has_types)
        *wanted++ = "SHOAL_WANTS_TYPES";
    if (has_intrinsics)
        *wanted++ = "SHOAL_WANTS_INTRINSICS";
    if (has_std)
        *wanted++ = "SHOAL_WANTS_STD";
    *wanted = NULL;
}
