#include "column.h"

static const io_key only_column = {.name = {"#1", &"#1"[2]}};

static unsigned readings_of(io_kind kind)
{
    switch (kind) {
    case IO_KIND_TEXT: return 0;
    case IO_KIND_NUMBER: return IO_NUMBER_READINGS;
    case IO_KIND_DATE: return IO_DATE_READINGS;
    default: return IO_VALUE_READINGS;
    }
}

bool io_column_start(const io_layout *layout, const io_key *key, io_column *column, io_error *error)
{
    const io_table_options *options = layout->options;
    const io_names names = io_column_names(layout);
    if (key == NULL && layout->column_count > 1) {
        io_bad_input(
            error, layout->file,
            "has %zu columns, so give --by COLUMN, or --separator none to sort whole lines",
            layout->column_count);
        io_append_names(&names, error);
        return false;
    }
    *column = (io_column){.layout = layout, .key = key != NULL ? *key : only_column};
    const bool is_descending =
        column->key.is_descending != ((options->sort.flags & SHOAL_DESCENDING) != 0);
    column->sign = is_descending ? -1 : 1;
    column->missing_key = (options->sort.flags & SHOAL_NAN_FIRST) != 0 ? -IO_KEY_BEYOND_NUMBERS
                                                                       : IO_KEY_BEYOND_NUMBERS;
    column->survey.readings = readings_of(column->key.kind) & ~options->ruled_out_readings;
    column->reading = io_column_likely_reading(column);
    return io_find_key(&names, &column->key, &column->index, error);
}

static void note(const char **first, const char *row)
{
    if (*first == NULL)
        *first = row;
}

static void note_trait(io_trait *trait, uint32_t value, const char *row)
{
    if (value == 0)
        return;
    if (trait->row == NULL)
        *trait = (io_trait){value, row, NULL};
    else if (value != trait->value)
        note(&trait->other_row, row);
}

static char short_point_of(const io_column *column, const io_survey *survey)
{
    if (survey->scale.value != IO_PLAIN || column->layout->options->missing_words != NULL)
        return '\0';
    switch (survey->readings) {
    case 1 << IO_DECIMAL_POINT: return '.';
    case 1 << IO_DECIMAL_COMMA: return ',';
    case IO_NUMBER_READINGS: return IO_NO_POINT;
    default: return '\0';
    }
}

static void note_value(const io_column *column, io_survey *survey, const char *row, io_span text,
                       const io_fits *fits)
{
    note(&survey->value, row);
    for (unsigned lost = survey->readings & ~fits->readings; lost != 0; lost &= lost - 1)
        survey->misfits[__builtin_ctz(lost)] = row;
    survey->readings &= fits->readings;
    if (fits->is_two_way) {
        note(&survey->two_way, row);
        if (memchr(text.next, ',', io_length(text)) != NULL)
            note(&survey->two_way_comma, row);
    }
    note_trait(&survey->scale, fits->value.scale, row);
    note_trait(&survey->unit, fits->value.unit, row);
    survey->short_point = short_point_of(column, survey);
}

int64_t io_survey_cell(const io_column *column, io_survey *survey, const char *row,
                       const io_cell *cell)
{
    if (io_is_missing(cell->text, column->layout->options->missing_words))
        return column->missing_key;
    if (column->key.kind != IO_KIND_TEXT && !io_may_be_value(cell->text)) {
        note(&survey->word, row);
        note(&survey->far_word, row);
    } else if (column->key.kind != IO_KIND_TEXT) {
        io_fits fits = io_try_readings(cell->text, survey->readings);
        const unsigned others = readings_of(column->key.kind) & ~survey->readings;
        if (fits.readings == 0 && !fits.is_too_long && others != 0) {
            const bool is_near = fits.is_near;
            fits = io_try_readings(cell->text, others);
            fits.is_near |= is_near;
        }
        if (fits.readings != 0) {
            note_value(column, survey, row, cell->text, &fits);
            return column->sign * fits.value.key;
        }
        note(fits.is_too_long ? &survey->too_long : &survey->word, row);
        if (!fits.is_near)
            note(&survey->far_word, row);
    }
    return column->reading == IO_BYTES ? column->sign * io_text_key(cell) : column->missing_key;
}

static void merge_trait(io_trait *whole, const io_trait *later)
{
    note_trait(whole, later->value, later->row);
    note(&whole->other_row, later->other_row);
}

void io_survey_merge(io_survey *whole, const io_survey *later)
{
    whole->readings &= later->readings;
    for (size_t reading = 0; reading < IO_BYTES; reading++)
        note(&whole->misfits[reading], later->misfits[reading]);
    note(&whole->value, later->value);
    note(&whole->word, later->word);
    note(&whole->far_word, later->far_word);
    note(&whole->too_long, later->too_long);
    note(&whole->two_way, later->two_way);
    note(&whole->two_way_comma, later->two_way_comma);
    merge_trait(&whole->scale, &later->scale);
    merge_trait(&whole->unit, &later->unit);
}

io_reading io_column_likely_reading(const io_column *column)
{
    const io_survey *survey = &column->survey;
    const bool has_only_words = survey->word != NULL && survey->value == NULL;
    if (survey->readings == 0 || (has_only_words && column->key.kind == IO_KIND_UNSAID))
        return IO_BYTES;
    return (io_reading)__builtin_ctz(survey->readings);
}

bool io_column_is_settled(const io_column *column)
{
    const io_survey *survey = &column->survey;
    return io_column_likely_reading(column) == IO_BYTES ||
           (survey->value != NULL && __builtin_popcount(survey->readings) == 1);
}

int64_t io_column_key(const io_column *column, io_reading reading, const io_cell *cell,
                      size_t depth, const io_cell *pivot)
{
    const char *missing_words = column->layout->options->missing_words;
    io_value value;
    if (depth == 0 && reading == IO_DECIMAL_POINT && missing_words == NULL &&
        io_short_number_key(cell->text.next, '.', &value.key) == cell->text.end)
        return column->sign * value.key;
    if (depth == 0 && io_is_missing(cell->text, missing_words))
        return column->missing_key;
    if (reading == IO_BYTES)
        return column->sign * (depth == 0 ? io_text_key(cell) : io_text_key_beside(cell, pivot));
    return io_read_value(cell->text, reading, depth, &value) >= IO_FITS_THIS
               ? column->sign * value.key
               : column->missing_key;
}
