/* What is refused, where, and what the message advises. */
#include <stdio.h>

#include "translating.h"

typedef struct refusal {
    const char *text, *words;
} refusal;

/* Each text is put on line 2. */
static void expect_refusals(const refusal *cases, size_t count, shoal_target target)
{
    for (size_t i = 0; i < count; i++) {
        char text[512];
        snprintf(text, sizeof text, "\n%s" ANY_KERNEL, cases[i].text);
        expect_error(source_of(text, target), SHOAL_ERROR_COMPILE, cases[i].words);
        assert_memory_equal(shoal_last_error(), "k.cu:2: error: ", strlen("k.cu:2: error: "));
    }
}

static void broken_text_is_refused(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"/* open", "comment is never closed"},
        {"char *s = \"open;", "quote is never closed"},
        {"int @;", "stray '@'"},
        {"int \x01;", "is this a text file?"},
        {"void f() {", "'{' is never closed"},
        {"void f() { g(1; }", "'(' is not closed before the '}' on line 2"},
        {"}", "closes nothing"},
        {"struct s { int a; }", "expected ';'"},
        {"#if 1", "has no #endif"},
        {"#else", "belongs to no #if"},
        {"#if 1 +", "needs an integer expression"},
        {"#if 1 / 0", "needs an integer expression"},
        {"#ifdef", "name is missing"},
        {"#define 3", "needs a name"},
        {"#define f(a, a) a", "different names"},
        {"#define f(a) a ##", "something on each side"},
        {"int v = UINT32_C(1, 2);", "takes 1 arguments"},
        {"int v = UINT32_C(+);", "not one token"},
        {"int v = UINT32_C(1;", "never closed"},
        {"#include vector", "needs \"FILE\""},
        {"#error N is too small", "N is too small"},
        {"#inclde <math.h>", "#inclde is no directive"},
    };
    expect_refusals(cases, COUNT_OF(cases), SHOAL_TARGET_CXX);
    expect_error(source_of("int x;", SHOAL_TARGET_C), SHOAL_ERROR_COMPILE, "there is no kernel");
}

static void wrong_kernels_are_refused_on_every_target(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"__global__ int k() {}", "give results through a pointer"},
        {"struct s { int a : 2; }; __global__ void k(struct s v) {}", "pass 'v' by pointer"},
        {"struct s { int a[999]; }; __global__ void k(struct s v) {}", "more than 960 bytes"},
        {"__global__ void k() { any<<<1, 1>>>(); }", "can't launch another"},
        {"__global__ void k() { cub::Sum(); }", "'cub::Sum' belongs to a library"},
        {"__global__ void k(flaot v) {}", "'v' has the type flaot"},
        {"__global__ void k(float **v) {}", "pass one buffer and offsets"},
        {"__global__ void k(float &v) {}", "make 'v' a pointer"},
        {"__global__ void k() { cuda::barrier<1> b; }", "the toolkit's 'cuda::barrier'"},
        {"__global__ void k(__nv_fp8_e4m3 *x) {}", "the toolkit's '__nv_fp8_e4m3'"},
        {"__global__ void k(int (*f)(int)) {}", "a number, a struct or a pointer"},
        {"__global__ void k(int n, ...) {}", "a number, a struct or a pointer"},
        {"__global__ void k(__ubuf__ int *v) {}", "declare `extern __shared__`"},
        {"__global__ void k() { extern __shared__ int *v; }", "T name[]"},
        {"__global__ void k() {} __global__ void k(int n) {}", "as in 'k(int)'"},
        {"__global__ void __launch_bounds__(N) k() {}", "positive number of threads"},
    };
    for (shoal_target target = SHOAL_TARGET_C; target <= SHOAL_TARGET_CUDA; target++)
        expect_refusals(cases, COUNT_OF(cases), target);
}

static void what_opencl_lacks_is_refused_only_there(void **state)
{
    (void)state;
    static const refusal cases[] = {
        {"int f(int n) { return f(n); } __global__ void k() { f(1); }", "write 'f' with a loop"},
        {"void f(int); void g() { f(1); } void f(int n) { g(); } __global__ void k() { g(); }",
         "no recursion"},
        {"void f(int n) {} void f(float n) {} __global__ void k() { f(1); }", "a name of its own"},
        {"void f() {} __global__ void k() { void (*p)() = f; }", "choose with a switch"},
        {"void f() {} __global__ void k(long *x) { *x = (long)f; }", "only call the function 'f'"},
        {"void f(int &n) {} __global__ void k(int n) { f(n); }", "`T *name` for a reference"},
        {"__global__ void k(int *x) { int &r = *x; }", "use a pointer"},
        {"template <class T> void f(T t) {} __global__ void k() { f(1); }", "macros for templates"},
        {"template <class T> void f() {} __global__ void k() { f<int>(); }",
         "macros for templates"},
        {"__global__ void k(int *x) { *x = static_cast<int>(1.5); }", "casts like"},
        {"struct s { int f() { return 1; } }; __global__ void k(s *p) { p->f(); }", "no methods"},
        {"__device__ int *p; __global__ void k() { *p = 1; }",
         "pass 'p' to the kernel in a buffer"},
        {"namespace n { __global__ void k() {} }", "'namespace' is C++"},
        {"using real = float; __global__ void k(real x) {}", "'using' is C++"},
        {"__global__ void k() { cg::thread_block all; }", "'cg::thread_block' is C++"},
        {"__global__ void k(int *x) { *x = tex1Dfetch<int>(0, 0); }",
         "'tex1Dfetch' needs a texture"},
        {"__global__ void k() { static int count = 0; }", "in a buffer"},
        {"__global__ void k(long n) { int *p = (int *)n; }", "__gm__ for global memory"},
        {"__global__ void __cluster_dims__(2) k() {}", "only CUDA has '__cluster_dims__'"},
        {"__global__ void k(int *x) { *x = __isShared(x); }", "only CUDA has '__isShared'"},
        {"__global__ void k(int n) { asm(\"mov.u32 %0, %%pm0;\" : \"=r\"(n)); }", "%%pm0"},
        {"__global__ void k(int n) { asm(\"bfe.u32 %0, 1;\" : \"=r\"(n)); }", "PTX \"bfe.u32"},
        {"__global__ void k(int n) { asm(\"not.b32 %0, %1;\" : \"=r\"(n)); }", "PTX \"not.b32"},
        {"__global__ void k(int n) { asm(\"bar.sync 0; exit;\"); }", "PTX \"bar.sync"},
        {"__global__ void k() { asm(\"bar.sync 1, 64;\"); }", "PTX \"bar.sync"},
        {"__global__ void k() { asm(\"exit;\"); }", "#ifdef SHOAL_TARGET_CUDA"},
    };
    expect_refusals(cases, COUNT_OF(cases), SHOAL_TARGET_OPENCL);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text, "%s" ANY_KERNEL, cases[i].text);
        shoal_translation_release(translated(source_of(text, SHOAL_TARGET_CUDA)));
    }
}

static void missing_features_are_refused_where_used(void **state)
{
    (void)state;
    shoal_source source = source_of(
        "double unused(double v) { __syncwarp(); return v; }" ANY_KERNEL, SHOAL_TARGET_OPENCL);
    source.missing_features = SHOAL_FEATURE_WARPS | SHOAL_FEATURE_F64;
    shoal_translation_release(translated(source));

    source = source_of("__global__ void k(double *x) { __syncwarp(); }", SHOAL_TARGET_OPENCL);
    source.missing_features = SHOAL_FEATURE_WARPS;
    expect_error(source, SHOAL_ERROR_UNSUPPORTED, "through __shared__ memory");
    source.missing_features = SHOAL_FEATURE_F64;
    expect_error(source, SHOAL_ERROR_UNSUPPORTED, "use float");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(broken_text_is_refused),
        cmocka_unit_test(wrong_kernels_are_refused_on_every_target),
        cmocka_unit_test(what_opencl_lacks_is_refused_only_there),
        cmocka_unit_test(missing_features_are_refused_where_used),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
