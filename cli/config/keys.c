#include "keys.h"

#include <ctype.h>
#include <string.h>

static const struct {
    const char *key;
    unsigned traits;
} unusual_keys[] = {
    {KEY_ARGUMENTS, KEY_NAMED | KEY_BUFFER},
    {KEY_INPUT, KEY_PATH},
    {KEY_KERNEL_FILE, KEY_PATH},
    {"compiler", KEY_PROGRAM},
    {"compiler-flags", KEY_BLANKS},
    {"define", KEY_NAMED | KEY_C_LITERAL},
    {"depfile", KEY_PATH},
    {"expect", KEY_NAMED | KEY_PATH},
    {"ignore", KEY_REPEATS},
    {"include", KEY_REPEATS | KEY_PATH},
    {"output", KEY_PATH},
    {"print", KEY_REPEATS},
    {"save", KEY_NAMED | KEY_PATH},
    {"svg", KEY_PATH},
    {"sweep", KEY_NAMED},
    {"temp-dir", KEY_PATH},
    {"trace", KEY_PATH},
    {"write-config", KEY_PATH},
};

static const char *const rivals[][2] = {
    {"grid", "items"},    {"header", "no-header"}, {"nan-first", "missing-first"},
    {"check", "argsort"}, {"check", "first"},      {"check", "output"},
};

static const struct option operand_keys[][3] = {
    [NO_OPERANDS] = {{NULL, 0, NULL, 0}},
    [INPUT_OPERAND] = {{KEY_INPUT, required_argument, NULL, 0}},
    [KERNEL_FILE_OPERAND] = {{KEY_KERNEL_FILE, required_argument, NULL, 0}},
    [KERNEL_OPERANDS] = {{KEY_KERNEL_FILE, required_argument, NULL, 0},
                         {KEY_ARGUMENTS, required_argument, NULL, 0}},
};

unsigned traits_of(const char *key)
{
    for (size_t i = 0; i < sizeof unusual_keys / sizeof unusual_keys[0]; i++) {
        if (strcmp(key, unusual_keys[i].key) == 0)
            return unusual_keys[i].traits;
    }
    return 0;
}

bool are_rivals(const char *key, const char *other)
{
    for (size_t i = 0; i < sizeof rivals / sizeof rivals[0]; i++) {
        for (size_t side = 0; side < 2; side++) {
            if (strcmp(key, rivals[i][side]) == 0 && strcmp(other, rivals[i][1 - side]) == 0)
                return true;
        }
    }
    return false;
}

/* Gives NULL past the last. */
static const struct option *key_at(const command_syntax *command, size_t index)
{
    const struct option *const tables[] = {command->options, operand_keys[command->operands]};
    for (size_t table = 0; table < 2; table++) {
        for (const struct option *each = tables[table]; each->name != NULL; each++) {
            if (strcmp(each->name, "help") != 0 && index-- == 0)
                return each;
        }
    }
    return NULL;
}

const struct option *find_key(const command_syntax *command, const char *key)
{
    const struct option *each = NULL;
    for (size_t i = 0; (each = key_at(command, i)) != NULL && strcmp(each->name, key) != 0;)
        i++;
    return each;
}

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, except that letters around a long name cost half, so that block_size is
 * nearer to block than to sizes. */
static size_t distance_between(const char *typed, const char *name)
{
    enum { LONGEST = 63, LONG = 4, SLIP = 2 };
    const size_t length = strnlen(name, LONGEST);
    const size_t outside = length >= LONG ? SLIP / 2 : SLIP;
    size_t row[LONGEST + 1];
    for (size_t j = 0; j <= length; j++)
        row[j] = j * SLIP;
    for (; *typed != '\0'; typed++) {
        const int letter = *typed == '_' ? '-' : tolower((unsigned char)*typed);
        size_t diagonal = row[0];
        row[0] += outside;
        for (size_t j = 1; j <= length; j++) {
            const size_t replaced = diagonal + (letter == name[j - 1] ? 0 : SLIP);
            diagonal = row[j];
            row[j] =
                least(replaced, least(row[j - 1] + SLIP, row[j] + (j == length ? outside : SLIP)));
        }
    }
    return row[length];
}

void offer_name(nearest *search, const char *name)
{
    const size_t apart = distance_between(search->typed, name);
    const size_t distance = resembles(search->typed, name) ? apart / 2 : apart;
    if (search->name == NULL || distance < search->distance) {
        search->name = name;
        search->distance = distance;
    }
}

void offer_keys(nearest *search, const command_syntax *command)
{
    for (size_t i = 0; key_at(command, i) != NULL; i++)
        offer_name(search, key_at(command, i)->name);
}

static const char *after_type(const char *value)
{
    for (shoal_type type = SHOAL_U8; shoal_type_name(type) != NULL; type++) {
        const size_t length = strlen(shoal_type_name(type));
        if (strncmp(value, shoal_type_name(type), length) == 0 && value[length] == ':')
            return value + length + 1;
    }
    return value;
}

const char *path_in(unsigned traits, const char *value)
{
    if (traits & KEY_BUFFER) {
        const char *ending = strrchr(value, '.');
        return ending != NULL && strcmp(ending, ".npy") == 0 ? after_type(value) : NULL;
    }
    if (traits & KEY_PROGRAM)
        return strchr(value, '/') != NULL ? value : NULL;
    return (traits & KEY_PATH) && *value != '\0' && strcmp(value, "-") != 0 ? value : NULL;
}
