#include "witnesses.h"

/* The blank keeps its LF apart from a CR before it. */
#define GAP " \n"

/* All pointers to rows in a table's surveys. */
typedef struct pointers {
    const char **each[IO_MOST_KEYS * IO_WITNESSES_A_SURVEY];
    size_t count;
} pointers;

static void list_pointers(io_table *table, pointers *all)
{
    all->count = 0;
    for (size_t i = 0; i < table->column_count; i++) {
        io_survey *survey = &table->columns[i].survey;
        const char **named[IO_WITNESSES_A_SURVEY - IO_BYTES] = {
            &survey->value,     &survey->word,
            &survey->far_word,  &survey->too_long,
            &survey->two_way,   &survey->two_way_comma,
            &survey->scale.row, &survey->scale.other_row,
            &survey->unit.row,  &survey->unit.other_row,
        };
        for (size_t j = 0; j < IO_WITNESSES_A_SURVEY; j++)
            all->each[all->count++] = j < IO_BYTES ? &survey->misfits[j] : named[j - IO_BYTES];
    }
}

static const char *first_within(const pointers *all, io_span text)
{
    const char *first = NULL;
    for (size_t i = 0; i < all->count; i++) {
        const char *row = *all->each[i];
        if ((uintptr_t)row - (uintptr_t)text.next < io_length(text) &&
            (first == NULL || row < first))
            first = row;
    }
    return first;
}

static void redirect(const pointers *all, const char *from, const char *to)
{
    for (size_t i = 0; i < all->count; i++) {
        if (*all->each[i] == from)
            *all->each[i] = to;
    }
}

/* The longer text is made beside the old one, so that pointers can be moved over. */
static bool add_row(io_witnesses *kept, const pointers *all, const io_layout *layout, io_span row,
                    bool is_first, io_error *error)
{
    const char *old = kept->text.bytes.data;
    const io_span gap = io_span_of(GAP);
    const io_span before =
        old != NULL ? (io_span){old, old + kept->text.bytes.size} : io_span_of(is_first ? "" : GAP);
    io_text longer = {.capacity = 0};
    if (!io_text_add(&longer, before, layout->file, error) ||
        !io_text_add(&longer, row, layout->file, error) ||
        !io_text_add(&longer, gap, layout->file, error)) {
        io_text_free(&longer);
        return false;
    }
    for (io_landmark *each = kept->rows; each < kept->rows + kept->count; each++) {
        const char *moved = longer.bytes.data + (each->position - old);
        redirect(all, each->position, moved);
        each->position = moved;
    }
    const char *copy = longer.bytes.data + io_length(before);
    redirect(all, row.next, copy);
    kept->rows[kept->count++] = (io_landmark){copy, io_line_at(layout, row.next)};
    io_text_free(&kept->text);
    kept->text = longer;
    return true;
}

bool io_keep_witnesses(io_witnesses *kept, io_table *table, bool is_first, bool is_last,
                       io_error *error)
{
    const io_layout *layout = &table->layout;
    pointers all;
    list_pointers(table, &all);
    for (io_span row; (row.next = first_within(&all, layout->body)) != NULL;) {
        io_span cell;
        row.end =
            io_scan_row(&layout->dialect, (io_span){row.next, layout->body.end}, 0, &cell).end;
        if (!add_row(kept, &all, layout, row, is_first && row.next == layout->body.next, error))
            return false;
        kept->has_last_row = is_last && row.end == layout->body.end;
    }
    return true;
}

bool io_judge_by_witnesses(const io_witnesses *kept, io_table *table, bool is_complete,
                           io_error *error)
{
    io_layout shown = table->layout;
    if (kept->count > 0) {
        const io_bytes *text = &kept->text.bytes;
        const char *end = text->data + text->size - (kept->has_last_row ? strlen(GAP) : 0);
        shown.body = (io_span){text->data, end};
        shown.footer = (io_span){end, end};
        shown.landmarks = kept->rows;
        shown.landmark_count = kept->count;
    }
    bool succeeded = true;
    for (io_column *column = table->columns;
         succeeded && column < table->columns + table->column_count; column++) {
        /* Until a column has shown a value, the verdict on its words can change. */
        if (!is_complete && column->survey.value == NULL)
            continue;
        column->layout = &shown;
        succeeded = io_column_judge(column, &table->layout.notes, error);
        column->layout = &table->layout;
    }
    return succeeded;
}
