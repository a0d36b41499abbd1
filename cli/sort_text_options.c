/* The options of shoal sort that override its guesses about text. */
#include <stdio.h>

#include "arguments.h"
#include "diagnostics.h"
#include "sort.h"

/* A list of these ends with a NULL name. */
typedef struct choice {
    const char *name;
    int value;
} choice;

enum { SEPARATOR_BITS = 8 };

/* A value is the split, above the separator. */
#define AT_BYTE (IO_SPLIT_AT_BYTE << SEPARATOR_BITS)

static const choice separators[] = {
    {"comma", AT_BYTE | ','},
    {"semicolon", AT_BYTE | ';'},
    {"tab", AT_BYTE | '\t'},
    {"\\t", AT_BYTE | '\t'},
    {"pipe", AT_BYTE | '|'},
    {"space", IO_SPLIT_AT_BLANKS << SEPARATOR_BITS},
    {"aligned", IO_SPLIT_AT_GAPS << SEPARATOR_BITS},
    {"none", IO_SPLIT_NOWHERE << SEPARATOR_BITS},
    {NULL, 0},
};
static const choice quotes[] = {{"double", '"'}, {"single", '\''}, {"none", '\n'},
                                {"\"", '"'},     {"'", '\''},      {NULL, 0}};
static const choice line_ends[] = {{"lf", '\n'}, {"crlf", '\n'}, {"cr", '\r'}, {NULL, 0}};
static const choice encodings[] = {{"utf-8", IO_UTF8},
                                   {"latin-1", IO_LATIN1},
                                   {"utf-16le", IO_UTF16_LE},
                                   {"utf-16be", IO_UTF16_BE},
                                   {NULL, 0}};
static const choice decimal_marks[] = {{"point", IO_DECIMAL_POINT},
                                       {"comma", IO_DECIMAL_COMMA},
                                       {".", IO_DECIMAL_POINT},
                                       {",", IO_DECIMAL_COMMA},
                                       {NULL, 0}};
static const choice date_orders[] = {
    {"dmy", IO_DAY_FIRST}, {"mdy", IO_MONTH_FIRST}, {"ymd", IO_YEAR_FIRST}, {NULL, 0}};

/* Returns -1 after saying what the choices are. */
static int choose(const char *option, const char *text, const choice *choices)
{
    char names[128] = "";
    for (const choice *each = choices; each->name != NULL; each++) {
        if (io_is_word(io_span_of(text), each->name))
            return each->value;
        const size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, " %s", each->name);
    }
    fail_usage("%s: unknown value '%s'; the choices are%s%s", option, text, names,
               choices == separators ? ", or one character" : "");
    return -1;
}

static bool parse_separator(const char *text, io_dialect *dialect)
{
    const bool is_byte = strlen(text) == 1 && *text != '\n' && *text != '\r';
    const int value =
        is_byte ? AT_BYTE | (unsigned char)*text : choose("--separator", text, separators);
    if (value < 0)
        return false;
    dialect->split = (io_split)(value >> SEPARATOR_BITS);
    dialect->separator = (char)(value & UINT8_MAX);
    return true;
}

static bool parse_byte(const char *option, const char *text, const choice *choices, char *byte)
{
    const int value = choose(option, text, choices);
    *byte = (char)value;
    return value >= 0;
}

static bool parse_encoding(const char *text, io_encoding *encoding)
{
    const int value = choose("--encoding", text, encodings);
    *encoding = value < 0 ? IO_ENCODING_UNSAID : (io_encoding)value;
    return value >= 0;
}

static bool parse_reading(const char *option, const char *text, const choice *choices,
                          unsigned *ruled_out)
{
    const int reading = choose(option, text, choices);
    if (reading >= 0)
        *ruled_out = (*ruled_out | io_family_of((io_reading)reading)) & ~(1U << reading);
    return reading >= 0;
}

static bool parse_header(const char *text, io_table_options *table)
{
    const bool succeeded = parse_size("--header", text, &table->header_line);
    table->has_no_header = table->header_line == 0;
    return succeeded;
}

bool apply_text_option(int option, const char *text, io_table_options *table)
{
    switch (option) {
    case 't': return parse_separator(text, &table->dialect);
    case OPTION_DATES:
        return parse_reading("--dates", text, date_orders, &table->ruled_out_readings);
    case OPTION_DECIMAL:
        return parse_reading("--decimal", text, decimal_marks, &table->ruled_out_readings);
    case OPTION_ENCODING: return parse_encoding(text, &table->encoding);
    case OPTION_FOOTER:
        table->has_footer_lines = true;
        return parse_size("--footer", text, &table->footer_lines);
    case OPTION_HEADER: return parse_header(text, table);
    case OPTION_LINE_END:
        return parse_byte("--line-end", text, line_ends, &table->dialect.line_end);
    case OPTION_MISSING: table->missing_words = text; return true;
    case OPTION_NO_HEADER: return parse_header("0", table);
    case OPTION_QUOTE: return parse_byte("--quote", text, quotes, &table->dialect.quote);
    case OPTION_RAGGED: table->is_ragged = true; return true;
    case OPTION_TOP: return parse_size("--top", text, &table->top_lines);
    default: return false;
    }
}
