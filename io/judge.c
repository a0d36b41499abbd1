/* The verdict on a column's survey. Each message names a line, a column, a cell and a flag. */
#include "column.h"

static const char *const flags[IO_BYTES] = {
    [IO_DECIMAL_POINT] = "--decimal point", [IO_DECIMAL_COMMA] = "--decimal comma",
    [IO_DAY_FIRST] = "--dates dmy",         [IO_MONTH_FIRST] = "--dates mdy",
    [IO_YEAR_FIRST] = "--dates ymd",
};

static io_excerpt excerpt_of_cell(const io_column *column, const char *row)
{
    const io_span text = io_column_cell(column, row).text;
    return io_excerpt_of(text.next, io_length(text));
}

static void append_place(const io_column *column, const char *row, io_error *message)
{
    const io_layout *layout = column->layout;
    io_append(message, "%s: line %zu, column %zu", layout->file, io_line_at(layout, row),
              column->index + 1);
    if (layout->names != NULL) {
        const io_span name = layout->names[column->index];
        const io_excerpt shown = io_excerpt_of(name.next, io_length(name));
        io_append(message, " (%s)", shown.text);
    }
    const io_excerpt cell = excerpt_of_cell(column, row);
    io_append(message, ": '%s'", cell.text);
}

static void blame(const io_column *column, const char *row, const char *cause, io_error *error)
{
    *error = (io_error){.is_system = false};
    append_place(column, row, error);
    io_append(error, " %s", cause);
}

static void append_other(const io_column *column, const char *row, io_error *error)
{
    const io_excerpt cell = excerpt_of_cell(column, row);
    io_append(error, " '%s' in line %zu", cell.text, io_line_at(column->layout, row));
}

static void append_key(const io_column *column, const char *kind, io_error *message)
{
    const io_key *key = &column->key;
    const io_excerpt name = io_excerpt_of(key->name.next, io_length(key->name));
    const char *quote = key->is_quoted ? "\"" : "";
    io_append(message, "--by '%s%s%s:%s%s'", quote, name.text, quote, kind,
              key->is_descending ? ":desc" : "");
}

static bool refuse_unless_text(const io_column *column, io_error *error)
{
    io_append(error, "; to sort the column by its bytes, give ");
    append_key(column, "text", error);
    return false;
}

static bool has_dates(const io_column *column)
{
    const io_cell first = io_column_cell(column, column->survey.value);
    return io_try_readings(first.text, IO_DATE_READINGS).readings != 0;
}

static bool refuse_mixture(const io_column *column, io_error *error)
{
    const io_survey *survey = &column->survey;
    const io_layout *layout = column->layout;
    const char *kind = has_dates(column) ? "date" : "number";
    blame(column, survey->word, "is not a ", error);
    io_append(error, "%s, unlike", kind);
    append_other(column, survey->value, error);
    io_append(error, "; give ");
    append_key(column, kind, error);
    io_append(error, " or --missing WORD,... to count words as missing");
    io_span raw;
    const io_span from_word = {survey->word, layout->body.end};
    if (survey->word == layout->body.next)
        io_append(error, ", or --top %zu to keep this line on top",
                  io_line_at(layout, survey->word));
    else if (io_scan_row(&layout->dialect, from_word, 0, &raw).end == layout->body.end)
        io_append(error, ", or --footer 1 to keep this line at the bottom");
    return refuse_unless_text(column, error);
}

/* No reading is left. The cell that ruled out the last one is blamed. */
static bool refuse_misfit(const io_column *column, io_error *error)
{
    const io_survey *survey = &column->survey;
    const char *last = survey->value;
    for (size_t reading = 0; reading < IO_BYTES; reading++) {
        if (survey->misfits[reading] != NULL && survey->misfits[reading] > last)
            last = survey->misfits[reading];
    }
    const unsigned fitting =
        io_try_readings(io_column_cell(column, last).text, IO_VALUE_READINGS).readings;
    const io_reading own = (io_reading)__builtin_ctz(fitting | 1U << IO_YEAR_FIRST);
    if (survey->misfits[own] == NULL) {
        blame(column, last, "fits only ", error);
        io_append(error, "%s, which was not given", flags[own]);
    } else {
        blame(column, last, "is spelled in a way that contradicts", error);
        append_other(column, survey->misfits[own], error);
    }
    return refuse_unless_text(column, error);
}

static bool refuse_traits(const io_column *column, io_error *error)
{
    const io_survey *survey = &column->survey;
    const bool is_scale = survey->scale.other_row != NULL;
    const io_trait *trait = is_scale ? &survey->scale : &survey->unit;
    const bool is_date = has_dates(column);
    static const char *const differences[2][2][2] = {
        {{"its currency", "compare the amounts alone"}, {"its percent sign", "count 50% as 0.5"}},
        {{"having an offset or not", "take times without one as UTC"},
         {"having a date or not", "put times alone first"}},
    };
    const char *const *difference = differences[is_date][is_scale];
    blame(column, trait->other_row, "differs in ", error);
    io_append(error, "%s from", difference[0]);
    append_other(column, trait->row, error);
    io_append(error, "; to %s, give ", difference[1]);
    append_key(column, is_date ? "date" : "number", error);
    return false;
}

static bool judge_words(const io_column *column, io_error *notes, io_error *error)
{
    const io_survey *survey = &column->survey;
    if (column->key.kind != IO_KIND_UNSAID) {
        blame(column, survey->word,
              column->key.kind == IO_KIND_DATE ? "is not a date" : "is not a number", error);
        io_append(error, ", and nor is any other cell");
        return refuse_unless_text(column, error);
    }
    if (survey->far_word != NULL)
        return true;
    /* Such as 12 kg or 0x1F: the order of their bytes may not be what was meant. */
    if (column->layout->options->key_count == 0) {
        blame(column, survey->word, "is not a number or a date that shoal reads", error);
        return refuse_unless_text(column, error);
    }
    append_place(column, survey->word, notes);
    io_append(
        notes,
        " is not a number or a date that shoal reads, so the column is sorted by its bytes; give ");
    append_key(column, "text", notes);
    io_append(notes, " to confirm that\n");
    return true;
}

/* A point is a decimal point unless the file gives reason to doubt it. Commas between cells leave
 * no doubt, and semicolons, which go with decimal commas, leave much. */
static void find_rivals(io_column *column)
{
    const io_survey *survey = &column->survey;
    const char separator = column->layout->dialect.separator;
    column->rivals = survey->two_way != NULL ? survey->readings & ~(1U << column->reading) : 0;
    column->is_doubt_mild =
        column->reading == IO_DECIMAL_POINT && survey->two_way_comma == NULL && separator != ';';
    if (column->is_doubt_mild && separator == ',')
        column->rivals = 0;
}

bool io_column_judge(io_column *column, io_error *notes, io_error *error)
{
    const io_survey *survey = &column->survey;
    const bool is_unsaid = column->key.kind == IO_KIND_UNSAID;
    column->reading = io_column_likely_reading(column);
    if (survey->too_long != NULL) {
        blame(column, survey->too_long, "has too many digits, or too large an exponent", error);
        return refuse_unless_text(column, error);
    }
    if (survey->value == NULL)
        return survey->word == NULL || judge_words(column, notes, error);
    if (survey->word != NULL && is_unsaid)
        return refuse_mixture(column, error);
    if (survey->readings == 0)
        return refuse_misfit(column, error);
    if (is_unsaid && (survey->scale.other_row != NULL || survey->unit.other_row != NULL))
        return refuse_traits(column, error);
    find_rivals(column);
    return true;
}

void io_column_describe_doubt(const io_column *column, const char *row, io_reading rival,
                              io_error *message)
{
    append_place(column, row, message);
    if (column->is_doubt_mild)
        io_append(message,
                  " is read with a decimal point; give %s to confirm that, or %s if the point "
                  "marks thousands\n",
                  flags[column->reading], flags[rival]);
    else
        io_append(message, " can be read two ways that order the rows differently; give %s or %s",
                  flags[column->reading], flags[rival]);
}
