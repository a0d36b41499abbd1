#include "base/environment.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/status.h"

enum { QUOTED_BYTES = 48, DECIMAL = 10 };

static pthread_once_t once = PTHREAD_ONCE_INIT;
static shoal_environment environment = {.isa_ceiling = SHOAL_ISA_WIDEST};

/* The start of each value that was not understood, or "". */
static char bad_threads[QUOTED_BYTES];
static char bad_isa[QUOTED_BYTES];
static char bad_check[QUOTED_BYTES];
static char bad_check_seconds[QUOTED_BYTES];

static bool is_number(const char *text)
{
    return text[strspn(text, "0123456789")] == '\0';
}

static bool parse_threads(const char *text)
{
    if (!is_number(text))
        return false;
    unsigned long threads = strtoul(text, NULL, DECIMAL);
    environment.threads = threads < SHOAL_MAX_THREADS ? (uint32_t)threads : SHOAL_MAX_THREADS;
    return true;
}

static bool parse_isa(const char *text)
{
    for (shoal_isa_id isa = SHOAL_ISA_SCALAR; isa <= SHOAL_ISA_WIDEST; isa++) {
        if (strcmp(text, shoal_isa_name(isa)) == 0) {
            environment.isa_ceiling = isa;
            return true;
        }
    }
    return false;
}

static bool parse_check(const char *text)
{
    environment.checks = strcmp(text, "1") == 0;
    return environment.checks || strcmp(text, "0") == 0;
}

static bool parse_check_seconds(const char *text)
{
    environment.check_seconds = is_number(text) ? (double)strtoul(text, NULL, DECIMAL) : 0;
    return is_number(text);
}

static void read_variable(const char *name, bool (*parse)(const char *), char *bad_value)
{
    const char *text = getenv(name);
    if (text != NULL && text[0] != '\0' && !parse(text))
        (void)snprintf(bad_value, QUOTED_BYTES, "%s", text);
}

static void read_environment(void)
{
    read_variable("SHOAL_THREADS", parse_threads, bad_threads);
    read_variable("SHOAL_ISA", parse_isa, bad_isa);
    read_variable("SHOAL_CHECK", parse_check, bad_check);
    read_variable("SHOAL_CHECK_TIME_LIMIT", parse_check_seconds, bad_check_seconds);
}

const shoal_environment *shoal_get_environment(void)
{
    (void)pthread_once(&once, read_environment);
    return &environment;
}

shoal_status shoal_check_variables(void)
{
    (void)shoal_get_environment();
    if (bad_threads[0] != '\0')
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "SHOAL_THREADS is \"%s\", but must be a number of threads, such as 4",
                          bad_threads);
    if (bad_isa[0] != '\0')
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "SHOAL_ISA is \"%s\", but must be scalar, avx2, avx512 or neon", bad_isa);
    if (bad_check[0] != '\0')
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "SHOAL_CHECK is \"%s\", but must be 1 or 0",
                          bad_check);
    if (bad_check_seconds[0] != '\0')
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "SHOAL_CHECK_TIME_LIMIT is \"%s\", but must be whole seconds, such as 60",
                          bad_check_seconds);
    return SHOAL_OK;
}
