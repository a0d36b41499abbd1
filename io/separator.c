/* Guessing what separates the cells, by how well each candidate splits the first rows. */
#include "sample.h"

enum { TAB, SEMICOLON, PIPE, COMMA, GAPS, BLANKS, NOWHERE, CANDIDATE_COUNT };

static const struct candidate {
    io_split split;
    char separator;
    const char *name;
} candidates[CANDIDATE_COUNT] = {
    [TAB] = {IO_SPLIT_AT_BYTE, '\t', "tab"},
    [SEMICOLON] = {IO_SPLIT_AT_BYTE, ';', "semicolon"},
    [PIPE] = {IO_SPLIT_AT_BYTE, '|', "pipe"},
    [COMMA] = {IO_SPLIT_AT_BYTE, ',', "comma"},
    [GAPS] = {IO_SPLIT_AT_GAPS, '\n', "aligned"},
    [BLANKS] = {IO_SPLIT_AT_BLANKS, '\n', "space"},
    [NOWHERE] = {IO_SPLIT_NOWHERE, '\n', "none"},
};

typedef struct score {
    bool is_plausible;
    bool has_keys;
    bool has_met_end;
    size_t rows;
    size_t split_rows;    /* with several cells */
    size_t agreeing_rows; /* with the commonest count of cells, if that is several */
    size_t value_rows;    /* that start with a value */
    size_t words;
    size_t width;
    io_span text;
} score;

typedef struct evidence {
    score scores[CANDIDATE_COUNT];
    bool has_commas_only_in_numbers;
    bool has_commas_only_in_prose; /* or in numbers */
} evidence;

static io_dialect with_candidate(io_dialect dialect, size_t which)
{
    dialect.split = candidates[which].split;
    dialect.separator = candidates[which].separator;
    return dialect;
}

static score score_of(const io_sample *sample, size_t which)
{
    score result = {
        .rows = sample->count, .width = sample->width, .has_met_end = sample->has_met_end};
    result.has_keys = sample->comment.has_keys && sample->comment.cell_count == sample->width;
    if (sample->count == 0)
        return result;
    for (const io_sample_row *row = sample->rows; row < sample->rows + sample->count; row++) {
        result.has_keys |= row->has_keys && (row->cell_count > 1 || which == NOWHERE);
        result.split_rows += row->cell_count > 1;
        result.agreeing_rows += row->cell_count > 1 && row->cell_count == sample->width;
        result.value_rows += row->values & 1;
        result.words += (size_t)__builtin_popcountll(row->words);
    }
    const io_sample_row *last = &sample->rows[sample->count - 1];
    result.text = (io_span){sample->rows[0].text.next, last->text.end};
    const size_t support = which <= COMMA ? result.split_rows : result.agreeing_rows;
    result.is_plausible = 2 * support > sample->count || (support >= 2 && last->cell_count > 1) ||
                          (which <= COMMA && result.has_keys && support > 0);
    return result;
}

static void look_at_commas(io_span text, evidence *all)
{
    all->has_commas_only_in_numbers = all->has_commas_only_in_prose = true;
    for (const char *next = text.next; next != text.end; next++) {
        if (*next == ',' && !(next > text.next && io_is_digit(next[-1]) && io_is_digit(next[1]))) {
            all->has_commas_only_in_numbers = false;
            all->has_commas_only_in_prose &= next[1] == ' ';
        }
    }
}

static int compare_sizes(size_t left, size_t right)
{
    return (left > right) - (left < right);
}

/* Positive if the first of two candidates of one kind does better. */
static int compare(const score *left, const score *right, bool are_bytes)
{
    int order = compare_sizes(left->is_plausible, right->is_plausible);
    if (order == 0)
        order = compare_sizes(left->has_keys, right->has_keys);
    if (order == 0 && are_bytes)
        order = compare_sizes(left->split_rows, right->split_rows);
    if (order == 0)
        order = compare_sizes(left->agreeing_rows, right->agreeing_rows);
    return order != 0 || are_bytes ? order : compare_sizes(right->words, left->words);
}

/* Text is full of spaces, so they win only against commas that have another explanation. */
static bool do_spaces_win(const evidence *all, size_t spaces, size_t byte)
{
    const score *own = &all->scores[spaces];
    const score *other = &all->scores[byte];
    if (!own->is_plausible || !other->is_plausible)
        return own->is_plausible;
    if (own->has_keys != other->has_keys)
        return own->has_keys && own->agreeing_rows >= other->split_rows;
    if (byte != COMMA)
        return false;
    if (all->has_commas_only_in_numbers)
        return own->agreeing_rows + (spaces == GAPS) > other->split_rows;
    return spaces == GAPS && all->has_commas_only_in_prose &&
           own->agreeing_rows > other->split_rows;
}

/* Whether each line is one cell, although `best` would split it: 1,5 or 31 Jan 2024 or New York. */
static bool is_list(const evidence *all, size_t best, const io_table_options *options)
{
    const score *whole = &all->scores[NOWHERE];
    const score *split = &all->scores[best];
    if (!split->is_plausible)
        return true;
    if (best < COMMA || split->has_keys)
        return false;
    if (whole->has_keys)
        return best != COMMA || all->has_commas_only_in_prose;
    if (whole->value_rows == 0 || whole->value_rows < whole->words)
        return false;
    bool wants_later_column = false;
    for (size_t i = 0; i < options->key_count; i++)
        wants_later_column |= io_number_in_key(&options->keys[i]) > 1;
    if (wants_later_column)
        return false;
    const bool has_split_header = split->agreeing_rows > whole->value_rows;
    if (best != COMMA)
        return !has_split_header || options->key_count == 0;
    return !has_split_header && (options->key_count == 0 || split->agreeing_rows < split->rows);
}

/* Another separator that does just as well, or `best` if there is none. Cells seldom hold tabs. */
static size_t find_rival(const evidence *all, size_t best)
{
    for (size_t other = best + 1; best != TAB && other <= COMMA; other++) {
        if (compare(&all->scores[best], &all->scores[other], true) == 0 &&
            !(other == COMMA && all->has_commas_only_in_prose))
            return other;
    }
    return best;
}

bool io_guess_separator(const io_sample_source *source, io_layout *layout, io_error *error)
{
    evidence all;
    for (size_t which = 0; which < CANDIDATE_COUNT; which++) {
        const io_dialect dialect = with_candidate(layout->dialect, which);
        io_sample sample;
        io_take_sample(source, &dialect, &sample);
        all.scores[which] = score_of(&sample, which);
    }
    look_at_commas(all.scores[COMMA].text, &all);

    size_t best = TAB;
    for (size_t other = SEMICOLON; other <= COMMA; other++) {
        if (compare(&all.scores[other], &all.scores[best], true) > 0)
            best = other;
    }
    const size_t spaces =
        compare(&all.scores[BLANKS], &all.scores[GAPS], false) > 0 ? BLANKS : GAPS;
    if (do_spaces_win(&all, spaces, best))
        best = spaces;
    if (is_list(&all, best, source->options))
        best = NOWHERE;
    layout->dialect = with_candidate(layout->dialect, best);
    layout->needs_more = all.scores[best].has_met_end;

    const size_t rival = find_rival(&all, best);
    if (rival == best)
        return true;
    const char *row = all.scores[best].text.next;
    const io_excerpt shown = io_excerpt_of_row(layout, row);
    io_bad_input(error, layout->file,
                 "line %zu: '%s' can be split two ways; give --separator %s or --separator %s",
                 io_line_at(layout, row), shown.text, candidates[best].name,
                 candidates[rival].name);
    return false;
}
