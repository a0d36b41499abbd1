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

static bool starts_with_any(const lang_word *word, const char *const *starts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (starts_with(word, starts[i]))
            return true;
    return false;
}

static bool ends_with(const lang_word *word, const char *end)
{
    return word->length >= strlen(end) && strcmp(word->text + word->length - strlen(end), end) == 0;
}

static bool may_be_a_type(const lang_word *word)
{
    static const char *const starts[] = {"uchar", "ushort", "ulong", "u_", "clock", "cuda"};
    static const char *const families[] = {"make_", "dim",  "char",  "short", "int",
                                           "uint",  "long", "float", "double"};
    bool has_length = !word->traits && (strchr("1234", word->text[word->length - 1]) ||
                                        ends_with(word, "4_16a") || ends_with(word, "4_32a"));
    static const char *const of_posix[] = {"int", "uint", "__int", "__uint", "ssize", "off"};
    bool is_of_posix = !word->traits && ends_with(word, "_t");
    return starts_with_any(word, starts, COUNT_OF(starts)) ||
           (has_length && starts_with_any(word, families, COUNT_OF(families))) ||
           (is_of_posix && starts_with_any(word, of_posix, COUNT_OF(of_posix)));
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

/* With or without an `f`. Only for a name that is called, since `y0` and `norm` seldom are. */
static bool is_special(lang_context *context, const lang_word *word)
{
    static const char names[] =
        " erfcx erfinv erfcinv normcdf normcdfinv cyl_bessel_i0 cyl_bessel_i1 j0 j1 jn y0 y1 yn "
        "rcbrt rhypot norm norm3d norm4d rnorm rnorm3d rnorm4d scalbn scalbln ilogb remquo fdivide "
        "nan ";
    lang_text key = {0};
    shoal_lang_print(context, &key, " %s ", word->text);
    if (strstr(names, key.bytes))
        return true;
    key.length = word->length;
    shoal_lang_print(context, &key, " ");
    return ends_with(word, "f") && strstr(names, key.bytes);
}

/* As __fadd_rd and __int2float_rz do, and __float2int_rz doesn't. */
static bool rounds_to_a_real(const lang_word *word)
{
    const char *to = strchr(word->text, '2');
    return (ends_with(word, "_rd") || ends_with(word, "_ru") || ends_with(word, "_rz")) &&
           (!to || to[1] == 'f' || to[1] == 'd');
}

enum { RING, TYPES, INTRINSICS, STD, OVERLOADS, SPECIAL, ROUNDING, PACKED, PTX };

static void look_up(lang_context *context, const lang_word *word, bool has[EXTRA_COUNT])
{
    has[TYPES] = has[TYPES] || may_be_a_type(word);
    has[INTRINSICS] = has[INTRINSICS] || may_be_an_intrinsic(context, word);
    has[STD] |= strcmp(word->text, "std") == 0;
    has[RING] |= strncasecmp(word->text, "shoal_ring", strlen("shoal_ring")) == 0;
    has[PTX] |= word->id == ID_ASM;
    if (!starts_with(word, "__"))
        return;
    has[ROUNDING] |= rounds_to_a_real(word);
    has[PACKED] |= starts_with(word, "__v") || starts_with(word, "__dp");
}

void shoal_lang_find_extras(lang_context *context, lang_tokens tokens, bool has_claims,
                            const char *wanted[EXTRA_COUNT + 1])
{
    static const char *const definitions[EXTRA_COUNT] = {
        [RING] = "SHOAL_WANTS_RING",
        [TYPES] = "SHOAL_WANTS_TYPES",
        [INTRINSICS] = "SHOAL_WANTS_INTRINSICS",
        [STD] = "SHOAL_WANTS_STD",
        [OVERLOADS] = "SHOAL_WANTS_OVERLOADS",
        [SPECIAL] = "SHOAL_WANTS_SPECIAL",
        [ROUNDING] = "SHOAL_WANTS_ROUNDING",
        [PACKED] = "SHOAL_WANTS_PACKED",
        [PTX] = "SHOAL_WANTS_PTX",
    };
    bool has[EXTRA_COUNT] = {false};
    for (size_t i = 0; i < tokens.count; i++) {
        lang_word *word = tokens.at[i].word;
        int next = i + 1 < tokens.count ? tokens.at[i + 1].word->id : '.';
        has[TYPES] |= word->id == ID_POSITION && next != '.';
        if (word->kind != KIND_NAME)
            continue;
        if (!word->is_looked_up)
            look_up(context, word, has);
        word->is_looked_up = true;
        if (next == '(' && !word->is_called)
            has[SPECIAL] |= is_special(context, word);
        word->is_called |= next == '(';
    }
    /* CUDA has its own of these. */
    for (size_t i = SPECIAL; i < EXTRA_COUNT; i++)
        has[i] &= context->source->target != SHOAL_TARGET_CUDA;
    has[OVERLOADS] = has_claims;
    has[TYPES] |= has[PACKED] || has_claims;
    has[INTRINSICS] |= has[PTX] || has_claims;
    for (size_t i = 0; i < EXTRA_COUNT; i++)
        if (has[i])
            *wanted++ = definitions[i];
    *wanted = NULL;
}
