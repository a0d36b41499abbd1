/* Macros, conditions, includes and positions. */
#include <stdio.h>
#include <sys/stat.h>

#include "translating.h"

static void expect_expansion(const char *text, const char *result)
{
    char source[1024];
    snprintf(source, sizeof source, "%s;" READER_OF_V, text);
    expect_text(source_of(source, SHOAL_TARGET_CXX), result);
}

static void macros_expand_as_in_c(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"#define a a + b\n#define b a\nint v = a", "v = a + a;"},
        {"#define f(x) x * g\n#define g(x) f(x)\nint v = f(2)(9)", "v = 2 * 9 * g;"},
        {"#define f(x) [x]\nint v = f + f\n(f(1))", "v = f + [[1]];"},
        {"#define f(x) x\n#define r f(r)\nint v = f(r)", "v = r;"},
        {"#define cat(a, b) a##b\n#define N 4\nint v = cat(N, 2) cat(, N) cat(N, ) cat(, )",
         "v = N2 4 4;"},
        {"#define t(a, b, c) - a##b##c\nint v = t(, , 3) t(1, , 3) t(, , )", "v = -3 -13 -;"},
        {"#define s(x) #x\n#define e(x) s(x)\n#define N 4\nint v = s(N) e(N) s(\"a\\n\")",
         "v = \"N\" \"4\" \"\\\"a\\\\n\\\"\";"},
        {"#define p(f, ...) q(f, ##__VA_ARGS__)\nint v = p(1) p(1, (2, 3), 4)",
         "v = q(1) q(1, (2, 3), 4);"},
        {"#define n(rest...) {rest}\n#define none() 7\nint v = n(1, 2) none()", "v = {1, 2} 7;"},
        {"#define f(x) x\nint v = f(1\n#if 0\n+ 2\n#endif\n+ 3)", "v = 1 + 3;"},
        {"#define N 1\nint v = N\n#undef N\n+ N", "v = 1 + N;"},
        {"#define L \\\n 1 /* two\nlines */ + 2 // gone\nint v = L + __LINE__", "v = 1 + 2 + 4;"},
        {"#define N \\ \r\n4 \\\r+ 1 // gone\rint v = N + __LINE__", "v = 4 + 1 + 4;"},
        {"#define N 4\r\nint v = N + \"N // /*\" + 'N'", "v = 4 + \"N // /*\" + 'N';"},
        {"\xEF\xBB\xBF#define __global__\nint v = __COUNTER__ + __COUNTER__", "v = 0 + 1;"},
        {"#define N 4\n#define U _Pragma(\"unroll N\")\nint v = U", "#pragma unroll 4"},
        {"char *s = R\"x(\n)\" ' /* )x\";\nint v = __LINE__", "v = 3;"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_expansion(cases[i][0], cases[i][1]);
}

static void expanded_tokens_stay_apart(void **state)
{
    (void)state;
    shoal_translation *result = translated(
        source_of("#define same(x) x\nint v=-same(-)same(0xE)+same(a)same(b)/same(*)p;" READER_OF_V,
                  SHOAL_TARGET_CXX));
    static const char *const joined[] = {"--", "E+", "ab/", "/*"};
    for (size_t i = 0; i < COUNT_OF(joined); i++)
        assert_null(strstr(strstr(result->text, "int v"), joined[i]));
    shoal_translation_release(result);
}

static void conditions_are_evaluated_as_in_c(void **state)
{
    (void)state;
    static const char *const truths[] = {
        "1 + 2 * 3 == 7 && (1 + 2) * 3 == 9 && 7 - 2 - 1 == 4",
        "-1 < 0 && -1 > 0u && -7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4",
        "(1 ? 2 : 3) == 2 && (0 ? 1 : 0 ? 2 : 3) == 3 && (1 || 1 / 0) && !(0 && 1 / 0)",
        "0x10 == 020 && 0b11 == 3 && 1ULL << 40 > UINT32_MAX && (6 & 3 | 8 ^ 1) == 11",
        "'a' == 97 && '\\n' == 10 && '\\0' == 0 && '\\x41' == 65 && true && !unknown",
        "defined INT_MAX && defined(SHOAL_TARGET_CPU) && !defined(SHOAL_TARGET_CUDA)",
        "__cplusplus",
        "defined __CUDACC__ && __CUDA_ARCH__ == 750 && CUDART_VERSION >= 9000",
        "__has_include(<cuda.h>) && !__has_include(\"absent.h\") && !__has_feature(any)",
        "INT64_MIN / -1 != 1 && 2 >= 2 && 2 <= 2 && ~0 == -1",
    };
    for (size_t i = 0; i < COUNT_OF(truths); i++) {
        char text[512];
        snprintf(text, sizeof text, "int v = \n#if !(%s)\nno\n#elif %s\nyes\n#else\nno\n#endif\n",
                 truths[i], truths[i]);
        expect_expansion(text, "v = yes;");
    }
    expect_expansion(
        "int v =\n#if 0\ndon't @\n#if (\n#bogus\n#else\nno\n#endif\n#else\nyes\n#endif\n",
        "v = yes;");
}

static void definitions_come_from_the_caller_and_the_target(void **state)
{
    (void)state;
    shoal_source source = source_of("#if __CUDA_ARCH__ >= 700\nint v = ON + N + TWICE(3) EMPTY;\n"
                                    "#endif" READER_OF_V,
                                    SHOAL_TARGET_CUDA);
    source.definitions = (const char *[]){"ON", "N=(1==2)", "TWICE(x)=2*x", "EMPTY=", NULL};
    source.target_definitions = (const char *[]){"__CUDA_ARCH__=900", NULL};
    expect_text(source, "v = 1 + (1 == 2) + 2 * 3;");
    static const char *const wrong[] = {"", "=1", "1=2", "A B=1", "A-B"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        source.definitions = (const char *[]){wrong[i], NULL};
        expect_error(source, SHOAL_ERROR_ARGUMENT, "neither NAME nor NAME=VALUE");
    }
}

static const char *const files[][2] = {
    {"main.cu",
     "#include \"near/a.h\"\n#include <far.h>\n#define H \"near/../near/a.h\"\n#include H\n"
     "#include <stdint.h>\nconst int last = __LINE__;"},
    {"near/a.h",
     "#pragma once\n#include \"b.h\"\n\n__global__ void in_a(void) { beside + far + last; }"},
    {"near/b.h", "const int beside = 1;"},
    {"far/b.h", "#error the wrong b.h"},
    {"far/far.h", "\nconst int far = 2;"},
    {"loop.h", "#include \"loop.h\""},
};

static void includes_are_found_and_positions_kept(void **state)
{
    (void)state;
    char folder[] = "includes-XXXXXX";
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder) | mkdir("near", 0700) | mkdir("far", 0700), 0);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        FILE *file = fopen(files[i][0], "w");
        fputs(files[i][1], file);
        fclose(file);
    }

    shoal_source source = {.file_name = "main.cu", .target = SHOAL_TARGET_CXX};
    shoal_translation *without = translated(source);
    assert_non_null(strstr(without->advice, "main.cu:2: note: can't find the header far.h"));
    shoal_translation_release(without);
    source.include_folders = (const char *[]){"absent", "far", NULL};
    expect_text(source,
                "#line 1 \"near/b.h\" const int beside = 1; #line 4 \"near/a.h\" __global__ void "
                "in_a(void) { beside + far + last; } #line 2 \"far/far.h\" const int far = 2; "
                "#line 6 \"main.cu\" const int last = 6;");
    source.file_name = "loop.h";
    expect_error(source, SHOAL_ERROR_COMPILE, "nest too deeply");
    source.file_name = "absent.cu";
    expect_error(source, SHOAL_ERROR_COMPILE, "can't read absent.cu: No such file");
    source.file_name = "near";
    expect_error(source, SHOAL_ERROR_COMPILE, "can't read near: Is a directory");

    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_int_equal(unlink(files[i][0]), 0);
    assert_int_equal(rmdir("near") | rmdir("far"), 0);
    assert_int_equal(chdir(".."), 0);
    assert_int_equal(rmdir(folder), 0);
}

static void lines_can_be_renumbered(void **state)
{
    (void)state;
    shoal_source source =
        source_of("#line 70 \"made.in\"\n\n#warning look" ANY_KERNEL, SHOAL_TARGET_C);
    shoal_translation *result = translated(source);
    assert_string_equal(result->warnings, "made.in:71: warning: look\n");
    assert_string_equal(result->kernels[0].file, "made.in");
    assert_int_equal(result->kernels[0].line, 72);
    shoal_translation_release(result);

    source = source_of(ANY_KERNEL, SHOAL_TARGET_C);
    source.file_name = "a\"b\\c\n.cu";
    expect_text(source, "#line 2 \"a\\\"b\\\\c\\012.cu\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(macros_expand_as_in_c),
        cmocka_unit_test(expanded_tokens_stay_apart),
        cmocka_unit_test(conditions_are_evaluated_as_in_c),
        cmocka_unit_test(definitions_come_from_the_caller_and_the_target),
        cmocka_unit_test(includes_are_found_and_positions_kept),
        cmocka_unit_test(lines_can_be_renumbered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
