/* Integer constant expressions, in 64 bits. */
#include <stdlib.h>
#include <string.h>

#include "lang/preprocess.h"

typedef struct number {
    uint64_t bits;
    bool is_unsigned;
    bool is_undefined; /* it needs a division by zero */
} number;

typedef struct reader {
    lang_context *context;
    const lang_token *at;
    size_t left;
    bool failed;
} reader;

static const lang_word *next_word(const reader *in)
{
    return in->left && !in->failed ? in->at->word : in->context->nothing;
}

static const lang_word *take_word(reader *in)
{
    const lang_word *word = next_word(in);
    if (word->kind == KIND_END) {
        in->failed = true;
    } else {
        in->at++;
        in->left--;
    }
    return word;
}

static number read_integer(reader *in, const char *text)
{
    bool is_binary = text[0] == '0' && (text[1] == 'b' || text[1] == 'B');
    char *suffix;
    uint64_t bits = is_binary ? strtoull(text + 2, &suffix, 2) : strtoull(text, &suffix, 0);
    in->failed |= suffix[strspn(suffix, "uUlL")] != '\0';
    return (number){bits, bits > INT64_MAX || strpbrk(suffix, "uU"), false};
}

static uint64_t read_character(const char *text)
{
    static const char escapes[] = "a\ab\bf\fn\nr\rt\tv\v";
    text = strchr(text, '\'') + 1;
    if (text[0] != '\\')
        return (unsigned char)text[0];
    if (text[1] == 'x' || (text[1] >= '0' && text[1] <= '7'))
        return text[1] == 'x' ? strtoull(text + 2, NULL, 16) : strtoull(text + 1, NULL, 8);
    const char *escape = text[1] >= 'a' ? strchr(escapes, text[1]) : NULL;
    return (unsigned char)(escape ? escape[1] : text[1]);
}

static int precedence_of(int id)
{
    static const int levels[][4] = {
        {'?'},
        {ID_OR},
        {ID_AND},
        {'|'},
        {'^'},
        {'&'},
        {ID_EQUAL, ID_UNEQUAL},
        {'<', '>', ID_AT_MOST, ID_AT_LEAST},
        {ID_SHIFT_LEFT, ID_SHIFT_RIGHT},
        {'+', '-'},
        {'*', '/', '%'},
    };
    for (size_t level = 0; id && level < COUNT_OF(levels); level++)
        for (size_t i = 0; i < COUNT_OF(levels[0]); i++)
            if (levels[level][i] == id)
                return (int)level + 1;
    return 0;
}

enum { ANY_OPERATOR = 1, NO_OPERATOR = 100 };

static bool is_less(number a, number b)
{
    return a.is_unsigned || b.is_unsigned ? a.bits < b.bits : (int64_t)a.bits < (int64_t)b.bits;
}

static uint64_t divide(number a, number b)
{
    if (a.is_unsigned || b.is_unsigned)
        return a.bits / b.bits;
    return b.bits == UINT64_MAX ? 0 - a.bits : (uint64_t)((int64_t)a.bits / (int64_t)b.bits);
}

static number apply(int id, number a, number b)
{
    bool is_undefined = a.is_undefined || b.is_undefined;
    number truth = {0, false, is_undefined};
    number result = {0, a.is_unsigned || b.is_unsigned, is_undefined};
    uint64_t sign = a.is_unsigned ? 0 : 0 - (a.bits >> 63);
    switch (id) {
    case ID_OR: return (number){a.bits || b.bits, false, a.bits ? a.is_undefined : is_undefined};
    case ID_AND: return (number){a.bits && b.bits, false, a.bits ? is_undefined : a.is_undefined};
    case ID_EQUAL: truth.bits = a.bits == b.bits; return truth;
    case ID_UNEQUAL: truth.bits = a.bits != b.bits; return truth;
    case '<': truth.bits = is_less(a, b); return truth;
    case '>': truth.bits = is_less(b, a); return truth;
    case ID_AT_MOST: truth.bits = !is_less(b, a); return truth;
    case ID_AT_LEAST: truth.bits = !is_less(a, b); return truth;
    case ID_SHIFT_LEFT:
        return (number){b.bits < 64 ? a.bits << b.bits : 0, a.is_unsigned, is_undefined};
    case ID_SHIFT_RIGHT:
        return (number){b.bits < 64 ? ((a.bits ^ sign) >> b.bits) ^ sign : sign, a.is_unsigned,
                        is_undefined};
    case '|': result.bits = a.bits | b.bits; return result;
    case '^': result.bits = a.bits ^ b.bits; return result;
    case '&': result.bits = a.bits & b.bits; return result;
    case '+': result.bits = a.bits + b.bits; return result;
    case '-': result.bits = a.bits - b.bits; return result;
    case '*': result.bits = a.bits * b.bits; return result;
    default:
        result.is_undefined |= !b.bits;
        if (b.bits)
            result.bits = id == '/' ? divide(a, b) : a.bits - divide(a, b) * b.bits;
        return result;
    }
}

static number read_expression(reader *in, int least_precedence);

static number read_operand(reader *in)
{
    const lang_word *word = take_word(in);
    spend(in->context, 1 + word->length);
    if (word->kind == KIND_NUMBER)
        return read_integer(in, word->text);
    if (word->kind == KIND_CHARACTER)
        return (number){.bits = read_character(word->text)};
    if (word->kind == KIND_NAME)
        return (number){.bits = word->id == ID_TRUE};
    if (word->kind != KIND_PUNCTUATOR || word->length != 1 || !strchr("(+-~!", word->id)) {
        in->failed = true;
        return (number){0};
    }
    number value = read_expression(in, word->id == '(' ? ANY_OPERATOR : NO_OPERATOR);
    switch (word->id) {
    case '(': in->failed |= take_word(in)->id != ')'; break;
    case '-': value.bits = 0 - value.bits; break;
    case '~': value.bits = ~value.bits; break;
    case '!': value = (number){!value.bits, false, value.is_undefined}; break;
    default: break;
    }
    return value;
}

static number read_choice(reader *in, number condition)
{
    number yes = read_expression(in, ANY_OPERATOR);
    bool has_colon = take_word(in)->id == ':';
    in->failed |= !has_colon;
    number no = read_expression(in, ANY_OPERATOR);
    number chosen = condition.bits ? yes : no;
    return (number){chosen.bits, yes.is_unsigned || no.is_unsigned,
                    chosen.is_undefined || condition.is_undefined};
}

static number read_expression(reader *in, int least_precedence)
{
    descend(in->context, in->context->place);
    number value = read_operand(in);
    while (precedence_of(next_word(in)->id) >= least_precedence) {
        int id = take_word(in)->id;
        value = id == '?' ? read_choice(in, value)
                          : apply(id, value, read_expression(in, precedence_of(id) + 1));
    }
    ascend(in->context);
    return value;
}

bool shoal_lang_evaluate(lang_context *context, const lang_token *tokens, size_t count,
                         uint64_t *value)
{
    reader in = {context, tokens, count, false};
    number result = read_expression(&in, ANY_OPERATOR);
    *value = result.bits;
    return !in.failed && !in.left && !result.is_undefined;
}
