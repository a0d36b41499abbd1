/* A loop around atomicCAS usually starts with a plain read, as in `old = *address`. That is only a
 * guess, which the exchange tests, so it is no race, and the CPU makes it an atomic read. */
#include "lang/syntax.h"

enum { MOST_TOKENS_TO_THE_EXCHANGE = 256 };

static lang_range without_casts(const lang_program *program, lang_range value)
{
    while (id_at(program, value.start) == '(' && skip(program, value.start) < value.end &&
           program->notes[value.start + 1].declaration)
        value.start = skip(program, value.start);
    if (id_at(program, value.start) == ID_CXX_CAST && id_at(program, value.end - 1) == ')')
        return (lang_range){program->notes[value.end - 1].partner + 1, value.end - 1};
    return value;
}

/* The pointer that `value` names, or NULL. */
static const lang_symbol *pointer_in(const lang_program *program, lang_range value)
{
    value = without_casts(program, value);
    const lang_symbol *symbol = program->notes[value.start].symbol;
    return value.end == value.start + 1 && symbol && symbol->stars ? symbol : NULL;
}

/* Also sees through `int *bits = (int *)address`. */
static const lang_symbol *source_of(const lang_program *program, lang_range value)
{
    const lang_symbol *pointer = pointer_in(program, value);
    const lang_symbol *source = pointer ? pointer_in(program, pointer->origin) : NULL;
    return source ? source : pointer;
}

static bool is_address_of(const lang_program *program, lang_range address, lang_range read)
{
    if (id_at(program, read.start) == '*') {
        const lang_symbol *pointer = source_of(program, (lang_range){read.start + 1, read.end});
        return pointer && pointer == source_of(program, address);
    }
    address = without_casts(program, address);
    if (id_at(program, address.start++) != '&' ||
        address.end - address.start != read.end - read.start)
        return false;
    for (size_t i = 0; i < read.end - read.start; i++)
        if (word_at(program, address.start + i) != word_at(program, read.start + i) ||
            program->notes[address.start + i].symbol != program->notes[read.start + i].symbol)
            return false;
    return true;
}

/* It is assigned, but not to a reference, or it is the argument of __float_as_int or its kin. */
static bool is_read_for_its_value(const lang_program *program, size_t at)
{
    if (id_at(program, at - 1) == '(')
        return strstr(word_at(program, at - 2)->text, "_as_") && word_at(program, at - 2)->built_in;
    const lang_symbol *target = id_at(program, at - 1) == '=' ? declared_at(program, at - 2) : NULL;
    return id_at(program, at - 1) == '=' && !(target && target->is_reference);
}

size_t shoal_lang_end_of_guess(const lang_program *program, size_t at)
{
    if (!is_read_for_its_value(program, at))
        return 0;
    const lang_word *exchange = shoal_lang_name(program->context, "atomicCAS");
    if (!exchange->need)
        return 0;
    lang_range read = {at, shoal_lang_end_of_value(program, at)};
    size_t last = read.end + MOST_TOKENS_TO_THE_EXCHANGE;
    for (at = read.end; at < last && at < program->count; at++)
        if (word_at(program, at) == exchange && id_at(program, at + 1) == '(' &&
            is_address_of(program, shoal_lang_first_entry(program, at + 1), read))
            return read.end;
    return 0;
}
