/* Defining and expanding macros, by the rules of C. */
#include <string.h>

#include "lang/preprocess.h"

typedef struct lang_macro {
    const lang_token *body;
    uint32_t *parameter_at; /* for each token of the body: its position from 1, or 0 */
    size_t body_count;
    size_t parameter_count;
    bool is_function, is_variadic;
    bool is_built_in;
    bool is_expanding;
} lang_macro;

/* Reads `a, b, ...)`, and returns how many tokens that was. */
static size_t read_parameters(lang_context *context, const lang_token *at, size_t count,
                              lang_macro *macro, lang_word **names)
{
    if (count && at[0].word->id == ')')
        return 1;
    for (size_t i = 0; i + 1 < count; i += 2) {
        lang_word *name = at[i].word;
        macro->is_variadic = name->id == ID_ELLIPSIS;
        if (macro->is_variadic) {
            name = shoal_lang_name(context, "__VA_ARGS__");
        } else if (i + 2 < count && at[i + 1].word->id == ID_ELLIPSIS) {
            macro->is_variadic = true;
            i++;
        }
        if (name->kind != KIND_NAME || name->macro_parameter)
            break;
        names[macro->parameter_count++] = name;
        name->macro_parameter = (uint32_t)macro->parameter_count;
        if (at[i + 1].word->id == ')')
            return i + 2;
        if (at[i + 1].word->id != ',' || macro->is_variadic)
            break;
    }
    REFUSE(context, at - 1, "a macro's parameters are different names, parted by commas");
}

void shoal_lang_define(lang_context *context, const lang_token *place, const lang_token *line,
                       size_t count)
{
    if (!count || line[0].word->kind != KIND_NAME || line[0].word->id == ID_DEFINED)
        REFUSE(context, place, "#define needs a name");
    lang_macro *macro = NEW(context, lang_macro);
    lang_word **names = NEW_ARRAY(context, lang_word *, count);
    macro->is_function = count > 1 && line[1].word->id == '(' && !line[1].follows_space;
    size_t head =
        macro->is_function ? 2 + read_parameters(context, line + 2, count - 2, macro, names) : 1;
    macro->is_built_in = line[0].is_built_in;
    macro->body = line + head;
    macro->body_count = count - head;
    macro->parameter_at = NEW_ARRAY(context, uint32_t, macro->body_count + 1);
    for (size_t i = 0; i < macro->body_count; i++)
        macro->parameter_at[i] = macro->body[i].word->macro_parameter;
    for (size_t i = 0; i < macro->parameter_count; i++)
        names[i]->macro_parameter = 0;
    if (count > head && (line[head].word->id == ID_PASTE || line[count - 1].word->id == ID_PASTE))
        REFUSE(context, place, "## needs something on each side");

    /* Code that also builds as plain C defines our qualifiers away, but here they are needed. */
    enum { OURS = IS_KERNEL | IS_AICORE | IS_SHARED | IS_GM | IS_UBUF };
    if (!(line[0].word->traits & OURS))
        line[0].word->macro = macro;
}

bool shoal_lang_is_our_macro(const lang_word *word)
{
    return word->macro && word->macro->is_built_in;
}

lang_text shoal_lang_spell(lang_context *context, const lang_token *tokens, size_t count)
{
    lang_text text = {0};
    shoal_lang_append(context, &text, "", 0);
    for (size_t i = 0; i < count; i++) {
        shoal_lang_append(context, &text, " ", i && tokens[i].follows_space);
        shoal_lang_append(context, &text, tokens[i].word->text, tokens[i].word->length);
    }
    return text;
}

static lang_word *quote(lang_context *context, const char *plain)
{
    lang_text text = {0};
    shoal_lang_append(context, &text, "\"", 1);
    shoal_lang_escape(context, &text, plain);
    shoal_lang_append(context, &text, "\"", 1);
    return shoal_lang_intern(context, KIND_STRING, text.bytes, text.length);
}

/* Tokens yet to be read: the input at the bottom, and on it each macro being expanded. */
typedef struct frame {
    struct frame *below;
    const lang_token *next;
    size_t left;
    lang_macro *macro;
} frame;

static const lang_token *peek(frame **top)
{
    while (!(*top)->left && (*top)->macro) {
        (*top)->macro->is_expanding = false;
        *top = (*top)->below;
    }
    return (*top)->left ? (*top)->next : NULL;
}

/* After a peek that found one. */
static lang_token take(frame *top)
{
    lang_token token = *top->next++;
    top->left--;
    token.is_spent |= token.word->macro && token.word->macro->is_expanding;
    return token;
}

typedef struct argument {
    lang_tokens written, expanded;
    bool is_expanded;
} argument;

static argument *read_arguments(lang_context *context, frame **top, const lang_token *name)
{
    const lang_macro *macro = name->word->macro;
    argument *arguments = NEW_ARRAY(context, argument, macro->parameter_count + 1);
    size_t index = 0;
    (void)take(*top);
    for (size_t depth = 0; index <= macro->parameter_count;) {
        if (!peek(top))
            REFUSE(context, name, "the arguments of the macro %s are never closed",
                   name->word->text);
        lang_token token = take(*top);
        int id = token.word->id;
        if (id == ')' && depth == 0)
            break;
        depth = depth + (id == '(') - (id == ')');
        bool takes_the_rest = macro->is_variadic && index + 1 == macro->parameter_count;
        if (id == ',' && depth == 0 && !takes_the_rest)
            index++;
        else
            shoal_lang_push(context, &arguments[index].written, token);
    }
    size_t given = index + (index || macro->parameter_count || arguments[0].written.count);
    if (given != macro->parameter_count && given + macro->is_variadic != macro->parameter_count)
        REFUSE(context, name, "the macro %s takes %zu arguments", name->word->text,
               macro->parameter_count);
    return arguments;
}

static lang_word *paste(lang_context *context, const lang_token *name, const lang_word *left,
                        const lang_word *right)
{
    lang_text text = {0};
    shoal_lang_print(context, &text, "%s%s", left->text, right->text);
    lang_tokens tokens = shoal_lang_lex(context, name->file, text.bytes, text.length);
    if (tokens.at[0].word->length != text.length)
        REFUSE(context, name, "## makes %s, which is not one token", text.bytes);
    return tokens.at[0].word;
}

/* What stands for the body's token `*index`, which moves on past a # operator. */
static lang_tokens substitute(lang_context *context, const lang_macro *macro, argument *arguments,
                              size_t *index, lang_token *single)
{
    size_t i = *index;
    *single = macro->body[i];
    if (arguments && single->word->id == '#' && macro->parameter_at[i + 1]) {
        lang_tokens written = arguments[macro->parameter_at[++*index] - 1].written;
        single->word = quote(context, shoal_lang_spell(context, written.at, written.count).bytes);
    } else if (arguments && macro->parameter_at[i]) {
        argument *given = &arguments[macro->parameter_at[i] - 1];
        if ((i > 0 && macro->body[i - 1].word->id == ID_PASTE) ||
            (i + 1 < macro->body_count && macro->body[i + 1].word->id == ID_PASTE))
            return given->written;
        if (!given->is_expanded)
            shoal_lang_expand(context, given->written.at, given->written.count, &given->expanded);
        given->is_expanded = true;
        return given->expanded;
    }
    return (lang_tokens){single, 1, 1};
}

static lang_tokens replace(lang_context *context, const lang_token *name, argument *arguments)
{
    const lang_macro *macro = name->word->macro;
    lang_tokens result = {0};
    size_t operand_start = 0; /* of what the next ## has on its left */
    for (size_t i = 0; i < macro->body_count; i++) {
        spend(context, 1);
        bool pastes = macro->body[i].word->id == ID_PASTE;
        i += pastes;
        if (!pastes)
            operand_start = result.count;
        bool follows_space = i ? macro->body[i].follows_space : name->follows_space;
        bool is_rest = macro->is_variadic && macro->parameter_at[i] == macro->parameter_count;
        lang_token single;
        lang_tokens part = substitute(context, macro, arguments, &i, &single);
        size_t next = 0;
        if (pastes && result.count > operand_start) {
            lang_token *left = &result.at[result.count - 1];
            if (is_rest && left->word->id == ',') {
                result.count -= !part.count; /* GNU C drops a comma before no arguments */
            } else if (part.count) {
                left->word = paste(context, name, left->word, part.at[next++].word);
                left->is_spent = false;
            }
        }
        for (; next < part.count; next++) {
            lang_token token = *name;
            token.word = part.at[next].word;
            token.is_spent = part.at[next].is_spent;
            token.follows_space = next ? part.at[next].follows_space : follows_space;
            shoal_lang_push(context, &result, token);
        }
    }
    return result;
}

static lang_word *value_of_built_in(lang_context *context, const lang_token *token)
{
    if (token->word->id == ID_FILE)
        return quote(context, token->file);
    if (token->word->id != ID_LINE && token->word->id != ID_COUNTER)
        return token->word;
    lang_text text = {0};
    shoal_lang_print(context, &text, "%u",
                     token->word->id == ID_LINE ? token->line : context->counter++);
    return shoal_lang_intern(context, KIND_NUMBER, text.bytes, text.length);
}

/* Whether the source declares the name of a macro of ours here, as it may without the header that
 * has it. A name in capitals is the source's from then on; for the others, see claims.c. */
static bool gives_way(lang_context *context, const lang_token *name, frame **top,
                      const lang_tokens *output)
{
    lang_word *word = name->word;
    if (!shoal_lang_is_our_macro(word) || name->is_built_in || !output->count || !peek(top))
        return false;
    const lang_word *before = output->at[output->count - 1].word;
    bool is_capital = word->text[0] >= 'A' && word->text[0] <= 'Z';
    bool follows_type =
        (before->traits & (IS_TYPE_KEYWORD | IS_TYPE_NAME)) || before->id == ID_STRUCT;
    bool is_declared = word->macro->is_function
                           ? shoal_lang_opens_definition(context, (*top)->next, (*top)->left,
                                                         before->id == ID_AUTO)
                           : is_capital && (follows_type || (*top)->next->word->id == '=');
    if (is_declared && is_capital) {
        word->is_claimed |= word->macro->is_function;
        word->macro = NULL;
    }
    return is_declared;
}

void shoal_lang_expand(lang_context *context, const lang_token *input, size_t count,
                       lang_tokens *output)
{
    descend(context, input);
    frame bottom = {.next = input, .left = count};
    for (frame *top = &bottom; peek(&top);) {
        if (top == &bottom)
            context->place = bottom.next;
        lang_token token = take(top);
        lang_macro *macro =
            token.is_spent || gives_way(context, &token, &top, output) ? NULL : token.word->macro;
        if (!macro || (macro->is_function && (!peek(&top) || top->next->word->id != '('))) {
            token.word = value_of_built_in(context, &token);
            shoal_lang_push(context, output, token);
            continue;
        }
        argument *arguments = macro->is_function ? read_arguments(context, &top, &token) : NULL;
        lang_tokens replacement = replace(context, &token, arguments);
        frame *above = NEW(context, frame);
        *above = (frame){top, replacement.at, replacement.count, macro};
        macro->is_expanding = true;
        top = above;
    }
    ascend(context);
}
