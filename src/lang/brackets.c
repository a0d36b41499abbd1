/* Brackets, and the lists in them. */
#include "lang/syntax.h"

static int closer_of(int id)
{
    return id == '(' ? ')' : id == '[' ? ']' : id == '{' ? '}' : ID_NONE;
}

static bool is_closer(int id)
{
    return id == ')' || id == ']' || id == '}';
}

/* An open bracket's partner is, until it closes, the bracket around it. */
void shoal_lang_pair_brackets(lang_program *program)
{
    size_t open = 0;
    for (size_t at = 1; at < program->count; at++) {
        int id = id_at(program, at);
        if (closer_of(id)) {
            program->notes[at].partner = open;
            open = at;
        } else if (is_closer(id) && !open) {
            REFUSE_AT(program, at, "this '%c' closes nothing", id);
        } else if (is_closer(id)) {
            if (id != closer_of(id_at(program, open)))
                REFUSE_AT(program, open, "this '%c' is not closed before the '%c' on line %u",
                          id_at(program, open), id, program->tokens[at].line);
            size_t outer = program->notes[open].partner;
            program->notes[open].partner = at;
            program->notes[at].partner = open;
            open = outer;
        }
    }
    if (open)
        REFUSE_AT(program, open, "this '%c' is never closed", id_at(program, open));
}

size_t shoal_lang_end_of_value(const lang_program *program, size_t at)
{
    while (at < program->count && id_at(program, at) != ',' && id_at(program, at) != ';' &&
           !is_closer(id_at(program, at)))
        at = skip(program, at);
    return at;
}

static lang_range entry_from(const lang_program *program, size_t start)
{
    if (is_closer(id_at(program, start)))
        return (lang_range){0};
    return (lang_range){start, shoal_lang_end_of_value(program, start)};
}

lang_range shoal_lang_first_entry(const lang_program *program, size_t opening)
{
    bool is_void = id_at(program, opening + 1) == ID_VOID && id_at(program, opening + 2) == ')';
    return is_void ? (lang_range){0} : entry_from(program, opening + 1);
}

lang_range shoal_lang_next_entry(const lang_program *program, lang_range entry)
{
    return id_at(program, entry.end) == ',' ? entry_from(program, entry.end + 1) : (lang_range){0};
}

static long angles_opened_by(int id)
{
    return (id == '<') - (id == '>') - 2 * (id == ID_SHIFT_RIGHT);
}

size_t shoal_lang_closing_angle(const lang_program *program, size_t at)
{
    if (id_at(program, at) != '<')
        return 0;
    for (long depth = 0; at < program->count; at = skip(program, at)) {
        int id = id_at(program, at);
        if (is_closer(id) || id == ';' || id == '{')
            break;
        depth += angles_opened_by(id);
        if (depth <= 0)
            return at;
    }
    return 0;
}

lang_range shoal_lang_template_entry(const lang_program *program, size_t start, size_t closing)
{
    size_t end = start;
    for (long depth = 0; end < closing && (depth > 0 || id_at(program, end) != ',');
         end = skip(program, end))
        depth += angles_opened_by(id_at(program, end));
    return start < closing ? (lang_range){start, end} : (lang_range){0};
}
