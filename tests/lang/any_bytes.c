/* Whatever the bytes, the front end answers, within a small stack. */
#include <pthread.h>
#include <stdio.h>

#include "translating.h"

enum { STACK_BYTES = (INSTRUMENTED ? 1024 : 256) * 1024, REPEATS = 20000, MUTANTS = 600 };

typedef struct attempt {
    shoal_source source;
    shoal_status status;
    bool is_sound;
} attempt;

static void *translate(void *argument)
{
    attempt *try = argument;
    shoal_translation *result = NULL;
    try->status = shoal_translate(&try->source, &result);
    try->is_sound = result ? strlen(result->text) == result->length && result->kernel_count > 0
                           : try->status == SHOAL_ERROR_COMPILE && *shoal_last_error();
    shoal_translation_release(result);
    return NULL;
}

static shoal_status expect_an_answer(const char *text, size_t length, shoal_target target)
{
    attempt try = {.source = {text, length, .target = target}};
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    assert_int_equal(pthread_create(&thread, &attributes, translate, &try), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
    if (!try.is_sound)
        fail_msg("status %d for %.200s", try.status, text);
    return try.status;
}

/* `before`, `opening` for each number up to `repeats`, `middle`, as many `closing`s, and `after`.
 * In `opening`, @ is the number and $ the next. */
typedef struct pattern {
    const char *before, *opening, *middle, *closing, *after;
    int repeats;
} pattern;

static shoal_status expect_an_answer_to(pattern shape)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    fputs(shape.before, out);
    for (int i = 0; i < shape.repeats; i++)
        for (const char *c = shape.opening; *c; c++)
            (void)(*c == '@' || *c == '$' ? fprintf(out, "%d", i + (*c == '$')) : fputc(*c, out));
    fputs(shape.middle, out);
    for (int i = 0; i < shape.repeats; i++)
        fputs(shape.closing, out);
    fputs(shape.after, out);
    fclose(out);
    shoal_status status = expect_an_answer(text, length, SHOAL_TARGET_OPENCL);
    free(text);
    return status;
}

#define BODY "__global__ void k(int *x) {"

static void long_sources_are_accepted(void **state)
{
    (void)state;
    static const pattern shapes[] = {
        {BODY, "{", "", "}", "}", REPEATS},
        {BODY "*x =", "(", "1", ")", ";}", REPEATS},
        {BODY, "int *p@ = x + @;\n", "", "", "}", REPEATS},
        {"", "#if 1\n", ANY_KERNEL, "#endif\n", "", REPEATS},
        {"", "#define m@ m$\n", BODY "m0;}", "", "", REPEATS},
        {"", "__global__ void k@(int n) {}\n", "", "", "", REPEATS / 10},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        assert_int_equal(expect_an_answer_to(shapes[i]), SHOAL_OK);
}

static void explosive_and_deep_sources_are_refused(void **state)
{
    (void)state;
    static const pattern shapes[] = {
        {"", "#define m@ m$ m$\n", BODY "m0;}", "", "", 64},
        {"#define f(a) a\n" BODY, "f(", "1", ")", ";}", 300},
        {"#define f(a) a##a\n#define g(a) f(a)\n" BODY, "g(", "a", ")", ";}", 64},
        {"#if ", "-(", "1", ")", "\n#endif" ANY_KERNEL, REPEATS},
        {"const int c0 = 1;", "const int c$ = c@ + c@;", BODY "c64; }", "", "", 64},
        {BODY "int *p =", "(", "x", ")", ";}", REPEATS},
        {BODY "int *p =", "(int *)&*", "x", "", ";}", REPEATS},
        {BODY "int *p0 =", "({ int *p$ =", "x", "; x; })", ";}", REPEATS},
        {"void f0() {}", "void f$() { f@(); }", BODY "f2000(); }", "", "", 2000},
        {"", "struct { int *p@;", "", "} *s;", BODY "s; }", 2000},
        {"char *s = \"", "\\\"", "", "", "", REPEATS},
    };
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        if (expect_an_answer_to(shapes[i]) == SHOAL_OK)
            fail_msg("pattern %zu was accepted", i);
}

static size_t next_random(uint64_t *state, size_t limit)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (size_t)(*state >> 33) % limit;
}

static void mutants_of_a_real_source_get_an_answer(void **state)
{
    (void)state;
    static char original[1 << 15];
    static char mutant[sizeof original];
    FILE *file = fopen(IDIOMS_PATH, "r");
    size_t length = fread(original, 1, sizeof original, file);
    fclose(file);
    enum { MOST_CHANGED = 12 };
    assert_in_range(length, 2 * MOST_CHANGED, sizeof original - 1);

    uint64_t random = 1;
    size_t accepted = 0;
    for (size_t i = 0; i < MUTANTS; i++) {
        memcpy(mutant, original, length);
        size_t size = 1 + next_random(&random, MOST_CHANGED);
        char *place = mutant + next_random(&random, length - size);
        if (i % 3 == 0)
            *place = (char)next_random(&random, 256);
        else if (i % 3 == 1)
            memset(place, ' ', size);
        else
            memcpy(place, original + next_random(&random, length - size), size);
        accepted += expect_an_answer(mutant, length, (shoal_target)(i % 4)) == SHOAL_OK;
    }
    assert_in_range(accepted, MUTANTS / 10, MUTANTS - MUTANTS / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(long_sources_are_accepted),
        cmocka_unit_test(explosive_and_deep_sources_are_refused),
        cmocka_unit_test(mutants_of_a_real_source_get_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
