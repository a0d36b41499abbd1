#include "arguments.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "diagnostics.h"

static const char *const *word_origins;

void set_word_origins(const char *const *origins)
{
    word_origins = origins;
}

bool resembles(const char *typed, const char *name)
{
    /* What is left between the common start and the common end is the slip. */
    size_t typed_left = strlen(typed);
    size_t name_left = strlen(name);
    const size_t name_length = name_left;
    for (; typed_left > 0 && strncasecmp(typed, name, 1) == 0; typed++, name++) {
        typed_left--;
        name_left--;
    }
    while (typed_left > 0 && name_left > 0 && typed[typed_left - 1] == name[name_left - 1]) {
        typed_left--;
        name_left--;
    }
    return typed_left <= 2 && name_left <= 2 && 2 * name_left <= name_length;
}

static void reject_long_option(const char *word, const struct option *options)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(word + 2, "="), word + 2);
    for (; options->name != NULL; options++) {
        if (strcmp(name, options->name) == 0) {
            fail_usage("--%s takes no value", name);
            return;
        }
        if (resembles(name, options->name)) {
            fail_usage("unknown option '--%s'; did you mean '--%s'?", name, options->name);
            return;
        }
    }
    fail_usage("unknown option '--%s'", name);
}

int next_option(int argc, char **argv, const char *letters, const struct option *options)
{
    const int index_before = optind;
    const int option = getopt_long(argc, argv, letters, options, NULL);
    if (word_origins != NULL)
        set_message_origin(option != OPTIONS_END ? word_origins[optind - 1] : NULL);
    if (option != ':' && option != '?')
        return option;

    /* optind stays put while letters of a group such as -xr remain. */
    const char *word = optind > index_before ? argv[optind - 1] : "";
    if (option == ':')
        fail_usage("%s needs a value", word);
    else if (strncmp(word, "--", 2) == 0)
        reject_long_option(word, options);
    else
        fail_usage("unknown option '-%c'", optopt);
    return OPTION_REJECTED;
}

static bool take_digits(const char **text, uint64_t *value)
{
    const char *start = *text;
    for (*value = 0; **text >= '0' && **text <= '9'; ++*text) {
        if (__builtin_mul_overflow(*value, 10, value) ||
            __builtin_add_overflow(*value, **text - '0', value))
            return false;
    }
    return *text != start;
}

static bool read_count(const char *text, uint64_t *count)
{
    if (!take_digits(&text, count))
        return false;
    if (*text == '\0')
        return true;

    const char operation = *text++;
    uint64_t exponent = 0;
    if ((operation != '^' && operation != 'e') || !take_digits(&text, &exponent) || *text != '\0' ||
        exponent > 64)
        return false;
    uint64_t base = 10;
    if (operation == '^') {
        base = *count;
        *count = 1;
    }
    for (; exponent > 0; exponent--) {
        if (__builtin_mul_overflow(*count, base, count))
            return false;
    }
    return true;
}

bool parse_count(const char *option, const char *text, uint64_t least, uint64_t most,
                 uint64_t *count)
{
    if (read_count(text, count) && *count >= least && *count <= most)
        return true;
    fail_usage("%s needs a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, least,
               most, text);
    return false;
}

bool parse_seconds(const char *option, const char *text, double *seconds)
{
    char *end = NULL;
    *seconds = strtod(text, &end);
    if (*end == '\0' && *seconds > 0 && isfinite(*seconds))
        return true;
    fail_usage("%s needs a number of seconds above 0, not '%s'", option, text);
    return false;
}

bool parse_threads(const char *text, uint32_t *threads)
{
    uint64_t count = 0;
    if (!parse_count("--threads", text, 1, SHOAL_MAX_THREADS, &count))
        return false;
    *threads = (uint32_t)count;
    return true;
}

bool parse_type(const char *option, const char *text, shoal_type *type)
{
    char names[128] = "";
    for (shoal_type known = SHOAL_U8; shoal_type_name(known) != NULL; known++) {
        if (strcmp(text, shoal_type_name(known)) == 0) {
            *type = known;
            return true;
        }
        const size_t used = strlen(names);
        (void)snprintf(names + used, sizeof names - used, " %s", shoal_type_name(known));
    }
    fail_usage("%s: unknown type '%s'; the types are%s", option, text, names);
    return false;
}

const char *algorithm_name(uint32_t algorithm)
{
    static const char *const names[] = {[SHOAL_ALGORITHM_AUTO] = "auto",
                                        [SHOAL_ALGORITHM_BITONIC] = "bitonic",
                                        [SHOAL_ALGORITHM_RADIX] = "radix"};
    return algorithm < sizeof names / sizeof *names ? names[algorithm] : NULL;
}

bool parse_algorithm(const char *text, uint32_t *algorithm)
{
    for (*algorithm = 0; algorithm_name(*algorithm) != NULL; ++*algorithm) {
        if (strcmp(text, algorithm_name(*algorithm)) == 0)
            return true;
    }
    fail_usage("--algorithm needs auto, bitonic or radix, not '%s'", text);
    return false;
}
