/* Calling the front end on a string. */
#ifndef TESTS_LANG_TRANSLATING_H
#define TESTS_LANG_TRANSLATING_H

#include "lang/lang.h"
#include "support/expect.h"

#define ANY_KERNEL "\n__global__ void any(void) {}\n"

/* Only what a kernel reaches is translated. */
#define READER_OF_V "\n__global__ void reader(void) { v; }\n"

static inline shoal_source source_of(const char *text, shoal_target target)
{
    return (shoal_source){text, strlen(text), "k.cu", .target = target};
}

static inline shoal_translation *translated(shoal_source source)
{
    shoal_translation *translation = NULL;
    if (shoal_translate(&source, &translation) != SHOAL_OK)
        fail_msg("%s\nin:\n%s", shoal_last_error(), source.text);
    return translation;
}

/* Whether `text` has `part`, if spaces and line breaks in both are ignored. */
static inline bool has_tokens(const char *text, const char *part)
{
    for (; *text; text++) {
        const char *at = text;
        const char *wanted = part;
        while (*(wanted += strspn(wanted, " ")) && *(at += strspn(at, " \n")) == *wanted) {
            at++;
            wanted++;
        }
        if (!*wanted)
            return true;
    }
    return false;
}

static inline void expect_text(shoal_source source, const char *part)
{
    shoal_translation *translation = translated(source);
    if (!has_tokens(translation->text, part))
        fail_msg("'%s' is missing from:\n%s", part, translation->text);
    shoal_translation_release(translation);
}

static inline void expect_error(shoal_source source, shoal_status status, const char *words)
{
    shoal_translation *translation = NULL;
    expect_failure(shoal_translate(&source, &translation), status, words);
    assert_null(translation);
}

#endif
