#include <string.h>

#include "base/arithmetic.h"
#include "base/compiler.h"
#include "lang/preprocess.h"

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_name_part(char c)
{
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           c == '$' || (unsigned char)c >= 0x80;
}

/* Inlined with a literal set this is a few comparisons, where strchr stays a call. */
ALWAYS_INLINE bool is_one_of(char c, const char *set)
{
    bool is_member = false;
    for (size_t i = 0; i < strlen(set); i++)
        is_member |= c == set[i];
    return is_member;
}

static bool ends_line(const char *text, size_t at, size_t length)
{
    return text[at] == '\n' || (text[at] == '\r' && (at + 1 == length || text[at + 1] != '\n'));
}

/* A copy with each continued line joined, then as many empty lines, so that later ones keep their
 * numbers. A NUL becomes DEL, which is as stray, so that a NUL can end the copy. */
static const char *join_lines(lang_context *context, const char *text, size_t length)
{
    char *copy = shoal_lang_allocate(context, length + 1);
    char *out = copy;
    size_t owed = 0;
    for (size_t i = 0; i < length; i++) {
        size_t next = i + 1;
        while (text[i] == '\\' && next < length && !ends_line(text, next, length) &&
               is_one_of(text[next], " \t\r"))
            next++;
        if (text[i] == '\\' && next < length && ends_line(text, next, length)) {
            owed++;
            i = next;
            continue;
        }
        *out++ = (char)(ends_line(text, i, length) ? '\n' : text[i] ? text[i] : '\x7f');
        for (; out[-1] == '\n' && owed; owed--)
            *out++ = '\n';
    }
    return copy;
}

static const char *skip_number(const char *at)
{
    for (at++;; at++) {
        bool is_sign = is_one_of(*at, "+-") && is_one_of(at[-1], "eEpP");
        bool is_separator = *at == '\'' && is_name_part(at[1]);
        if (!is_name_part(*at) && *at != '.' && !is_sign && !is_separator)
            return at;
    }
}

static const char *skip_quoted(const char *at, lang_kind *kind)
{
    char quote = *at++;
    for (; *at && *at != '\n' && *at != quote; at++)
        at += *at == '\\' && at[1] && at[1] != '\n';
    *kind = *at != quote ? KIND_STRAY : quote == '"' ? KIND_STRING : KIND_CHARACTER;
    return at + (*at == quote);
}

/* `at` is at the quote of R"tag(...)tag". */
static const char *skip_raw(const char *at, lang_kind *kind)
{
    enum { LONGEST_TAG = 16 };
    size_t length = strcspn(at + 1, "( \n");
    *kind = KIND_STRING;
    if (length <= LONGEST_TAG && at[1 + length] == '(')
        for (const char *end = strchr(at, ')'); end; end = strchr(end + 1, ')'))
            if (strncmp(end + 1, at + 1, length) == 0 && end[1 + length] == '"')
                return end + length + 2;
    *kind = KIND_STRAY;
    return at + strlen(at);
}

static size_t punctuator_length(const char *at)
{
    if (at[0] == '.')
        return at[1] == '.' && at[2] == '.' ? 3 : 1;
    if (at[1] == at[0] && is_one_of(at[0], "<>"))
        return at[2] == '=' ? 3 : 2;
    bool is_pair = (at[1] == at[0] && is_one_of(at[0], "+-&|#:")) ||
                   (at[1] == '=' && is_one_of(at[0], "+-*/%&|^<>=!")) ||
                   (at[0] == '-' && at[1] == '>');
    return is_pair ? 2 : 1;
}

static const char *skip_token(const char *at, lang_kind *kind)
{
    size_t prefix = at[0] == 'u' && at[1] == '8' ? 2 : is_one_of(at[0], "uUL");
    if (at[prefix] == 'R' && at[prefix + 1] == '"')
        return skip_raw(at + prefix + 1, kind);
    if (is_one_of(at[prefix], "\"'"))
        return skip_quoted(at + prefix, kind);
    if (is_digit(at[0]) || (at[0] == '.' && is_digit(at[1]))) {
        *kind = KIND_NUMBER;
        return skip_number(at);
    }
    if (is_name_part(*at)) {
        *kind = KIND_NAME;
        while (is_name_part(*at))
            at++;
        return at;
    }
    *kind = is_one_of(*at, "()[]{}.,;:?~!#%^&*-+=|<>/") ? KIND_PUNCTUATOR : KIND_STRAY;
    return at + punctuator_length(at);
}

typedef struct lexer {
    const char *at;
    const char *line_start;
    lang_token next;
} lexer;

static void pass_byte(lexer *lex)
{
    if (*lex->at++ == '\n') {
        lex->next.line++;
        lex->line_start = lex->at;
    }
}

static void pass_blanks(lang_context *context, lexer *lex)
{
    for (;; lex->next.follows_space = true) {
        if (is_one_of(*lex->at, " \t\n\r\v\f")) {
            lex->next.starts_line |= *lex->at == '\n';
            pass_byte(lex);
        } else if (lex->at[0] == '/' && lex->at[1] == '/') {
            lex->at += strcspn(lex->at, "\n");
        } else if (lex->at[0] == '/' && lex->at[1] == '*') {
            lang_token opening = lex->next;
            for (lex->at += 2; lex->at[0] != '*' || lex->at[1] != '/'; pass_byte(lex))
                if (!*lex->at)
                    REFUSE(context, &opening, "this comment is never closed");
            lex->at += 2;
        } else {
            return;
        }
    }
}

lang_tokens shoal_lang_lex(lang_context *context, const char *file, const char *text, size_t length)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    spend(context, length);
    text = join_lines(context, text, length);
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0)
        text += strlen(byte_order_mark);

    lang_tokens tokens = {0};
    lexer lex = {text, text, {.file = file, .line = 1, .starts_line = true}};
    for (pass_blanks(context, &lex); *lex.at; pass_blanks(context, &lex)) {
        lang_kind kind;
        const char *end = skip_token(lex.at, &kind);
        lex.next.word = shoal_lang_intern(context, kind, lex.at, (size_t)(end - lex.at));
        lex.next.column = (uint16_t)min_size((size_t)(lex.at - lex.line_start), UINT16_MAX);
        shoal_lang_push(context, &tokens, lex.next);
        lex.next.starts_line = lex.next.follows_space = false;
        while (lex.at < end)
            pass_byte(&lex);
    }
    lex.next.word = context->nothing;
    lex.next.starts_line = true;
    shoal_lang_push(context, &tokens, lex.next);
    tokens.count--;
    return tokens;
}
