#include "row.h"

#include <stdint.h>

#include "input.h"
#include "unicode.h"
#include "vector.h"

enum { BLOCK_BYTES = 4 * VECTOR_BYTES };

_Static_assert((int)BLOCK_BYTES <= (int)IO_SPARE_BYTES, "a block may start at the last byte");

static inline uint64_t bits_in_block(const char *block, char wanted)
{
    uint64_t bits = 0;
    for (size_t at = 0; at < BLOCK_BYTES; at += VECTOR_BYTES)
        bits |= (uint64_t)bits_of(matches(block + at, wanted)) << at;
    return bits;
}

/* The first line end or other wanted byte, or the end of the text. */
static inline const char *find(io_span text, char line_end, char wanted, char also_wanted)
{
    for (const char *next = text.next; next < text.end; next += VECTOR_BYTES) {
        const uint32_t found = bits_of(matches(next, '\n') | matches(next, line_end) |
                                       matches(next, wanted) | matches(next, also_wanted));
        if (found != 0)
            return next + __builtin_ctz(found) < text.end ? next + __builtin_ctz(found) : text.end;
    }
    return text.end;
}

static inline void skip_blanks(const io_dialect *dialect, io_span *text)
{
    while (!io_is_empty(*text) && io_is_blank(*text->next) && *text->next != dialect->separator &&
           *text->next != dialect->line_end)
        text->next++;
}

static inline const char *find_cell_end(const io_dialect *dialect, io_span text)
{
    if (!io_splits_at_blanks(dialect))
        return find(text, dialect->line_end, dialect->separator, '\n');
    for (;; text.next++) {
        text.next = find(text, dialect->line_end, ' ', '\t');
        if (dialect->split == IO_SPLIT_AT_BLANKS || io_length(text) < 2 || *text.next != ' ' ||
            io_is_blank(text.next[1]))
            return text.next;
    }
}

/* Takes a quoted part with both its quotes, and tells whether it has a line end. */
static inline bool take_quoted(const io_dialect *dialect, io_span *text, bool *spans_lines)
{
    for (text->next++;;) {
        text->next = find(*text, dialect->line_end, dialect->quote, '\n');
        if (io_is_empty(*text))
            return false;
        if (*text->next++ != dialect->quote)
            *spans_lines = true;
        else if (!io_take_byte(text, dialect->quote))
            return true;
    }
}

static bool fail(io_cells *cells, io_row_fault fault)
{
    cells->row.end = cells->rest.end;
    cells->row.fault = fault;
    return false;
}

io_cells io_cells_of(const io_dialect *dialect, io_span text)
{
    const bool is_cut_short = io_length(text) > IO_MOST_ROW_BYTES;
    if (is_cut_short)
        text.end = text.next + IO_MOST_ROW_BYTES;
    return (io_cells){dialect, text, 0, is_cut_short, {NULL, 0, IO_ROW_WHOLE}};
}

/* Moves into a gutter. A cell may reach into it, so a blank that can't be a space between words is
 * preferred to one that can. */
static bool advance_to_gutter(io_cells *cells, io_gutter gutter, const char *line_end)
{
    io_span line = {cells->rest.next, line_end};
    bool has_blank = false;
    for (size_t at = cells->position; at < gutter.end; at++) {
        const bool is_blank = at >= gutter.start && io_is_blank(*line.next);
        const bool is_sure =
            io_is_empty(line) || (is_blank && (at + 1 == gutter.end || io_is_blank(line.next[1])));
        if (is_sure || (is_blank && !has_blank)) {
            cells->rest.next = line.next;
            cells->position = at;
            has_blank = true;
        }
        if (is_sure)
            break;
        (void)io_take_character(&line, false);
    }
    return has_blank;
}

static bool next_cell_by_position(io_cells *cells, io_span *cell)
{
    const io_dialect *dialect = cells->dialect;
    const size_t column = cells->row.cell_count - 1;
    *cell = (io_span){cells->rest.next, find(cells->rest, dialect->line_end, '\n', '\n')};
    if (cell->end == cells->rest.end)
        return fail(cells, cells->is_cut_short ? IO_ROW_TOO_LONG : IO_ROW_UNFINISHED);
    if (column == dialect->gutter_count)
        cells->row.end = io_after_line_end((io_span){cell->end, cells->rest.end});
    else if (advance_to_gutter(cells, dialect->gutters[column], cell->end))
        cell->end = cells->rest.next;
    else
        return fail(cells, IO_ROW_MISALIGNED);
    return true;
}

__attribute__((always_inline)) static inline bool next_cell(io_cells *cells, io_span *cell)
{
    const io_dialect *dialect = cells->dialect;
    io_span *rest = &cells->rest;
    if (cells->row.end != NULL)
        return false;
    if (cells->row.cell_count++ == IO_MOST_COLUMNS)
        return fail(cells, IO_ROW_TOO_WIDE);
    if (dialect->split == IO_SPLIT_AT_GUTTERS)
        return next_cell_by_position(cells, cell);
    skip_blanks(dialect, rest);
    cell->next = rest->next;
    bool spans_lines = false;
    if (!io_is_empty(*rest) && *rest->next == dialect->quote && dialect->quote != '\n' &&
        !take_quoted(dialect, rest, &spans_lines))
        return fail(cells, cells->is_cut_short ? IO_ROW_STRAY_QUOTE : IO_ROW_IN_QUOTES);
    cell->end = find_cell_end(dialect, *rest);
    if (spans_lines && !io_is_empty(io_trimmed((io_span){rest->next, cell->end})))
        return fail(cells, IO_ROW_STRAY_QUOTE);

    rest->next = cell->end;
    if (io_splits_at_blanks(dialect))
        skip_blanks(dialect, rest);
    if (io_is_empty(*rest))
        return fail(cells, cells->is_cut_short ? IO_ROW_TOO_LONG : IO_ROW_UNFINISHED);
    if (io_is_line_end(dialect, *rest->next))
        cells->row.end = io_after_line_end(*rest);
    else if (!io_splits_at_blanks(dialect))
        rest->next++;
    return true;
}

bool io_next_cell(io_cells *cells, io_span *cell)
{
    return next_cell(cells, cell);
}

static io_row scan_cell_by_cell(const io_dialect *dialect, io_span text, size_t column,
                                bool stops_at_cell, io_span *cell)
{
    *cell = (io_span){text.next, text.next};
    const io_dialect own = *dialect;
    io_cells cells = io_cells_of(&own, text);
    for (io_span found; next_cell(&cells, &found);) {
        if (cells.row.cell_count == column + 1) {
            *cell = found;
            if (stops_at_cell)
                break;
        }
    }
    return cells.row;
}

/* The baseline of x86-64 has no instruction for it, and the compiler would call a function. */
static inline size_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555U;
    bits = (bits & 0x3333333333333333U) + (bits >> 2 & 0x3333333333333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0F0F0F0F0FU) * 0x0101010101010101U >> 56;
}

static inline const char *nth_marked(const char *block, uint64_t bits, size_t n)
{
    for (; n > 0; n--)
        bits &= bits - 1;
    return block + __builtin_ctzll(bits);
}

/* What a block's last byte means for the next block. */
typedef struct quoting {
    uint64_t is_inside; /* all ones or all zeros */
    uint64_t may_open;  /* 1 or 0 */
} quoting;

/* Drops the separators between quotes, which are found by their parity as in simdjson. That is
 * right if each opening quote starts a cell or doubles a quote; otherwise this returns false. */
static inline bool drop_quoted(uint64_t quotes, uint64_t *separators, quoting *state)
{
    uint64_t inside = quotes;
    for (unsigned shift = 1; shift < BLOCK_BYTES; shift *= 2)
        inside ^= inside << shift;
    inside ^= state->is_inside;
    const uint64_t may_open = (quotes | *separators) << 1 | state->may_open;
    *separators &= ~inside;
    state->is_inside = -(inside >> (BLOCK_BYTES - 1));
    return (quotes & inside & ~may_open) == 0;
}

/* A row on one line is taken a block at a time, with its separators as bits. */
__attribute__((always_inline)) static inline io_row scan(const io_dialect *dialect, io_span text,
                                                         const size_t *columns, size_t count,
                                                         bool stops_at_cell, io_span *cells)
{
    const io_dialect own = *dialect;
    const size_t short_of_limits =
        own.split >= IO_SPLIT_AT_BLANKS ? 0 : IO_MOST_COLUMNS - BLOCK_BYTES;
    for (size_t i = 0; i < count; i++)
        cells[i] = (io_span){text.next, text.next};
    size_t ended = 0; /* cells that end before this block */
    quoting state = {.may_open = 1};
    for (size_t at = 0; at < io_length(text) && at < short_of_limits; at += BLOCK_BYTES) {
        const char *block = text.next + at;
        uint64_t line_ends = bits_in_block(block, '\n');
        if (own.line_end != '\n')
            line_ends |= bits_in_block(block, own.line_end);
        const uint64_t in_row = (line_ends - 1) & ~line_ends;
        const uint64_t quotes = bits_in_block(block, own.quote) & in_row;
        uint64_t separators = bits_in_block(block, own.separator) & in_row;
        if ((quotes | state.is_inside) != 0 &&
            (!drop_quoted(quotes, &separators, &state) || (line_ends & state.is_inside) != 0))
            break;
        state.may_open = (quotes | separators) >> (BLOCK_BYTES - 1);
        const uint64_t cell_ends = separators | (line_ends & -line_ends);
        const size_t ending = count_bits(cell_ends);
        for (size_t i = 0; i < count; i++) {
            const size_t column = columns[i] - ended;
            if (column - 1 < ending)
                cells[i].next = cells[i].end = nth_marked(block, cell_ends, column - 1) + 1;
            if (column < ending)
                cells[i].end = nth_marked(block, cell_ends, column);
        }
        ended += ending;
        if (stops_at_cell && ended > *columns)
            return (io_row){.end = NULL};
        if (line_ends != 0) {
            const char *line_end = block + __builtin_ctzll(line_ends);
            if (line_end >= text.end)
                break;
            return (io_row){io_after_line_end((io_span){line_end, text.end}), ended, IO_ROW_WHOLE};
        }
    }
    for (size_t i = 1; i < count; i++)
        (void)scan_cell_by_cell(dialect, text, columns[i], true, &cells[i]);
    return scan_cell_by_cell(dialect, text, *columns, stops_at_cell, cells);
}

io_row io_scan_row(const io_dialect *dialect, io_span text, size_t column, io_span *cell)
{
    return scan(dialect, text, &column, 1, false, cell);
}

io_row io_scan_row_for(const io_dialect *dialect, io_span text, const size_t *columns, size_t count,
                       io_span *cells)
{
    return scan(dialect, text, columns, count, false, cells);
}

io_span io_find_cell(const io_dialect *dialect, io_span text, size_t column)
{
    io_span cell;
    (void)scan(dialect, text, &column, 1, true, &cell);
    return cell;
}

const char *io_row_fault_text(io_row_fault fault)
{
    switch (fault) {
    case IO_ROW_IN_QUOTES:
    case IO_ROW_STRAY_QUOTE:
        return "a quote is not closed; if quotes are plain characters here, give --quote none";
    case IO_ROW_MISALIGNED:
        return "the cells are not aligned as in the first rows; give --ragged to count them from "
               "the left";
    case IO_ROW_TOO_LONG: return "a row is longer than the limit of 64 MiB";
    case IO_ROW_TOO_WIDE: return "a row has more than the limit of 1,000,000 columns";
    default: return "a row has no line end";
    }
}

const char *io_skip_line(const io_dialect *dialect, io_span text)
{
    text.next = find(text, dialect->line_end, '\n', '\n');
    return io_is_empty(text) ? text.end : io_after_line_end(text);
}

size_t io_count_line_ends(const io_dialect *dialect, io_span text)
{
    enum { MOST_IN_A_LANE = 127 };
    const bool counts_cr = dialect->line_end == '\r';
    size_t count = 0;
    while (io_length(text) > VECTOR_BYTES) {
        byte_vector lanes = {0};
        for (int i = 0; i < MOST_IN_A_LANE && io_length(text) > VECTOR_BYTES; i++) {
            lanes -= matches(text.next, '\n');
            if (counts_cr)
                lanes -= matches(text.next, '\r') & ~matches(text.next + 1, '\n');
            text.next += VECTOR_BYTES;
        }
        for (int lane = 0; lane < VECTOR_BYTES; lane++)
            count += (size_t)lanes[lane];
    }
    for (; !io_is_empty(text); text.next++)
        count += io_is_line_end(dialect, *text.next) && io_after_line_end(text) == text.next + 1;
    return count;
}
