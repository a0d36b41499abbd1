/* Parameters, facts and warnings. */
#include <stdio.h>

#include "translating.h"

enum { POINTER = SHOAL_PARAMETER_POINTER, TO_CONST = POINTER | SHOAL_PARAMETER_CONST };

static void parameters_have_their_types(void **state)
{
    (void)state;
    static const struct {
        const char *text, *spelling;
        shoal_type type;
        uint32_t flags;
    } cases[] = {
        {"int p", "int", SHOAL_I32, 0},
        {"const unsigned p", "const unsigned", SHOAL_U32, 0},
        {"long unsigned int long p", "long unsigned int long", SHOAL_U64, 0},
        {"signed char p", "signed char", SHOAL_I8, 0},
        {"short unsigned p", "short unsigned", SHOAL_U16, 0},
        {"size_t p", "size_t", SHOAL_U64, 0},
        {"_Bool p", "bool", SHOAL_U8, SHOAL_PARAMETER_BOOL},
        {"REAL p", "double", SHOAL_F64, 0},
        {"key p", "key", SHOAL_U16, 0},
        {"enum mode p", "enum mode", SHOAL_I32, 0},
        {"const float*__restrict__ p", "const float *", SHOAL_F32, TO_CONST},
        {"float const *p", "float const *", SHOAL_F32, TO_CONST},
        {"float *const p", "float *const", SHOAL_F32, POINTER},
        {"__gm__ uint8_t *p", "uint8_t *", SHOAL_U8, POINTER},
        {"int64_t p[]", "int64_t[]", SHOAL_I64, POINTER},
        {"float (*p)[4]", "float(*)[4]", SHOAL_F32, POINTER},
        {"keys p", "keys", SHOAL_U16, TO_CONST},
        {"const ints p", "const ints", SHOAL_I32, POINTER},
        {"row p", "row", SHOAL_F32, POINTER},
        {"void *p", "void *", 0, POINTER},
        {"const pair *p", "const pair *", 0, TO_CONST | SHOAL_PARAMETER_STRUCT},
        {"shoal_ring *p", "shoal_ring *", 0, POINTER | SHOAL_PARAMETER_STRUCT},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "#define REAL double\ntypedef uint16_t narrow; typedef narrow key; "
                 "typedef const key *keys; typedef int *ints; typedef float row[4]; "
                 "enum mode { A }; struct pair { int a, b; }; __global__ void k(int n, %s) {}",
                 cases[i].text);
        shoal_translation *result = translated(source_of(text, SHOAL_TARGET_OPENCL));
        assert_int_equal(result->kernels[0].info.parameter_count, 2);
        const shoal_parameter_info *found = result->kernels[0].info.parameters[1];
        assert_string_equal(found->name, "p");
        assert_string_equal(found->spelling, cases[i].spelling);
        assert_int_equal(found->type, cases[i].type);
        assert_int_equal(found->flags, cases[i].flags);
        shoal_translation_release(result);
    }
}

static void kernels_are_those_that_the_compiler_sees(void **state)
{
    (void)state;
    shoal_source source =
        source_of("/* __global__ void in_a_comment() {} */\n"
                  "#define MAKE(T) extern \"C\" __global__ void fill_##T(T *x) {}\n"
                  "extern \"C\" {\n__global__ void last(void);\nMAKE(int)\n}\n"
                  "#ifdef WIDE\nMAKE(double)\n#else\nMAKE(float)\n#endif\n"
                  "constexpr int ROWS = 8; enum { COLUMNS = ROWS + 8 };\n"
                  "__simt_vf__ __launch_bounds__(ROWS * COLUMNS, 2) inline void bounded() {}\n"
                  "void __global__ last(void) {}\n"
                  "int main() { last<<<1, 1>>>(); }\n",
                  SHOAL_TARGET_CUDA);
    static const char *const names[] = {"fill_int", "fill_float", "bounded", "last"};
    shoal_translation *result = translated(source);
    assert_int_equal(result->kernel_count, COUNT_OF(names));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        assert_string_equal(result->kernels[i].info.name, names[i]);
        assert_int_equal(result->kernels[i].max_threads, i == 2 ? 128 : 0);
    }
    assert_int_equal(result->kernels[1].line, 10);
    assert_true(has_tokens(result->text, "extern \"C\" __global__ void last(void) {}"));
    assert_null(strstr(result->text, "main"));
    assert_null(strstr(result->text, "shoal_ring_push"));
    shoal_translation_release(result);
}

static void facts_follow_functions_and_macros(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        uint32_t uses;
    } cases[] = {
        {"void f() { __syncthreads(); } __global__ void k() { int f = 0; f++; }", 0},
        {"#define S __syncthreads()\nvoid g(); void f() { g(); } __global__ void k() { f(); }\n"
         "void g() { S; }",
         SHOAL_USES_BARRIER},
        {"__global__ __aicore__ void k(int *x) { __ubuf__ int t[4]; DataCopy(t, x, 4); }",
         SHOAL_USES_AICORE | SHOAL_USES_BARRIER | SHOAL_USES_BLOCK_MEMORY},
        {"__global__ void k() { __ubuf__ int *p; SHOAL_FOR(i, 3) {} }", SHOAL_USES_FOR},
        {"int f(int n) { return n ? f(n - 1) : __any_sync(~0u, 1); } __global__ void k() { f(1); }",
         SHOAL_USES_WARPS},
        {"extern __shared__ int s[]; __global__ void k() { s[0] = 1; }", SHOAL_USES_DYNAMIC_MEMORY},
        {"extern __shared__ int s[]; __global__ void k(int *s) { s[0] = 1; }", 0},
        {"typedef double real; __global__ void k(real r) {}", SHOAL_USES_F64},
        {"template <typename T, int N = (1 > 0)> __device__ T f(T v) { __syncthreads(); return v; }"
         "__global__ void k() { f<int>(1); }",
         SHOAL_USES_BARRIER},
        {"struct B { __device__ ~B() { __syncthreads(); } }; __global__ void k() { B b; }",
         SHOAL_USES_BARRIER},
        {"namespace n { struct A {}; __device__ A operator+(A a, A) { __syncwarp(); return a; } }"
         "__global__ void k() { n::A a; a + a; }",
         SHOAL_USES_WARPS},
        {"__global__ void k() { auto f = [] { __syncthreads(); }; f(); }", SHOAL_USES_BARRIER},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shoal_translation *result = translated(source_of(cases[i].text, SHOAL_TARGET_CXX));
        if (result->kernels[0].uses != cases[i].uses)
            fail_msg("%#x for %s", result->kernels[0].uses, cases[i].text);
        shoal_translation_release(result);
    }
}

static void the_cpu_is_told_which_atomics_are_in_block_memory(void **state)
{
    (void)state;
    const char *text = "__global__ void k(int *x) { __shared__ int s[4]; __shared__ int *p; "
                       "atomicAdd(&s[x[0]], 1); atomicOr(&x[s[0]], 1); atomicOr(&p[0], 1); }";
    expect_text(source_of(text, SHOAL_TARGET_C),
                "atomicAdd(shoal_in_block_memory(&s[x[0]]), 1); atomicOr(&x[s[0]], 1); "
                "atomicOr(&p[0], 1);");
    expect_text(source_of(text, SHOAL_TARGET_CUDA), "atomicAdd(&s[x[0]], 1);");
}

static void volatile_block_memory_is_warned_of(void **state)
{
    (void)state;
    static const struct {
        const char *function, *body;
        int line;
    } cases[] = {
        {"", "volatile __shared__ int v[4];", 3},
        {"", "volatile int *v = s + 1;", 3},
        {"", "int *p = s; ((volatile int *)p)[0] = 1;", 3},
        {"void g(volatile int *v) {} void f(int n, int *p) { g(p); }", "f(1, s);", 1},
        {"void f(volatile __ubuf__ int *v) {}", "f(s);", 1},
        {"void f(volatile int *v, int *p) {}", "f(x + s[0], s);", 0},
        {"", "volatile int *v = s; __syncwarp();", 0},
        {"", "volatile int *v = &x[s[0]]; volatile int n = s[1];", 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[256];
        char start[64] = "";
        snprintf(text, sizeof text, "%s\n__global__ void k(int *x) { __shared__ int s[4];\n%s }",
                 cases[i].function, cases[i].body);
        if (cases[i].line)
            snprintf(start, sizeof start, "k.cu:%d: warning: volatile block memory", cases[i].line);
        shoal_translation *result = translated(source_of(text, SHOAL_TARGET_C));
        if (strncmp(result->warnings, start, strlen(start) + !cases[i].line) != 0)
            fail_msg("'%s' for %s", result->warnings, text);
        shoal_translation_release(result);
    }
}

static void a_lambda_loses_its_mark_for_nvrtc(void **state)
{
    (void)state;
    shoal_translation *translation = translated(
        source_of("__global__ void k(int *x) { [=] __host__ __device__() { *x = 1; }(); }",
                  SHOAL_TARGET_CUDA));
    assert_null(strstr(translation->text, "__device__"));
    shoal_translation_release(translation);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_have_their_types),
        cmocka_unit_test(kernels_are_those_that_the_compiler_sees),
        cmocka_unit_test(facts_follow_functions_and_macros),
        cmocka_unit_test(the_cpu_is_told_which_atomics_are_in_block_memory),
        cmocka_unit_test(volatile_block_memory_is_warned_of),
        cmocka_unit_test(a_lambda_loses_its_mark_for_nvrtc),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
