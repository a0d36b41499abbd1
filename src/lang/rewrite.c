#include "lang/rewrite.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MOST_BLANK_LINES = 64, MOST_PADDING = 160, FORMAT_BYTES = 256 };

static void append(lang_writer *out, const char *text)
{
    shoal_lang_append(out->program->context, &out->text, text, strlen(text));
}

static void end_line(lang_writer *out)
{
    append(out, "\n");
    out->line++;
    out->line_start = out->text.length;
}

static void move_to_line(lang_writer *out, const lang_token *token)
{
    lang_context *context = out->program->context;
    if (token->file != out->file || token->line < out->line ||
        token->line - out->line > MOST_BLANK_LINES) {
        shoal_lang_print(context, &out->text, "\n#line %u \"", token->line ? token->line : 1);
        shoal_lang_escape(context, &out->text, token->file);
        append(out, "\"");
        end_line(out);
        out->file = token->file;
        out->line = token->line;
    }
    while (out->line < token->line)
        end_line(out);
}

void shoal_lang_move_to(lang_writer *out, size_t at)
{
    if (out->displaced)
        return;
    const lang_token *token = out->program->context->place = &out->program->tokens[at];
    move_to_line(out, token);
    while (token->column < MOST_PADDING && out->text.length - out->line_start < token->column)
        append(out, " ");
}

static bool is_operator_part(char c)
{
    return strchr("+-*/%<>=!&|^:", c);
}

static bool would_join(const lang_text *text, char next)
{
    static const char apart[] = " \n()[]{},;?~";
    char last = (char)(text->length ? text->bytes[text->length - 1] : ' ');
    if (strchr(apart, last) || strchr(apart, next))
        return false;
    if (last == '.' || next == '.')
        return last == next || (last >= '0' && last <= '9') || (next >= '0' && next <= '9');
    bool could_be_exponent = strchr("eEpP", last) && (next == '+' || next == '-');
    return could_be_exponent || is_operator_part(last) == is_operator_part(next);
}

void shoal_lang_write(lang_writer *out, const char *text)
{
    spend(out->program->context, 1);
    if (would_join(&out->text, text[0]))
        append(out, " ");
    append(out, text);
}

void shoal_lang_write_format(lang_writer *out, const char *format, ...)
{
    char text[FORMAT_BYTES]; /* only our own words go through here */
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    shoal_lang_write(out, text);
}

void shoal_lang_write_range(lang_writer *out, lang_range range)
{
    descend(out->program->context, &out->program->tokens[range.start]);
    for (size_t at = range.start; at < range.end; at = next_kept(out->program, out->rule(out, at)))
        shoal_lang_move_to(out, at);
    ascend(out->program->context);
}

void shoal_lang_write_copy(lang_writer *out, lang_range range)
{
    out->displaced++;
    shoal_lang_write_range(out, range);
    out->displaced--;
}

void shoal_lang_write_type(lang_writer *out, const lang_declaration *declaration, uint32_t unwanted)
{
    const lang_program *program = out->program;
    descend(program->context, &program->tokens[declaration->specifiers.start]);
    for (size_t at = declaration->specifiers.start; at < declaration->specifiers.end;) {
        uint32_t traits = word_at(program, at)->traits & unwanted;
        if (traits) {
            at = skip(program, traits & IS_ATTRIBUTE ? at + 1 : at);
        } else {
            /* The rule must not take this for the declaration itself. */
            lang_declaration *starting = program->notes[at].declaration;
            program->notes[at].declaration = starting == declaration ? NULL : starting;
            shoal_lang_move_to(out, at);
            size_t next = next_kept(program, out->rule(out, at));
            program->notes[at].declaration = starting;
            at = next;
        }
    }
    ascend(program->context);
}

void shoal_lang_write_dynamic(lang_writer *out, const lang_symbol *array, const char *space,
                              const char *memory)
{
    const lang_program *program = out->program;
    size_t inner = skip(program, array->name + 1);
    size_t end = inner;
    while (id_at(program, end) == '[')
        end = skip(program, end);
    /* C++ gets the array itself, which it may cast to a reference. */
    bool is_whole = is_for_cxx(program->context);
    out->displaced++;
    shoal_lang_write_format(out, "(%s(%s", is_whole ? "*" : "", space);
    shoal_lang_write_type(out, array->declaration,
                          (IS_QUALIFIER | IS_ATTRIBUTE) & ~(IS_CONST | IS_VOLATILE));
    shoal_lang_write_range(out, (lang_range){array->declarator.start, array->name});
    shoal_lang_write(out, is_whole ? "(*)[]" : "(*)");
    shoal_lang_write_range(out, (lang_range){inner, end});
    shoal_lang_write_format(out, ")%s)", memory);
    out->displaced--;
}

const char *shoal_lang_type_text(const lang_declaration *declaration)
{
    static const char *const names[] = {
        [SHOAL_U8] = "unsigned char",  [SHOAL_I8] = "signed char", [SHOAL_U16] = "unsigned short",
        [SHOAL_I16] = "short",         [SHOAL_U32] = "unsigned",   [SHOAL_I32] = "int",
        [SHOAL_U64] = "unsigned long", [SHOAL_I64] = "long",       [SHOAL_F32] = "float",
        [SHOAL_F64] = "double",
    };
    return names[declaration->type];
}

static bool has_address_taken(const lang_program *program, size_t at)
{
    if (id_at(program, at - 1) != '&')
        return false;
    const lang_word *left = word_at(program, at - 2);
    const lang_note *note = &program->notes[at - 2];
    if (left->id == ')')
        return program->notes[note->partner + 1].declaration;
    return left->kind == KIND_PUNCTUATOR ? left->id != ']' : left->id == ID_RETURN;
}

bool shoal_lang_is_inlined(const lang_program *program, size_t at)
{
    const lang_symbol *symbol = program->notes[at].symbol;
    return symbol && symbol->role == ROLE_CONSTANT && symbol->name != at &&
           !has_address_taken(program, at);
}

void shoal_lang_write_tag_keyword(lang_writer *out, size_t at)
{
    const lang_program *program = out->program;
    const lang_symbol *symbol = program->notes[at].symbol;
    if (symbol && symbol->role == ROLE_TAG && symbol->name != at &&
        id_at(program, at - 1) != ID_STRUCT && id_at(program, at - 1) != ID_ENUM)
        shoal_lang_write(out, word_at(program, symbol->initialiser.start)->text);
}

/* `float(x)` in an expression, unlike `float (*rows)[4]` or `int (x) = 1`. */
static bool is_functional_cast(const lang_program *program, size_t at)
{
    if (!word_at(program, at)->type || id_at(program, at + 1) != '(')
        return false;
    const lang_word *before = word_at(program, at - 1);
    int after = id_at(program, skip(program, at + 1));
    return (before->kind == KIND_PUNCTUATOR || before->id == ID_RETURN) && before->id != ';' &&
           before->id != '}' && after != '[' && after != '(' && after != '=';
}

/* What C++ has and C lacks. False if the token itself is still to be written. */
static bool write_as_c(lang_writer *out, size_t at)
{
    const lang_symbol *symbol = out->program->notes[at].symbol;
    const lang_word *word = word_at(out->program, at);
    shoal_lang_write_tag_keyword(out, at);
    if (shoal_lang_is_inlined(out->program, at)) {
        const lang_declaration *declaration = symbol->declaration;
        shoal_lang_write_format(out, "((%s)(",
                                declaration->is_bool ? "bool" : shoal_lang_type_text(declaration));
        shoal_lang_write_copy(out, symbol->initialiser);
        shoal_lang_write(out, "))");
    } else if (is_functional_cast(out->program, at)) {
        shoal_lang_write_format(out, "(%s)", word->text);
    } else if (word->traits & IS_CONSTEXPR) {
        shoal_lang_write(out, "const");
    } else if (word->id == ID_NULL) {
        shoal_lang_write(out, "NULL");
    } else if (word->id == ID_ASSERT) {
        shoal_lang_write(out, "_Static_assert");
    } else {
        return false;
    }
    return true;
}

/* Code that is also built without <stdint.h> has typedefs of its own for those types. */
static bool repeats_a_built_in_type(const lang_program *program,
                                    const lang_declaration *declaration)
{
    const lang_symbol *symbol = declaration->symbols;
    return symbol && symbol->role == ROLE_TYPE && !symbol->next && !symbol->stars &&
           !symbol->dimensions && declaration->type &&
           word_at(program, symbol->name)->type == declaration->type;
}

/* In C a constant's name is no constant expression, and such a hint can be done without. */
static bool unrolls_by_name(const lang_word *word)
{
    static const char start[] = "#pragma unroll ";
    return strncmp(word->text, start, strlen(start)) == 0 &&
           strspn(word->text + strlen(start), "0123456789()+-*/< ") < word->length - strlen(start);
}

size_t shoal_lang_common_rule(lang_writer *out, size_t at)
{
    const lang_program *program = out->program;
    const lang_word *word = word_at(program, at);
    const lang_declaration *declaration = program->notes[at].declaration;
    shoal_target target = program->context->source->target;
    bool is_c = target == SHOAL_TARGET_C || target == SHOAL_TARGET_OPENCL;
    if (declaration && repeats_a_built_in_type(program, declaration))
        return declaration->end + 1;
    if (is_c && word->kind == KIND_PRAGMA && unrolls_by_name(word))
        return at + 1;
    if (word->kind == KIND_PRAGMA) {
        out->file = NULL;
        append(out, "\n");
        move_to_line(out, &program->tokens[at]);
        append(out, word->text);
        end_line(out);
    } else if (word->traits & IS_RESTRICT) {
        shoal_lang_write(out, "__restrict__");
    } else if (!is_c && word->id == ID_ASSERT) {
        shoal_lang_write(out, "static_assert");
    } else if (!(word->traits & (IS_GM | IS_UBUF | IS_HOST)) && !(is_c && write_as_c(out, at))) {
        shoal_lang_write(out, word->text);
    }
    return at + 1;
}
