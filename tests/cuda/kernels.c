/* The project's kernels through the front end and NVRTC. They are compiled and loaded, never run.
 */
#include <glob.h>
#include <stdio.h>

#include "stand_in.h"
#include "support/expect.h"

static shoal_device *device;

static void expect_clean_build(const char *path, const char *definition)
{
    shoal_program *program;
    int cubins = stand_in.cubins;
    const char *definitions[] = {definition, NULL};
    expect_ok(shoal_program_build_file(device, path,
                                       SHOAL_BUILD_OPTIONS(.definitions = definitions), &program));
    assert_string_equal(shoal_program_warnings(program), "");
    assert_int_equal(stand_in.cubins, cubins + 1);
    shoal_program_release(program);
}

static void expect_folder_to_build(const char *pattern)
{
    glob_t files;
    assert_int_equal(glob(pattern, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        expect_clean_build(files.gl_pathv[i], NULL);
    globfree(&files);
}

static void the_conformance_suite_compiles(void **state)
{
    (void)state;
    expect_folder_to_build(SOURCE_FOLDER "/conformance/*.cu");
    expect_clean_build(SOURCE_FOLDER "/conformance/atomics.cu", "WIDE");
    expect_clean_build(SOURCE_FOLDER "/conformance/reals.cu", "WIDE");
}

static void the_examples_compile(void **state)
{
    (void)state;
    expect_folder_to_build(SOURCE_FOLDER "/examples/*.cu");
}

static void every_overload_of_the_prelude_compiles(void **state)
{
    (void)state;
    expect_clean_build(SOURCE_FOLDER "/tests/cuda/overloads.cu", NULL);
}

static void whole_programs_compile(void **state)
{
    (void)state;
    static const char *const programs[][5] = {
        {"compaction", "keep<Above>"},
        {"convolution"},
        {"dot_products"},
        {"intrinsics"},
        {"last_block"},
        {"layers"},
        {"matrix_product", "multiply<16>"},
        {"nbody", "attract<float>", "attract<double>"},
        {"networks"},
        {"particles"},
        {"reductions", "sequential<int>", "unrolled<double, 64>", "by_tiles<float, 8>"},
        {"stencil"},
    };
    for (size_t i = 0; i < sizeof programs / sizeof *programs; i++) {
        char path[sizeof SOURCE_FOLDER + 64];
        (void)snprintf(path, sizeof path, SOURCE_FOLDER "/tests/cuda_files/%s.cu", programs[i][0]);
        shoal_program *program;
        expect_ok(shoal_program_build_file(
            device, path, SHOAL_BUILD_OPTIONS(.kernels = programs[i] + 1), &program));
        assert_string_equal(shoal_program_warnings(program), "");
        shoal_program_release(program);
    }
}

static void variables_are_found_in_the_module(void **state)
{
    (void)state;
    shoal_program *program;
    expect_ok(shoal_program_build(device,
                                  "static __constant__ short unused[3]; int unmarked;"
                                  "namespace a::b { namespace { __device__ int deep = 1; } }"
                                  "__global__ void k() { a::b::deep += unmarked; }",
                                  NULL, &program));
    shoal_buffer *buffers[3];
    assert_int_equal(shoal_program_variable_count(program), 3);
    for (size_t i = 0; i < 3; i++)
        expect_ok(shoal_program_variable(program, shoal_program_variable_at(program, i)->name,
                                         &buffers[i]));
    assert_int_equal(shoal_buffer_size(buffers[0]), 3 * sizeof(short));
    int objects = stand_in.live_objects;
    shoal_program_release(program);
    assert_int_equal(stand_in.live_objects, objects);
    for (size_t i = 0; i < 3; i++)
        shoal_buffer_release(buffers[i]);
    assert_int_equal(stand_in.live_objects, objects - 1);
}

static void expect_instructions(const char *kernel, const char *const *instructions)
{
    shoal_program *program;
    stand_in.cubin_result = CUDA_ERROR_NO_BINARY_FOR_GPU;
    expect_ok(shoal_program_build(device, kernel, NULL, &program));
    stand_in.cubin_result = CUDA_SUCCESS;
    shoal_program_release(program);
    const char *rest = stand_in.ptx;
    for (; *instructions && rest; instructions++)
        if (!(rest = strstr(rest, *instructions)))
            fail_msg("%s is missing, or out of order, in:\n%s", *instructions, stand_in.ptx);
}

#define INSTRUCTIONS(...) ((const char *[]){__VA_ARGS__, NULL})

static void wide_atomics_keep_their_signedness(void **state)
{
    (void)state;
    expect_instructions(
        "__global__ void k(int64_t *s, uint64_t *u)"
        "{ atomicMin(s, 1); atomicMin(u, 1); atomicMax(s, 1); atomicMax(u, 1); atomicInc(u, 3); }",
        INSTRUCTIONS("min.s64", "min.u64", "max.s64", "max.u64", "cas.b64"));
}

static void tiles_load_in_the_background(void **state)
{
    (void)state;
    expect_instructions("__global__ void k(float *x, int n) { __shared__ float tile[256];"
                        "shoal_tile_wait(shoal_tile_copy_async(tile, x, n)); *x = tile[n]; }",
                        INSTRUCTIONS("bar.sync", "cp.async.ca.shared.global",
                                     "cp.async.commit_group", "cp.async.wait_group", "bar.sync",
                                     "ld.shared"));
}

static int open_device(void **state)
{
    (void)state;
    return (int)shoal_device_open("cuda", &device);
}

static int close_device(void **state)
{
    (void)state;
    shoal_device_release(device);
    return stand_in.breach != NULL;
}

/* An argument names another compute capability than 9.0: "75". */
int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_conformance_suite_compiles),
        cmocka_unit_test(the_examples_compile),
        cmocka_unit_test(whole_programs_compile),
        cmocka_unit_test(variables_are_found_in_the_module),
        cmocka_unit_test(wide_atomics_keep_their_signedness),
        cmocka_unit_test(tiles_load_in_the_background),
        cmocka_unit_test(every_overload_of_the_prelude_compiles),
    };
    if (count > 1) {
        stand_in.capability = (int)strtol(arguments[1], NULL, 10);
        cmocka_set_test_filter("every_overload*");
    }
    return cmocka_run_group_tests(tests, open_device, close_device);
}
