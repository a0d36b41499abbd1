/* Inline PTX of one simple instruction becomes C, for the targets other than CUDA. Any other stays
 * as it is, to be refused if a kernel reaches it.
 *
 * The C is first written as text in which `@n` stands for the expression of operand n. */
#include <stdlib.h>
#include <string.h>

#include "lang/preprocess.h"

enum { MOST_OPERANDS = 10, MOST_PARTS = 4, LONGEST_INSTRUCTION = 256 };

typedef struct operand {
    char constraint; /* its letter */
    size_t start, end;
} operand;

typedef struct statement {
    lang_context *context;
    lang_tokens all;
    size_t prelude_count; /* of the tokens */
    operand operands[MOST_OPERANDS];
    size_t operand_count;
    const char *at;   /* in the instruction */
    const char *type; /* its last suffix, as "u32" */
    bool flushes;     /* .ftz */
    lang_text code;
} statement;

#define WRITE(work, ...) shoal_lang_print((work)->context, &(work)->code, __VA_ARGS__)

static int id_of(const statement *work, size_t at)
{
    return at < work->all.count ? work->all.at[at].word->id : ID_NONE;
}

static bool is_string(const statement *work, size_t at)
{
    return at < work->all.count && work->all.at[at].word->kind == KIND_STRING &&
           work->all.at[at].word->text[0] == '"';
}

/* Joins the strings from `*at` on, with a space for each escape. */
static const char *read_instruction(const statement *work, size_t *at)
{
    lang_text text = {0};
    shoal_lang_append(work->context, &text, "", 0);
    for (; is_string(work, *at); ++*at) {
        const lang_word *string = work->all.at[*at].word;
        spend(work->context, string->length);
        for (const char *c = string->text + 1; c < string->text + string->length - 1; c++) {
            shoal_lang_append(work->context, &text, *c == '\\' || *c == '\t' ? " " : c, 1);
            c += *c == '\\';
        }
    }
    return text.bytes;
}

/* Reads `: "=r"(x) : "r"(y) : "memory"`. Returns the token after the closing `)`, or 0. */
static size_t read_operands(statement *work, size_t at)
{
    for (; id_of(work, at) != ')'; at++) {
        int id = id_of(work, at);
        spend(work->context, 1);
        if (!is_string(work, at) && id != ':' && id != ID_SCOPE && id != ',')
            return 0;
        if (!is_string(work, at) || id_of(work, at + 1) != '(')
            continue;
        const lang_word *constraint = work->all.at[at].word;
        size_t start = ++at;
        for (long depth = 1; depth > 0 && at < work->all.count;) {
            spend(work->context, 1);
            id = id_of(work, ++at);
            depth += (id == '(') - (id == ')');
        }
        if (work->operand_count == MOST_OPERANDS)
            return 0;
        work->operands[work->operand_count++] =
            (operand){constraint->text[constraint->length - 2], start, at + 1};
    }
    return at + 1;
}

static bool take(statement *work, char wanted)
{
    work->at += strspn(work->at, " ");
    bool is_there = *work->at == wanted;
    work->at += is_there;
    return is_there;
}

/* A name or a number, with `_` for `.` unless it starts with a digit. */
static char *take_word(statement *work)
{
    work->at += strspn(work->at, " ");
    size_t length = strcspn(work->at, " ,;{}[]+%");
    char *word = shoal_lang_copy(work->context, work->at, length);
    work->at += length;
    for (char *c = word; *c && !strchr("-0123456789", *word); c++)
        *c = (char)(*c == '.' ? '_' : *c);
    return word;
}

/* The number of the operand `%n` that comes next, or -1. */
static int take_operand(statement *work)
{
    const char *at = work->at + strspn(work->at, " ");
    if (at[0] != '%' || strspn(at + 1, "0123456789") != 1 ||
        (size_t)(at[1] - '0') >= work->operand_count)
        return -1;
    work->at = at + 2;
    return at[1] - '0';
}

/* Of the prelude's function for this instruction or register; -1 if it has none. */
static long count_parameters(const statement *work, const char *name)
{
    lang_text text = {0};
    shoal_lang_print(work->context, &text, "shoal_ptx_%s", name);
    const lang_word *function = shoal_lang_name(work->context, text.bytes);
    spend(work->context, work->prelude_count / BYTES_A_STEP);
    for (size_t at = 0; at < work->prelude_count; at++) {
        if (work->all.at[at].word != function)
            continue;
        long count = id_of(work, at + 2) != ID_VOID;
        for (; id_of(work, at) != ')'; at++)
            count += id_of(work, at) == ',';
        return count;
    }
    return -1;
}

/* What turns the operand's value to the instruction's type, or back. NULL if nothing here does. */
static const char *conversion_for(const statement *work, int index, bool is_result)
{
    char constraint = work->operands[index].constraint;
    if (constraint != 'f' && constraint != 'd')
        return work->type[0] == 'f' ? NULL : "";
    if (work->type[0] == 'f')
        return work->flushes && constraint == 'f' ? "shoal_flush" : "";
    if (work->type[0] != 'b')
        return NULL;
    if (constraint == 'f')
        return is_result ? "__uint_as_float" : "__float_as_uint";
    return is_result ? "__longlong_as_double" : "__double_as_longlong";
}

static bool write_number(statement *work, const char *word)
{
    char *end = NULL;
    bool has_bits = word[0] == '0' && word[1] && strchr("fFdD", word[1]);
    (void)strtoull(word + (has_bits ? 2 : 0), &end, has_bits ? 16 : 0);
    if (has_bits)
        WRITE(work, "%s(0x%s)", strchr("fF", word[1]) ? "__uint_as_float" : "__longlong_as_double",
              word + 2);
    else
        WRITE(work, "%s", word);
    return *word && (!*end || strspn(word, "-0123456789.") == strlen(word));
}

static bool write_source(statement *work)
{
    int index = take_operand(work);
    if (index >= 0) {
        const char *conversion = conversion_for(work, index, false);
        WRITE(work, "%s(@%d)", conversion ? conversion : "", index);
        return conversion;
    }
    if (!take(work, '%'))
        return write_number(work, take_word(work));
    (void)take(work, '%');
    const char *name = take_word(work);
    WRITE(work, "shoal_ptx_%s()", name);
    return count_parameters(work, name) == 0;
}

/* Starts the assignment, for `);` to end. */
static bool write_result(statement *work)
{
    int index = take_operand(work);
    const char *conversion = index < 0 ? NULL : conversion_for(work, index, true);
    if (conversion)
        WRITE(work, "@%d = %s(", index, conversion);
    return conversion;
}

static bool write_call(statement *work, const char *name)
{
    long count = count_parameters(work, name);
    if (count < 1 || !write_result(work))
        return false;
    WRITE(work, "shoal_ptx_%s(", name);
    for (long i = 0; i < count; i++) {
        if (!take(work, ',') || !write_source(work))
            return false;
        WRITE(work, i + 1 < count ? "," : "));");
    }
    return true;
}

/* `mov.b64 {low, high}, whole` and `mov.b64 whole, {low, high}`. */
static bool write_pair(statement *work)
{
    if (!take(work, '{')) {
        bool fits = write_result(work) && take(work, ',') && take(work, '{');
        WRITE(work, "(unsigned)");
        fits = fits && write_source(work) && take(work, ',');
        WRITE(work, " | (uint64_t)");
        fits = fits && write_source(work) && take(work, '}');
        WRITE(work, " << 32);");
        return fits;
    }
    lang_text before = work->code;
    work->code = (lang_text){0};
    bool fits = write_result(work) && take(work, ',');
    WRITE(work, "(unsigned)shoal_whole);");
    fits = fits && write_result(work) && take(work, '}') && take(work, ',');
    const char *stores = work->code.bytes;
    work->code = before;
    WRITE(work, "uint64_t shoal_whole = ");
    fits = fits && write_source(work);
    WRITE(work, "; %s (unsigned)(shoal_whole >> 32));", stores);
    return fits;
}

/* Declares shoal_at for `[%n]` or `[%n + bytes]`. */
static bool write_address(statement *work, const char *qualifier)
{
    static const char *const types[][2] = {
        {"u8", "uint8_t"},   {"s8", "int8_t"},    {"b8", "uint8_t"},   {"u16", "uint16_t"},
        {"s16", "int16_t"},  {"b16", "uint16_t"}, {"u32", "uint32_t"}, {"s32", "int32_t"},
        {"b32", "uint32_t"}, {"u64", "uint64_t"}, {"s64", "int64_t"},  {"b64", "uint64_t"},
        {"f32", "float"},    {"f64", "double"},
    };
    size_t row = 0;
    while (row < COUNT_OF(types) && strcmp(types[row][0], work->type) != 0)
        row++;
    int index = take(work, '[') ? take_operand(work) : -1;
    if (row == COUNT_OF(types) || index < 0 || work->operands[index].constraint != 'l')
        return false;
    WRITE(work, "%s %s *shoal_at = (%s %s *)((char *)@%d + ", qualifier, types[row][1], qualifier,
          types[row][1], index);
    bool fits = take(work, '+') ? write_source(work) : write_number(work, "0");
    WRITE(work, ");");
    return fits && take(work, ']');
}

/* One register, or up to four in braces. */
static bool write_transfers(statement *work, bool is_load)
{
    bool is_vector = take(work, '{');
    for (int part = 0; part == 0 || (is_vector && take(work, ',')); part++) {
        if (!is_load)
            WRITE(work, "shoal_at[%d] = (", part);
        if (part == MOST_PARTS || !(is_load ? write_result(work) : write_source(work)))
            return false;
        if (is_load)
            WRITE(work, "shoal_at[%d]", part);
        WRITE(work, ");");
    }
    return !is_vector || take(work, '}');
}

static bool write_access(statement *work, bool is_load, const char *qualifier)
{
    if (!is_load)
        return write_address(work, qualifier) && take(work, ',') && write_transfers(work, false);
    const char *results = work->at;
    work->at += strcspn(work->at, "[");
    const char *address = work->at;
    if (!write_address(work, qualifier))
        return false;
    const char *end = work->at;
    work->at = results;
    bool fits = write_transfers(work, true) && take(work, ',') &&
                work->at + strspn(work->at, " ") == address;
    work->at = end;
    return fits;
}

/* The opcode with `_` for `.`, less the suffixes that change nothing here. */
static const char *take_opcode(statement *work)
{
    static const char idle[] = ".global.nc.ca.cg.cs.lu.cv.wb.wt.v2.v4.rn.approx.full.ftz.";
    lang_text name = {0};
    work->at += strspn(work->at, " ");
    do {
        size_t length = strcspn(work->at, ". ;%[{");
        lang_text key = {0};
        shoal_lang_print(work->context, &key, ".%.*s.", (int)length, work->at);
        work->type = shoal_lang_copy(work->context, work->at, length);
        work->flushes |= strcmp(work->type, "ftz") == 0;
        if (!name.length || (!strstr(idle, key.bytes) && work->type[0] != 'L'))
            shoal_lang_print(work->context, &name, "%s%s", name.length ? "_" : "", work->type);
        work->at += length;
    } while (*work->at == '.' && work->at++);
    return name.bytes;
}

static bool is_opcode(const statement *work, const char *name, const char *start)
{
    size_t length = strlen(start);
    return strncmp(name, start, length) == 0 && strcmp(name + length, work->type) == 0;
}

static bool write_instruction(statement *work)
{
    const char *name = take_opcode(work);
    if (is_opcode(work, name, "ld_") || is_opcode(work, name, "st_"))
        return write_access(work, name[0] == 'l', "");
    if (is_opcode(work, name, "ld_volatile_") || is_opcode(work, name, "st_volatile_"))
        return write_access(work, name[0] == 'l', "volatile");
    if (strcmp(name, "mov_b64") == 0 && strchr(work->at, '{'))
        return write_pair(work);
    if (strcmp(name, "prefetch") == 0)
        return take(work, '[') && take_operand(work) >= 0 && take(work, ']');
    if (strcmp(name, "bar_sync") == 0 || strcmp(name, "barrier_sync") == 0) {
        WRITE(work, "__syncthreads();");
        return take(work, '0');
    }
    if (strcmp(name, "trap") == 0) {
        WRITE(work, "shoal_ptx_trap();");
        return count_parameters(work, name) == 0;
    }
    if (is_opcode(work, name, "membar_")) {
        WRITE(work, strcmp(work->type, "cta") == 0 ? "__threadfence_block();" : "__threadfence();");
        return true;
    }
    return write_call(work, name);
}

static void push_code(const statement *work, const lang_token *place, lang_tokens *output)
{
    lang_tokens code =
        shoal_lang_lex(work->context, place->file, work->code.bytes, work->code.length);
    for (size_t i = 0; i < code.count; i++) {
        if (code.at[i].word->text[0] != '@') {
            lang_token token = *place;
            token.word = code.at[i].word;
            shoal_lang_push(work->context, output, token);
            continue;
        }
        const operand *given = &work->operands[code.at[++i].word->text[0] - '0'];
        for (size_t at = given->start; at < given->end; at++)
            shoal_lang_push(work->context, output, work->all.at[at]);
    }
}

/* Returns the token after the statement that starts at `start`, or 0 if it must stay. */
static size_t replace(statement work, size_t start, lang_tokens *output)
{
    size_t at = start + 1;
    at += at < work.all.count && (work.all.at[at].word->traits & IS_VOLATILE);
    if (id_of(&work, at++) != '(')
        return 0;
    work.at = read_instruction(&work, &at);
    size_t end = read_operands(&work, at);
    if (!end || strlen(work.at) > LONGEST_INSTRUCTION)
        return 0;
    bool has_braces = take(&work, '{');
    WRITE(&work, "do {");
    if (!write_instruction(&work) || !take(&work, ';') || (has_braces && !take(&work, '}')) ||
        work.at[strspn(work.at, " ")])
        return 0;
    WRITE(&work, "} while (0)");
    push_code(&work, &work.all.at[start], output);
    return end;
}

lang_tokens shoal_lang_replace_assembly(lang_context *context, lang_tokens tokens,
                                        size_t prelude_count)
{
    lang_tokens output = {0};
    statement work = {context, tokens, .prelude_count = prelude_count};
    for (size_t at = 0; at < tokens.count;) {
        context->place = &tokens.at[at];
        size_t end = id_of(&work, at) == ID_ASM ? replace(work, at, &output) : 0;
        if (!end)
            shoal_lang_push(context, &output, tokens.at[at]);
        at = end ? end : at + 1;
    }
    return output;
}
