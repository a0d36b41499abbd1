/* Aligned tables in which counting gaps fails, because cells are empty or have spaces. Their
 * columns are found by position instead, between gutters: places that are blank in every row. */
#include "sample.h"
#include "unicode.h"

enum { MOST_POSITIONS = 1024, IN_HEADER = 1, IN_DATA = 2, IN_BOTH = IN_HEADER | IN_DATA };

typedef struct occupancy {
    unsigned char marks[MOST_POSITIONS + 1];
    bool has_padding;
    bool has_tabs;
} occupancy;

static void mark_line(const io_dialect *dialect, io_span text, unsigned char mark, occupancy *all)
{
    for (size_t at = 0; at < MOST_POSITIONS && !io_is_line_end(dialect, *text.next); at++) {
        all->has_padding |= text.next[0] == ' ' && text.next[1] == ' ';
        all->has_tabs |= *text.next == '\t';
        if (!io_is_blank(*text.next))
            all->marks[at] |= mark;
        (void)io_take_character(&text, false);
    }
}

/* A single space is no gutter beside words that have no name above them or no data below. */
static size_t find_gutters(const occupancy *all, io_gutter gutters[IO_MOST_GUTTERS])
{
    size_t count = 0;
    size_t previous_end = 0;
    unsigned previous = 0;
    for (size_t at = 0; at < MOST_POSITIONS; at++) {
        const size_t start = at;
        unsigned own = 0;
        for (; all->marks[at] != 0; at++)
            own |= all->marks[at];
        if (own == 0)
            continue;
        if (previous == 0 || (start == previous_end + 1 && (own & previous) != IN_BOTH)) {
            previous |= own;
        } else if (count == IO_MOST_GUTTERS) {
            return 0;
        } else {
            gutters[count++] = (io_gutter){previous_end, start};
            previous = own;
        }
        previous_end = at;
    }
    return count;
}

void io_guess_gutters(const io_sample *sample, io_span from_header, io_layout *layout)
{
    io_dialect *dialect = &layout->dialect;
    const io_split said = layout->options->dialect.split;
    if (!io_splits_at_blanks(dialect) || said == IO_SPLIT_AT_BLANKS || layout->options->is_ragged)
        return;
    io_span cell;
    const io_row header = io_scan_row(dialect, from_header, 0, &cell);
    if (header.fault != IO_ROW_WHOLE)
        return;
    occupancy all = {.has_padding = false};
    mark_line(dialect, from_header, IN_HEADER, &all);
    bool has_misfits = false;
    for (const io_sample_row *row = sample->rows; row < sample->rows + sample->count; row++) {
        if (row->text.next == from_header.next) {
            has_misfits |= row->lacks_keys;
        } else if (row->text.next >= header.end) {
            mark_line(dialect, row->text, IN_DATA, &all);
            has_misfits |= row->cell_count != header.cell_count;
        }
    }
    const size_t count =
        has_misfits && all.has_padding && !all.has_tabs ? find_gutters(&all, layout->gutters) : 0;
    if (count > 0) {
        dialect->split = IO_SPLIT_AT_GUTTERS;
        dialect->gutters = layout->gutters;
        dialect->gutter_count = count;
    }
}
