#include "layout.h"

#include "label.h"
#include "memory.h"
#include "sample.h"

/* A CR ends rows if one comes before any LF, outside quotes. A CR before a separator or an LF
 * doesn't count: that is what pasting CRLF files side by side leaves behind. */
static char guess_line_end(io_span text, char quote)
{
    bool is_quoted = false;
    bool has_cr = false;
    for (size_t i = 0; i < io_length(text) && i < IO_MOST_ROW_BYTES; i++) {
        const char *next = text.next + i;
        if (*next == '\n' && !is_quoted)
            return '\n';
        is_quoted ^= *next == quote;
        if (*next == '\r' && !is_quoted && strchr("\r\n,;|\t", next[1]) == NULL)
            return '\r';
        has_cr |= *next == '\r' && next[1] != '\n' && !is_quoted;
    }
    return has_cr ? '\r' : '\n';
}

/* Ends the last line as the first one ends. */
static void end_last_line(io_bytes *bytes, io_span *text, const io_layout *layout)
{
    if (io_is_empty(*text) || io_is_line_end(&layout->dialect, text->end[-1]))
        return;
    if (layout->starts_with_crlf && text->end[-1] != '\r')
        bytes->data[bytes->size++] = '\r';
    bytes->data[bytes->size++] = (char)(layout->starts_with_crlf ? '\n' : layout->dialect.line_end);
    bytes->data[bytes->size] = '\0';
    text->end = bytes->data + bytes->size;
}

static const char *skip_lines(const io_dialect *dialect, io_span text, size_t count)
{
    for (; count > 0 && !io_is_empty(text); count--)
        text.next = io_skip_line(dialect, text);
    return text.next;
}

const char *io_find_last_lines(const io_dialect *dialect, io_span text, size_t lines)
{
    for (; lines > 0; lines--) {
        while (!io_is_empty(text) && (io_is_blank(text.end[-1]) || text.end[-1] == '\n'))
            text.end--;
        while (!io_is_empty(text) && !io_is_line_end(dialect, text.end[-1]))
            text.end--;
        if (io_is_empty(text))
            break;
    }
    return text.end;
}

static bool is_fence(io_span line)
{
    return io_take(&line, "```");
}

/* Without the option, only the end of a Markdown code fence stays at the bottom. */
static const char *choose_footer(io_layout *layout, io_span text)
{
    const io_table_options *options = layout->options;
    if (options->has_footer_lines)
        return io_find_last_lines(&layout->dialect, text, options->footer_lines);
    const char *last = io_find_last_lines(&layout->dialect, text, 1);
    if (last > text.next && layout->starts_with_fence && is_fence((io_span){last, text.end}))
        return last;
    return text.end;
}

static void note_totals(io_layout *layout)
{
    static const char *const words[] = {"total", "totals", "grand total", "sum"};
    const io_span last = {io_find_last_lines(&layout->dialect, layout->body, 1), layout->body.end};
    io_span raw;
    if (layout->options->has_footer_lines || last.next == layout->body.next ||
        io_scan_row(&layout->dialect, last, 0, &raw).fault != IO_ROW_WHOLE)
        return;
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++) {
        if (io_is_word(io_unwrap(raw, layout->dialect.quote).text, words[i])) {
            const io_excerpt shown = io_excerpt_of_row(layout, last.next);
            io_append(&layout->notes,
                      "%s: line %zu: '%s' is sorted like any other row; give --footer 0 to confirm "
                      "that, or --footer 1 to keep it last\n",
                      layout->file, io_line_at(layout, last.next), shown.text);
        }
    }
}

/* Takes the line with which Excel is told the separator. */
static void take_separator_line(io_span *text, io_dialect *dialect)
{
    io_span line = {text->next, io_skip_line(dialect, *text)};
    if (!io_take(&line, "sep=") || io_length(line) < 2 ||
        (line.next[1] != '\r' && line.next[1] != '\n') || *line.next == '\r' ||
        *line.next == dialect->quote)
        return;
    if (dialect->split == IO_SPLIT_UNSAID) {
        dialect->split = IO_SPLIT_AT_BYTE;
        dialect->separator = *line.next;
    }
    text->next = line.end;
}

/* A '#' that starts a word may be data, as in #ff0000. */
static bool is_comment(io_span text)
{
    return io_take(&text, "#") && !io_is_empty(text) && strchr("# \r\n", *text.next) != NULL;
}

static void take_comments(const io_dialect *dialect, io_sample_source *source)
{
    for (io_span rest = source->text; !io_is_empty(rest);) {
        const char *next = io_skip_line(dialect, rest);
        if (is_comment(rest)) {
            source->comment = (io_span){rest.next + 1, next};
            source->text.next = next;
        } else if (io_skip_blank_row(dialect, rest) == NULL) {
            return;
        }
        rest.next = next;
    }
}

/* Leaves out the lines that the options place above the header, or else leading comments. */
static io_sample_source choose_source(io_layout *layout, io_span text)
{
    const io_table_options *options = layout->options;
    io_sample_source source = {options, {text.next, text.next}, text};
    take_separator_line(&source.text, &layout->dialect);
    if (options->header_line > 0) {
        source.text.next = skip_lines(&layout->dialect, text, options->header_line - 1);
        source.text.next += is_comment(source.text) && source.text.next[1] == ' ';
    } else if (options->has_no_header && options->top_lines > 0) {
        source.text.next = skip_lines(&layout->dialect, text, options->top_lines);
    } else {
        take_comments(&layout->dialect, &source);
    }
    return source;
}

/* Returns the end of the header, or NULL after a failure. */
static const char *read_names(io_layout *layout, const char *header, io_error *error)
{
    const io_span text = {header, layout->footer.next};
    io_span raw;
    const io_row row = io_scan_row(&layout->dialect, text, 0, &raw);
    if (row.fault != IO_ROW_WHOLE) {
        io_bad_input(error, layout->file, "line %zu: %s", io_line_at(layout, header),
                     io_is_empty(text) ? "the text ends before the line that --header gives"
                                       : io_row_fault_text(row.fault));
        return NULL;
    }
    layout->column_count = row.cell_count;
    layout->names = io_resize(NULL, row.cell_count, sizeof *layout->names, layout->file, error);
    if (layout->names == NULL)
        return NULL;
    for (io_cells cells = io_cells_of(&layout->dialect, text); io_next_cell(&cells, &raw);)
        layout->names[cells.row.cell_count - 1] = io_unwrap(raw, layout->dialect.quote).text;
    return row.end;
}

static bool accept_doubt(io_layout *layout, const io_sample *sample, io_header_guess guess,
                         io_error *error)
{
    const char *row = guess.last_on_top->text.next;
    const io_excerpt shown = io_excerpt_of_row(layout, row);
    const size_t line = io_line_at(layout, row);
    bool has_values = false;
    for (size_t i = 0; i < sample->count; i++)
        has_values |= sample->rows[i].values != 0;
    /* A list of words is as likely to have no header as one. */
    if (layout->options->key_count == 0 && sample->width == 1 && !has_values) {
        io_bad_input(error, layout->file,
                     "line %zu: '%s' is not a number, and may or may not be a header; to sort "
                     "text, give --header %zu or --no-header",
                     line, shown.text, line);
        return false;
    }
    io_append(&layout->notes, "%s: line %zu: '%s' stays on top as a %s; ", layout->file, line,
              shown.text, guess.header == guess.last_on_top ? "header" : "title");
    io_append(&layout->notes, "give %s %zu to confirm that, or else --no-header\n",
              guess.header == guess.last_on_top ? "--header" : "--top", line);
    return true;
}

/* Without a header, the widest of ragged rows says how many columns there are. And a list with a
 * separator after each cell is still a list. */
static void adjust_column_count(io_layout *layout, const io_sample *sample)
{
    bool is_list = layout->options->key_count == 0;
    for (const io_sample_row *row = sample->rows; row < sample->rows + sample->count; row++) {
        if (layout->options->is_ragged && layout->names == NULL &&
            row->cell_count > layout->column_count)
            layout->column_count = row->cell_count;
        is_list &= row->filled_count + row->has_empty_start <= 1;
    }
    if (is_list)
        layout->column_count = 1;
}

/* Finds the header and the start of the body, in a text without its footer. */
static bool find_top(io_layout *layout, const io_sample_source *source, io_span text,
                     io_error *error)
{
    const io_table_options *options = layout->options;
    const char *said_end =
        options->top_lines > 0 ? skip_lines(&layout->dialect, text, options->top_lines) : NULL;
    io_sample sample;
    io_take_sample(source, &layout->dialect, &sample);
    layout->column_count = sample.width;
    layout->needs_more = sample.has_met_end;

    const char *header = options->header_line > 0 ? source->text.next : NULL;
    const char *end = source->text.next;
    if (header == NULL && !options->has_no_header) {
        const io_header_guess guess = io_guess_header(&sample);
        /* Names will either be found in the header after all, which confirms it, or be refused. */
        const bool is_settled =
            said_end != NULL || (guess.header != NULL && guess.header->lacks_keys);
        if (guess.is_doubtful && !is_settled && !accept_doubt(layout, &sample, guess, error))
            return false;
        if (guess.header != NULL && (said_end == NULL || guess.header->text.end <= said_end))
            header = guess.header->text.next;
        if (guess.last_on_top != NULL)
            end = guess.last_on_top->text.end;
    }
    if (header != NULL) {
        if (header == text.next || io_is_line_end(&layout->dialect, header[-1]))
            io_guess_gutters(&sample, (io_span){header, text.end}, layout);
        const char *header_end = read_names(layout, header, error);
        if (header_end == NULL)
            return false;
        const char *rule_end = io_skip_rule(&layout->dialect, (io_span){header_end, text.end});
        if (header_end >= end)
            end = rule_end != NULL ? rule_end : header_end;
        if (said_end != NULL && said_end < header_end)
            said_end = header_end;
    }
    layout->top.end = said_end != NULL ? said_end : end;
    layout->body = (io_span){layout->top.end, text.end};
    adjust_column_count(layout, &sample);
    return true;
}

/* Returns the text after any byte-order mark. */
static io_span start_layout(const io_bytes *text, const char *file, const io_table_options *options,
                            io_layout *layout)
{
    *layout = (io_layout){.file = file, .options = options, .dialect = options->dialect};
    io_dialect *dialect = &layout->dialect;
    io_span lines = {text->data, text->data + text->size};
    if (options->encoding != IO_LATIN1)
        (void)io_take(&lines, IO_BYTE_ORDER_MARK);
    if (dialect->split != IO_SPLIT_AT_BYTE)
        dialect->separator = '\n';
    if (dialect->quote == '\0')
        dialect->quote = '"';
    if (dialect->line_end == '\0')
        dialect->line_end = guess_line_end(lines, dialect->quote);
    const char *second = io_skip_line(dialect, lines);
    layout->starts_with_crlf = second - lines.next >= 2 && memcmp(second - 2, "\r\n", 2) == 0;
    layout->starts_with_fence = is_fence(lines);
    layout->top.next = text->data;
    return lines;
}

static bool find_parts(io_layout *layout, io_span lines, io_error *error)
{
    layout->footer = (io_span){choose_footer(layout, lines), lines.end};
    lines.end = layout->footer.next;
    const io_sample_source source = choose_source(layout, lines);
    return (layout->dialect.split != IO_SPLIT_UNSAID ||
            io_guess_separator(&source, layout, error)) &&
           find_top(layout, &source, lines, error);
}

bool io_find_layout(io_bytes *text, const char *file, const io_table_options *options,
                    io_layout *layout, io_error *error)
{
    io_span lines = start_layout(text, file, options, layout);
    end_last_line(text, &lines, layout);
    if (!find_parts(layout, lines, error))
        return false;
    note_totals(layout);
    return true;
}

bool io_find_layout_of_start(const io_bytes *text, const char *file,
                             const io_table_options *options, io_layout *layout, io_error *error)
{
    io_span lines = start_layout(text, file, options, layout);
    lines.end = io_find_last_lines(&layout->dialect, lines, 1);
    return find_parts(layout, lines, error);
}

void io_find_layout_of_end(io_bytes *text, const char *start, io_layout *layout)
{
    io_span lines = {start, text->data + text->size};
    end_last_line(text, &lines, layout);
    layout->footer = (io_span){choose_footer(layout, lines), lines.end};
    layout->body = (io_span){start, layout->footer.next};
    note_totals(layout);
}

size_t io_line_at(const io_layout *layout, const char *position)
{
    if (layout->label_bytes > 0)
        return io_label_line(position);
    io_landmark known = {layout->top.next, 1};
    for (size_t i = 0; i < layout->landmark_count && layout->landmarks[i].position <= position; i++)
        known = layout->landmarks[i];
    return known.line + io_count_line_ends(&layout->dialect, (io_span){known.position, position});
}

io_excerpt io_excerpt_of_row(const io_layout *layout, const char *row)
{
    io_span line = {row, io_skip_line(&layout->dialect, (io_span){row, layout->footer.end})};
    while (!io_is_empty(line) && (line.end[-1] == '\n' || line.end[-1] == '\r'))
        line.end--;
    return io_excerpt_of(line.next, io_length(line));
}
