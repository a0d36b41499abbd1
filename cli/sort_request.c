/* The arguments of shoal sort. */
#include <stdio.h>

#include "arguments.h"
#include "diagnostics.h"
#include "io/npy.h"
#include "sort.h"
#include "subcommands.h"

static const char help[] =
    "Usage: shoal sort [FILE|-] [OPTION]...\n"
    "\n"
    "Sorts FILE or standard input, stably, and writes the same format: a table such as\n"
    "CSV, one number a line, a .npy array, or raw binary. Rows are written as they\n"
    "were read, and a header stays on top. NaNs and missing cells come last.\n"
    "\n"
    "Options:\n"
    "  -o, --output OUT  write to OUT, which may be FILE; it is replaced whole or not\n"
    "                    at all (default: standard output)\n"
    "      --by KEY,...  sort by these columns, or fields of a structured .npy. A KEY\n"
    "                    is a name or a number from 1, and may end in :desc\n"
    "  -r, --reverse     put the largest first; turns every KEY around\n"
    "      --nan-first   put NaNs and missing cells first (also: --missing-first)\n"
    "      --first K     write only the first K of the result\n"
    "      --argsort     write positions, counted from 0, instead of the data\n"
    "      --axis A      sort a .npy array along this axis (default: -1, the last)\n"
    "      --type TYPE   the input is raw little-endian binary of this type:\n"
    "                    u8 i8 u16 i16 u32 i32 u64 i64 f16 bf16 f32 f64\n"
    "  -c, --check       write nothing; if the input is not sorted, name the first\n"
    "                    place out of order and exit with 1\n"
    "      --memory SIZE use about this much memory, such as 500M, 1.5G or 25%, and\n"
    "                    temporary files beyond it (default: half of what is allowed)\n"
    "      --temp-dir D  put those files in D (default: TMPDIR, or /tmp)\n"
    "      --threads N   use at most N threads (default: SHOAL_THREADS, or all cores)\n"
    "      --device D    sort on cpu (the default), opencl[:N], cuda[:N] or gpu; auto\n"
    "                    takes whichever is faster. `shoal devices` lists them\n"
    "      --algorithm A auto (the default), bitonic or radix; all give the same bytes\n"
    "      --config FILE read settings from a JSON file; flags override them\n"
    "  -h, --help        show this help\n"
    "\n"
    "For text, these override what is guessed:\n"
    "      --by KEY:KIND  read a column as text, number or date; with the last two,\n"
    "                     words count as missing\n"
    "  -t, --separator S  comma, semicolon, tab, pipe, space (any run of blanks),\n"
    "                     aligned (two or more), none, or one character\n"
    "      --quote Q      double (the default), single or none\n"
    "      --line-end E   lf, crlf or cr\n"
    "      --encoding E   utf-8, latin-1, utf-16le or utf-16be\n"
    "      --header N     line N has the names; it and all above it stay on top\n"
    "      --no-header    no line has names\n"
    "      --top N        exactly N lines stay on top\n"
    "      --footer N     the last N lines stay at the bottom\n"
    "      --ragged       accept rows with more cells than there are columns\n"
    "      --decimal M    point or comma\n"
    "      --dates ORDER  dmy, mdy or ymd\n"
    "      --missing LIST the words for a missing cell (default: NA,N/A,#N/A,NaN,null)\n"
    "\n"
    "Examples:\n"
    "  shoal sort sales.csv --by city,price:desc\n"
    "  shoal sort prices.npy -o sorted.npy\n"
    "  shoal sort scores.npy --axis 0 -r --first 10 --argsort -o best.npy\n"
    "  cut -d, -f3 readings.csv | shoal sort -r --first 10\n"
    "  shoal sort --type f32 samples.bin -o samples.bin\n"
    "  zcat huge.csv.gz | shoal sort --by time --memory 2G --temp-dir . -o sorted.csv\n"
    "  shoal sort --check sorted.npy && echo sorted\n";

static const struct option options[] = {
    {"algorithm", required_argument, NULL, OPTION_ALGORITHM},
    {"argsort", no_argument, NULL, OPTION_ARGSORT},
    {"axis", required_argument, NULL, OPTION_AXIS},
    {"by", required_argument, NULL, OPTION_BY},
    {"check", no_argument, NULL, 'c'},
    {"dates", required_argument, NULL, OPTION_DATES},
    {"decimal", required_argument, NULL, OPTION_DECIMAL},
    {"device", required_argument, NULL, OPTION_DEVICE},
    {"encoding", required_argument, NULL, OPTION_ENCODING},
    {"first", required_argument, NULL, OPTION_FIRST},
    {"footer", required_argument, NULL, OPTION_FOOTER},
    {"header", required_argument, NULL, OPTION_HEADER},
    {"help", no_argument, NULL, 'h'},
    {"line-end", required_argument, NULL, OPTION_LINE_END},
    {"memory", required_argument, NULL, OPTION_MEMORY},
    {"missing", required_argument, NULL, OPTION_MISSING},
    {"missing-first", no_argument, NULL, OPTION_NAN_FIRST},
    {"nan-first", no_argument, NULL, OPTION_NAN_FIRST},
    {"no-header", no_argument, NULL, OPTION_NO_HEADER},
    {"output", required_argument, NULL, 'o'},
    {"quote", required_argument, NULL, OPTION_QUOTE},
    {"ragged", no_argument, NULL, OPTION_RAGGED},
    {"reverse", no_argument, NULL, 'r'},
    {"separator", required_argument, NULL, 't'},
    {"temp-dir", required_argument, NULL, OPTION_TEMP_DIR},
    {"threads", required_argument, NULL, OPTION_THREADS},
    {"top", required_argument, NULL, OPTION_TOP},
    {"type", required_argument, NULL, OPTION_TYPE},
    {NULL, 0, NULL, 0},
};

const command_syntax sort_syntax = {"sort", ":cho:rt:", options, INPUT_OPERAND};

void print_sort_help(void)
{
    (void)fputs(help, stdout);
}

/* Takes an ending such as ":desc" off a key. Any other colon belongs to the name. */
static bool take_ending(io_key *key)
{
    const char *colon = memrchr(key->name.next, ':', io_length(key->name));
    if (colon == NULL)
        return false;
    const io_span ending = io_trimmed((io_span){colon + 1, key->name.end});
    if (io_is_word(ending, "desc"))
        key->is_descending = true;
    else if (io_is_word(ending, "text"))
        key->kind = IO_KIND_TEXT;
    else if (io_is_word(ending, "number"))
        key->kind = IO_KIND_NUMBER;
    else if (io_is_word(ending, "date"))
        key->kind = IO_KIND_DATE;
    else if (!io_is_word(ending, "asc"))
        return false;
    key->name.end = colon;
    return true;
}

static const char *end_of_key(const char *text)
{
    text += strspn(text, " ");
    const char *closing = *text == '"' ? strchr(text + 1, '"') : NULL;
    return strchrnul(closing != NULL ? closing : text, ',');
}

static bool parse_keys(const char *list, sort_request *asked)
{
    for (const char *text = list;; text++) {
        io_key key = {.name = {text, end_of_key(text)}};
        text = key.name.end;
        while (take_ending(&key)) {
        }
        key.name = io_trimmed(key.name);
        if (io_is_empty(key.name) || asked->table.key_count == IO_MOST_KEYS) {
            fail_usage("--by needs 1 to %d names or numbers with commas between them, not '%s'",
                       IO_MOST_KEYS, list);
            return false;
        }
        key.is_quoted =
            io_length(key.name) >= 2 && *key.name.next == '"' && key.name.end[-1] == '"';
        if (key.is_quoted)
            key.name = (io_span){key.name.next + 1, key.name.end - 1};
        asked->table.keys[asked->table.key_count++] = key;
        if (*text == '\0')
            return true;
    }
}

bool parse_size(const char *option, const char *text, size_t *size)
{
    uint64_t count = 0;
    const bool succeeded = parse_count(option, text, 0, PTRDIFF_MAX, &count);
    *size = count;
    return succeeded;
}

static bool parse_axis(const char *text, sort_request *asked)
{
    const bool is_negative = *text == '-';
    uint64_t magnitude = 0;
    if (!parse_count("--axis, after any minus sign,", text + is_negative, 0, IO_NPY_MOST_AXES,
                     &magnitude))
        return false;
    asked->has_axis = true;
    asked->axis = is_negative ? -(int)magnitude : (int)magnitude;
    return true;
}

static bool apply_option(int option, sort_request *asked)
{
    switch (option) {
    case 'c': asked->wants_check = true; return true;
    case 'h': asked->wants_help = true; return true;
    case 'o': asked->output_path = optarg; return true;
    case 'r': asked->table.sort.flags |= SHOAL_DESCENDING; return true;
    case OPTION_ALGORITHM: return parse_algorithm(optarg, &asked->table.sort.algorithm);
    case OPTION_ARGSORT: asked->wants_indices = true; return true;
    case OPTION_AXIS: return parse_axis(optarg, asked);
    case OPTION_BY: return parse_keys(optarg, asked);
    case OPTION_DEVICE: asked->selector = optarg; return true;
    case OPTION_FIRST: return parse_size("--first", optarg, &asked->first);
    case OPTION_MEMORY: asked->has_memory = true; return parse_memory(optarg, &asked->budget.bytes);
    case OPTION_NAN_FIRST: asked->table.sort.flags |= SHOAL_NAN_FIRST; return true;
    case OPTION_TEMP_DIR: asked->budget.folder = optarg; return true;
    case OPTION_THREADS: return parse_threads(optarg, &asked->table.sort.threads);
    case OPTION_TYPE: asked->is_raw = true; return parse_type("--type", optarg, &asked->raw_type);
    default: asked->has_text_option = true; return apply_text_option(option, optarg, &asked->table);
    }
}

/* An option that says what to write, or NULL. */
static const char *output_option(const sort_request *asked)
{
    if (asked->output_path != NULL)
        return "-o";
    if (asked->wants_indices)
        return "--argsort";
    return asked->first != SIZE_MAX ? "--first" : NULL;
}

int parse_sort_request(int argc, char **argv, sort_request *asked)
{
    *asked = (sort_request){
        .input_path = "-", .first = SIZE_MAX, .axis = -1, .table.sort = SHOAL_OPTIONS_INIT};
    int option = 0;
    while ((option = next_option(argc, argv, sort_syntax.letters, options)) != OPTIONS_END) {
        if (!apply_option(option, asked))
            return EXIT_BAD_INPUT;
    }
    const io_dialect *dialect = &asked->table.dialect;
    if (dialect->separator == (dialect->quote != '\0' ? dialect->quote : '"'))
        return fail_usage("the separator can't be the quote too; give --quote none");
    if (argc - optind > 1)
        return fail_usage("only one file can be sorted; to write to '%s', put -o before it, or if "
                          "it is a key, join it to the others with a comma",
                          argv[optind + 1]);
    if (optind < argc)
        asked->input_path = argv[optind];
    if (asked->wants_check && output_option(asked) != NULL)
        return fail_usage("--check writes nothing, so it can't go with %s", output_option(asked));
    if (asked->output_path != NULL && asked->output_path[0] == '\0')
        return fail_usage("-o needs a file name, not an empty string");
    if (asked->budget.folder != NULL && asked->budget.folder[0] == '\0')
        return fail_usage("--temp-dir needs a folder's name, not an empty string");
    return EXIT_DONE;
}
