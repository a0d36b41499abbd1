/* Directives. */
#include "lang/preprocess.h"

#include <stdlib.h>
#include <string.h>

typedef struct condition {
    struct condition *outer;
    const lang_token *place;
    bool is_active;
    bool is_settled; /* no later branch can be taken */
    bool has_else;
} condition;

typedef struct once_file {
    struct once_file *next;
    uint64_t device, inode;
} once_file;

typedef struct preprocessor {
    lang_context *context;
    lang_tokens pending; /* not yet expanded, since a macro's arguments may span an #if */
    lang_tokens output;
    once_file *once_files;
} preprocessor;

typedef struct open_file {
    lang_file file;
    condition *condition;
    const char *shown_name; /* as #line leaves them */
    uint32_t line_shift;
} open_file;

/* The tokens after a directive's name. */
typedef struct directive {
    const lang_token *name;
    const lang_token *rest;
    size_t count;
} directive;

static bool is_named(const lang_token *token, const char *name)
{
    return strcmp(token->word->text, name) == 0;
}

static void flush(preprocessor *pre)
{
    shoal_lang_expand(pre->context, pre->pending.at, pre->pending.count, &pre->output);
    pre->pending.count = 0;
}

static lang_tokens expanded(lang_context *context, const lang_token *tokens, size_t count)
{
    lang_tokens result = {0};
    shoal_lang_expand(context, tokens, count, &result);
    return result;
}

static lang_word *name_operand(lang_context *context, directive line, size_t index)
{
    if (index >= line.count || line.rest[index].word->kind != KIND_NAME)
        REFUSE(context, line.name, "a macro's name is missing in this #%s", line.name->word->text);
    return line.rest[index].word;
}

static bool is_defined(const lang_word *name)
{
    return name->macro || name->id == ID_LINE || name->id == ID_FILE || name->id == ID_COUNTER ||
           name->id == ID_SHOAL_FOR || strcmp(name->text, "NULL") == 0 ||
           strcmp(name->text, "__has_include") == 0;
}

static const char *unquoted(lang_context *context, const lang_word *string)
{
    const char *inside = strchr(string->text, '"') + 1;
    return shoal_lang_copy(context, inside, strlen(inside) - 1);
}

/* With no path if it is missing. `*name` gets it as written. */
static lang_file find_header(lang_context *context, const open_file *in, directive line,
                             const char **name)
{
    const lang_token *first = line.rest;
    size_t count = line.count;
    if (count && first->word->kind == KIND_NAME) {
        lang_tokens tokens = expanded(context, first, count);
        first = tokens.at;
        count = tokens.count;
    }
    bool is_quoted = count && first->word->kind == KIND_STRING;
    size_t last = 1;
    while (last < count && first[last].word->id != '>')
        last++;
    if (!is_quoted && (last < 2 || last >= count || first->word->id != '<'))
        REFUSE(context, line.name, "#include needs \"FILE\" or <FILE>");
    *name = is_quoted ? unquoted(context, first->word)
                      : shoal_lang_spell(context, first + 1, last - 1).bytes;
    return shoal_lang_find_header(context, line.name, *name, is_quoted ? &in->file : NULL);
}

/* Answers `__has_include(...)` at `*index`, and says no to its kin. Moves to the `)`. */
static bool ask_compiler(lang_context *context, const open_file *in, directive line, size_t *index)
{
    bool is_about_a_header = is_named(&line.rest[*index], "__has_include");
    size_t first = *index + 2;
    while (*index < line.count && line.rest[*index].word->id != ')')
        ++*index;
    const char *name = NULL;
    return is_about_a_header &&
           find_header(context, in, (directive){line.name, line.rest + first, *index - first},
                       &name)
               .path;
}

/* `test` is what follows "if" in the directive's name. */
static bool holds(lang_context *context, const open_file *in, directive line, const char *test)
{
    if (*test)
        return is_defined(name_operand(context, line, 0)) == (*test == 'd');
    lang_tokens tokens = {0};
    for (size_t i = 0; i < line.count; i++) {
        lang_token token = line.rest[i];
        if (token.word->id == ID_DEFINED) {
            size_t parenthesis = i + 1 < line.count && line.rest[i + 1].word->id == '(';
            bool answer = is_defined(name_operand(context, line, i + 1 + parenthesis));
            token.word = shoal_lang_intern(context, KIND_NUMBER, answer ? "1" : "0", 1);
            i += 1 + 2 * parenthesis;
            if (parenthesis && (i >= line.count || line.rest[i].word->id != ')'))
                REFUSE(context, line.name, "defined( is never closed");
        } else if (strncmp(token.word->text, "__has_", strlen("__has_")) == 0 &&
                   !token.word->macro && i + 1 < line.count && line.rest[i + 1].word->id == '(') {
            bool answer = ask_compiler(context, in, line, &i);
            token.word = shoal_lang_intern(context, KIND_NUMBER, answer ? "1" : "0", 1);
        }
        shoal_lang_push(context, &tokens, token);
    }
    tokens = expanded(context, tokens.at, tokens.count);
    uint64_t value;
    if (!shoal_lang_evaluate(context, tokens.at, tokens.count, &value))
        REFUSE(context, line.name, "#%s needs an integer expression, not '%s'",
               line.name->word->text, shoal_lang_spell(context, tokens.at, tokens.count).bytes);
    return value != 0;
}

static bool is_active(const open_file *in)
{
    return !in->condition || in->condition->is_active;
}

/* False if the directive is not of the #if family. */
static bool follow_condition(lang_context *context, open_file *in, directive line)
{
    const char *name = line.name->word->text;
    const char *stem = strncmp(name, "el", 2) == 0 ? name + 2 : name;
    bool is_test = !strcmp(stem, "if") || !strcmp(stem, "ifdef") || !strcmp(stem, "ifndef");
    bool is_else = is_named(line.name, "else");
    if (!is_test && !is_else && !is_named(line.name, "endif"))
        return false;
    if (is_test && stem == name) {
        condition *inner = NEW(context, condition);
        *inner = (condition){in->condition, line.name, .is_settled = !is_active(in)};
        in->condition = inner;
    }
    condition *current = in->condition;
    if (!current || (current->has_else && (is_test || is_else)))
        REFUSE(context, line.name, "this #%s belongs to no #if", name);
    if (is_test || is_else) {
        current->is_active =
            !current->is_settled && (is_else || holds(context, in, line, stem + 2));
        current->is_settled |= current->is_active;
        current->has_else = is_else;
    } else {
        in->condition = current->outer;
    }
    return true;
}

static void read_file(preprocessor *pre, lang_file file);

static void include(preprocessor *pre, const open_file *in, directive line)
{
    lang_context *context = pre->context;
    const char *name = NULL;
    lang_file file = find_header(context, in, line, &name);
    if (!file.path) {
        shoal_lang_note_missing(context, line.name, name, line.rest->word->id != '<');
        return;
    }
    for (const once_file *once = pre->once_files; once; once = once->next) {
        spend(context, 1);
        if (file.inode && once->inode == file.inode && once->device == file.device)
            return;
    }
    descend(context, line.name);
    read_file(pre, file);
    ascend(context);
}

/* Only `unroll` has its macros expanded, as by the compilers. */
static lang_word *pragma_word(lang_context *context, const lang_token *tokens, size_t count)
{
    if (count && is_named(tokens, "unroll")) {
        lang_tokens all = expanded(context, tokens, count);
        tokens = all.at;
        count = all.count;
    }
    for (size_t i = 0; i < count; i++)
        if (tokens[i].word->kind == KIND_STRAY)
            return tokens[i].word;
    lang_text text = {0};
    shoal_lang_print(context, &text, "#pragma %s", shoal_lang_spell(context, tokens, count).bytes);
    return shoal_lang_intern(context, KIND_PRAGMA, text.bytes, text.length);
}

static void follow_pragma(preprocessor *pre, const open_file *in, directive line)
{
    if (line.count && is_named(line.rest, "once")) {
        once_file *once = NEW(pre->context, once_file);
        *once = (once_file){pre->once_files, in->file.device, in->file.inode};
        pre->once_files = once;
        return;
    }
    lang_token pragma = *line.name;
    pragma.word = pragma_word(pre->context, line.rest, line.count);
    shoal_lang_push(pre->context, &pre->pending, pragma);
}

static void renumber(lang_context *context, open_file *in, directive line)
{
    lang_tokens tokens = expanded(context, line.rest, line.count);
    uint64_t number;
    if (!tokens.count || !shoal_lang_evaluate(context, tokens.at, 1, &number) || number > INT32_MAX)
        REFUSE(context, line.name, "#line needs a line number");
    in->line_shift += (uint32_t)number - (line.name->line + 1);
    if (tokens.count > 1 && tokens.at[1].word->kind == KIND_STRING)
        in->shown_name = unquoted(context, tokens.at[1].word);
}

static void follow_directive(preprocessor *pre, open_file *in, directive line)
{
    lang_context *context = pre->context;
    context->place = line.name;
    if (follow_condition(context, in, line) || !is_active(in))
        return;
    if (is_named(line.name, "define")) {
        flush(pre);
        shoal_lang_define(context, line.name, line.rest, line.count);
    } else if (is_named(line.name, "undef")) {
        flush(pre);
        name_operand(context, line, 0)->macro = NULL;
    } else if (is_named(line.name, "include")) {
        include(pre, in, line);
    } else if (is_named(line.name, "pragma")) {
        follow_pragma(pre, in, line);
    } else if (is_named(line.name, "line")) {
        renumber(context, in, line);
    } else if (line.name->word->kind == KIND_NUMBER) {
        renumber(context, in, (directive){line.name, line.name, line.count + 1});
    } else if (is_named(line.name, "warning")) {
        shoal_lang_warn(context, line.name, shoal_lang_spell(context, line.rest, line.count).bytes);
    } else if (is_named(line.name, "error")) {
        REFUSE(context, line.name, "%s", shoal_lang_spell(context, line.rest, line.count).bytes);
    } else {
        REFUSE(context, line.name, "#%s is no directive", line.name->word->text);
    }
}

static void read_file(preprocessor *pre, lang_file file)
{
    lang_context *context = pre->context;
    lang_tokens tokens = shoal_lang_lex(context, file.path, file.text, file.length);
    open_file in = {file, .shown_name = file.path};
    for (size_t start = 0, end = 0; start < tokens.count; start = end) {
        do {
            tokens.at[end].file = in.shown_name;
            tokens.at[end].line += in.line_shift;
            tokens.at[end].is_built_in = file.is_built_in;
        } while (!tokens.at[++end].starts_line);
        const lang_token *first = &tokens.at[start];
        if (first->word->id == '#' && end - start > 1)
            follow_directive(pre, &in, (directive){first + 1, first + 2, end - start - 2});
        for (size_t i = start; first->word->id != '#' && is_active(&in) && i < end; i++)
            shoal_lang_push(context, &pre->pending, tokens.at[i]);
    }
    if (in.condition)
        REFUSE(context, in.condition->place, "this #%s has no #endif",
               in.condition->place->word->text);
}

static void define_all(lang_context *context, const char *const *definitions)
{
    for (; definitions && *definitions; definitions++) {
        const char *given = *definitions;
        size_t name_length = strcspn(given, "=");
        lang_text text = {0};
        shoal_lang_append(context, &text, given, name_length);
        shoal_lang_print(context, &text, " %s", given[name_length] ? given + name_length + 1 : "1");
        lang_tokens line = shoal_lang_lex(context, "<definition>", text.bytes, text.length);
        const lang_word *name = line.at[0].word;
        if (name->kind != KIND_NAME || name->length != strcspn(given, "(="))
            shoal_lang_stop(context, SHOAL_ERROR_ARGUMENT, NULL,
                            "the definition '%s' is neither NAME nor NAME=VALUE", given);
        shoal_lang_define(context, line.at, line.at, line.count);
    }
}

/* Makes one token of each _Pragma("..."), in place. */
static void fold_pragma_operators(lang_context *context, lang_tokens *tokens)
{
    size_t kept = 0;
    for (size_t i = 0; i < tokens->count; i++) {
        lang_token *at = &tokens->at[i];
        if (at->word->id == ID_PRAGMA && i + 3 < tokens->count && at[1].word->id == '(' &&
            at[2].word->kind == KIND_STRING && at[3].word->id == ')') {
            lang_text text = {0};
            shoal_lang_append(context, &text, "", 0);
            for (const char *c = unquoted(context, at[2].word); *c; c++) {
                spend(context, 1);
                c += c[0] == '\\' && (c[1] == '"' || c[1] == '\\');
                shoal_lang_append(context, &text, c, 1);
            }
            lang_tokens inside = shoal_lang_lex(context, at->file, text.bytes, text.length);
            at->word = pragma_word(context, inside.at, inside.count);
            i += 3;
        }
        tokens->at[kept++] = *at;
    }
    tokens->count = kept;
}

/* As an explicit instantiation, so that its arguments may use the source's macros and names. */
static void ask_for_kernel(preprocessor *pre, const char *name)
{
    lang_context *context = pre->context;
    long open = 0;
    for (const char *c = name; *c && open >= 0; c++)
        open += (*c == '(') - (*c == ')');
    if (open || strpbrk(name, ";{}[]#\"'\\@`") || strstr(name, "/*") || strstr(name, "//"))
        shoal_lang_stop(context, SHOAL_ERROR_ARGUMENT, NULL,
                        "'%s' is no kernel's name, such as add or reduce<float, 256>", name);
    lang_text text = {0};
    shoal_lang_print(context, &text, "template __global__ void %s();", name);
    lang_tokens tokens = shoal_lang_lex(context, "<the kernel's name>", text.bytes, text.length);
    tokens.at[0].is_asked = true;
    shoal_lang_expand(context, tokens.at, tokens.count, &pre->output);
}

/* `*first` gets the index of the first token that is not the prelude's. */
static lang_tokens read_all(lang_context *context, const char *const *extras, lang_tokens claims,
                            size_t *first)
{
    static const char *const known[][4] = {
        [SHOAL_TARGET_C] = {"SHOAL_TARGET_CPU", "__STDC_VERSION__=201112L"},
        [SHOAL_TARGET_CXX] = {"SHOAL_TARGET_CPU", "__cplusplus=201703L"},
        [SHOAL_TARGET_OPENCL] = {"SHOAL_TARGET_OPENCL", "__OPENCL_VERSION__=120"},
        [SHOAL_TARGET_CUDA] = {"SHOAL_TARGET_CUDA", "__cplusplus=201703L", "__CUDACC__"},
    };
    preprocessor pre = {.context = context};
    define_all(context, known[context->source->target]);
    if (context->poses_as_nvcc)
        define_all(context, (const char *const[]){"__CUDACC__", "__CUDA_ARCH__=750", NULL});
    define_all(context, context->source->target_definitions);
    define_all(context, extras);
    read_file(&pre, shoal_lang_common_prelude());
    flush(&pre);
    shoal_lang_grant_claims(context, claims, pre.output);
    *first = pre.output.count;
    define_all(context, context->source->definitions);
    /* A program may have had it through a header that is missing. */
    read_file(&pre, shoal_lang_find_header(context, NULL, "assert.h", NULL));
    context->place = NULL;
    read_file(&pre, context->main_file);
    flush(&pre);
    for (const char *const *name = context->source->kernels;
         name && *name && !context->source->only_describes; name++)
        ask_for_kernel(&pre, *name);
    fold_pragma_operators(context, &pre.output);
    return pre.output;
}

lang_tokens shoal_lang_preprocess(lang_context *context)
{
    if (!context->main_file.path)
        context->main_file = shoal_lang_main_file(context);
    lang_text warnings = context->warnings;
    size_t first = 0;
    lang_tokens tokens = read_all(context, NULL, (lang_tokens){0}, &first);
    const char *extras[EXTRA_COUNT + 1];
    lang_tokens own = {tokens.at + first, tokens.count - first, 0};
    lang_tokens claims = shoal_lang_find_claims(context, own);
    shoal_lang_find_extras(context, own, claims.count, extras);
    if (!extras[0])
        return tokens;
    shoal_lang_forget_macros(context);
    context->counter = 0;
    context->advice = context->warnings = (lang_text){0};
    if (warnings.length)
        shoal_lang_append(context, &context->warnings, warnings.bytes, warnings.length);
    context->steps = 0;
    tokens = read_all(context, extras, claims, &first);
    bool has_ptx = shoal_lang_name(context, "SHOAL_HAS_PTX")->macro;
    return has_ptx ? shoal_lang_replace_assembly(context, tokens, first) : tokens;
}
