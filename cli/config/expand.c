/* Reads the command line once, to learn its config files and what it overrides, and writes another
 * for the subcommand: the files' options, then its own, then the operands. */
#include <ctype.h>
#include <string.h>

#include "cli/diagnostics.h"
#include "config.h"
#include "settings.h"

enum {
    OPERAND = 1,             /* what getopt gives if its letters start with '-' */
    OPTION_CONFIG = 1 << 16, /* above those of any subcommand */
    FIRST_NEGATION           /* --no-KEY, plus the key's index */
};

#define COMMAND_LINE_RANK SIZE_MAX

typedef struct expansion {
    settings list;
    size_t files;
    char **options; /* the command line's own words */
    size_t option_count;
    size_t operand_count;
    bool wants_help;
} expansion;

/* A start is enough, so that short forms work and slips get advice. */
static bool may_name_config(int argc, char **argv)
{
    for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++) {
        if (strncmp(argv[i], "--con", strlen("--con")) == 0)
            return true;
    }
    return false;
}

static const struct option *widen_table(const command_syntax *command)
{
    size_t count = 0;
    while (command->options[count].name != NULL)
        count++;
    struct option *table = lasting_memory((2 * count + 2) * sizeof *table);
    struct option *end = mempcpy(table, command->options, count * sizeof *table);
    *end++ = (struct option){"config", required_argument, NULL, OPTION_CONFIG};
    for (size_t i = 0; i < count; i++) {
        const char *negation = lasting_text("no-%s", command->options[i].name);
        if (find_key(command, negation) == NULL)
            *end++ = (struct option){negation, no_argument, NULL, FIRST_NEGATION + (int)i};
    }
    return table;
}

static void add_own(expansion *work, const struct option *key, const char *value)
{
    const char *name = traits_of(key->name) & KEY_NAMED ? value : NULL;
    add_setting(&work->list,
                (setting){.key = key, .value = value, .name = name, .rank = COMMAND_LINE_RANK});
}

static bool is_argument(const char *word)
{
    const char *start = word;
    while (isalnum((unsigned char)*word) || *word == '_')
        word++;
    return word != start && *word == '=';
}

/* As "sort" after "tune". */
static void find_form(settings *list, const char *word)
{
    const char *name = lasting_text("%s %s", list->command->name, word);
    for (const command_syntax *const *each = list->all; *each != NULL; each++) {
        if (strcmp(name, (*each)->name) == 0)
            list->form = *each;
    }
}

static bool take_operand(expansion *work, const char *word)
{
    const command_syntax *command = work->list.command;
    if (work->operand_count == 0)
        find_form(&work->list, word);
    const bool is_file = work->operand_count++ == 0 && !is_argument(word);
    if (command->operands == NO_OPERANDS ||
        (command->operands == KERNEL_FILE_OPERAND && !is_file)) {
        fail_usage("unexpected argument '%s'", word);
        return false;
    }
    const char *kernel_key = is_file ? KEY_KERNEL_FILE : KEY_ARGUMENTS;
    add_own(work, find_key(command, command->operands == INPUT_OPERAND ? KEY_INPUT : kernel_key),
            word);
    return true;
}

static void take_option(expansion *work, int option)
{
    work->wants_help |= option == 'h';
    for (const struct option *key = work->list.command->options; key->name != NULL; key++) {
        if (key->val == option)
            add_own(work, key, key->has_arg == no_argument || optarg == NULL ? "" : optarg);
    }
}

/* Sets `paths` to the config files. */
static bool scan(expansion *work, int argc, char **argv, const char **paths)
{
    const command_syntax *command = work->list.command;
    const struct option *table = widen_table(command);
    const char *letters = lasting_text("-%s", command->letters);
    for (int start = 1, option = 0;
         (option = next_option(argc, argv, letters, table)) != OPTIONS_END; start = optind) {
        if (option == OPTION_REJECTED || (option == OPERAND && !take_operand(work, optarg)))
            return false;
        if (option == OPTION_CONFIG) {
            paths[work->files++] = optarg;
        } else if (option >= FIRST_NEGATION) {
            add_own(work, &command->options[option - FIRST_NEGATION], NULL);
        } else if (option != OPERAND) {
            take_option(work, option);
            while (start < optind)
                work->options[work->option_count++] = argv[start++];
        }
    }
    for (int i = optind; i < argc; i++) {
        if (!take_operand(work, argv[i]))
            return false;
    }
    return true;
}

static bool stands(const settings *list, const setting *asked)
{
    return asked->value != NULL && !is_overridden(list, asked);
}

static char **append_operands(char **end, const settings *list, const char *key)
{
    for (const setting *each = list->first; each != NULL; each = each->next) {
        if (each->key->val == 0 && strcmp(each->key->name, key) == 0 && stands(list, each))
            *end++ = lasting_text("%s", each->value);
    }
    return end;
}

static int rewrite(const expansion *work, int *argc, char ***argv)
{
    const settings *list = &work->list;
    const size_t most = list->count + work->option_count + 3;
    char **words = lasting_memory(most * sizeof *words);
    const char **origins = lasting_memory(most * sizeof *origins);
    char **end = words;
    *end++ = (*argv)[0];
    for (const setting *each = list->first; each != NULL; each = each->next) {
        if (each->file == NULL || each->key->val == 0 || !stands(list, each))
            continue;
        origins[end - words] = each->file;
        *end++ = lasting_text("--%s%s%s", each->key->name,
                              each->key->has_arg == no_argument ? "" : "=", each->value);
    }
    end = mempcpy(end, work->options, work->option_count * sizeof *end);
    *end++ = lasting_text("--");
    char **operands = end;
    end = append_operands(append_operands(end, list, KEY_INPUT), list, KEY_KERNEL_FILE);
    if (find_key(list->command, KEY_KERNEL_FILE) != NULL && end == operands && !work->wants_help)
        return fail_usage("name a kernel file, here or as \"" KEY_KERNEL_FILE "\" in the config");
    end = append_operands(end, list, KEY_ARGUMENTS);
    set_word_origins(origins);
    *argc = (int)(end - words);
    *argv = words;
    return EXIT_DONE;
}

int expand_config(const command_syntax *command, const command_syntax *const *all, int *argc,
                  char ***argv)
{
    if (!may_name_config(*argc, *argv))
        return EXIT_DONE;
    expansion work = {.list = {.command = command, .form = command, .all = all},
                      .options = lasting_memory((size_t)*argc * sizeof(char *))};
    work.list.end = &work.list.first;
    const char **paths = lasting_memory((size_t)*argc * sizeof *paths);
    int code = scan(&work, *argc, *argv, paths) ? EXIT_DONE : EXIT_BAD_INPUT;
    optind = 0; /* makes getopt start afresh */
    for (size_t i = 0; i < work.files && code == EXIT_DONE && !work.wants_help; i++)
        code = read_config(&work.list, paths[i], 2 * i);
    return code == EXIT_DONE ? rewrite(&work, argc, argv) : code;
}
