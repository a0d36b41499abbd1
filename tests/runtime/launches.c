/* The checks and conversions of a launch's arguments and sizes, on the CPU device. */
#include <float.h>
#include <math.h>

#include "support/expect.h"

static const char source[] =
    "#define KEEP(name, T) __global__ void name(T *out, T value) { *out = value; }\n"
    "KEEP(i8, int8_t) KEEP(u8, uint8_t) KEEP(i32, int) KEEP(u32, uint) KEEP(i64, int64_t)\n"
    "KEEP(u64, size_t) KEEP(f32, float) KEEP(f64, double) KEEP(flag, bool)\n"
    "#define REPORT if (blockIdx.x + blockIdx.y + threadIdx.x + threadIdx.y == 0) \\\n"
    "    out[0] = gridDim.x * gridDim.y * gridDim.z, out[1] = blockDim.x * blockDim.y * "
    "blockDim.z\n"
    "__global__ void plain(uint *out) { REPORT; }\n"
    "__global__ void strided(uint *out) { SHOAL_FOR(i, 1) { REPORT; } }\n"
    "__global__ void warped(uint *out) { SHOAL_FOR(i, 1) { REPORT; } __syncwarp(); }\n"
    "__global__ __aicore__ void ascend(uint *out) { REPORT; }\n"
    "__global__ void __launch_bounds__(2) bounded(uint *out) { REPORT; }\n";

static shoal_device *device;
static shoal_queue *queue;
static shoal_program *program;
static shoal_buffer *out;
static uint32_t *seen; /* a value, or the counts of blocks and of threads in each */

static int set_up(void **state)
{
    (void)state;
    expect_ok(shoal_device_open("cpu", &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_program_build(device, source, NULL, &program));
    expect_ok(shoal_buffer_create(device, 8, SHOAL_MEMORY_SHARED, NULL, &out));
    seen = shoal_buffer_host(out);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    shoal_device_release(device);
    shoal_queue_release(queue);
    shoal_program_release(program);
    shoal_buffer_release(out);
    return 0;
}

static shoal_status run(const char *kernel, const shoal_launch_size *size,
                        const shoal_argument *arguments, size_t count)
{
    seen[0] = seen[1] = 0;
    shoal_status status = shoal_launch(queue, program, kernel, size, arguments, count);
    return status == SHOAL_OK ? shoal_queue_wait(queue) : status;
}

#define ONE_THREAD SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1})
#define pass(kernel, ...) run(kernel, ONE_THREAD, SHOAL_ARGUMENTS(__VA_ARGS__))
#define sized(kernel, ...) run(kernel, SHOAL_LAUNCH_SIZE(__VA_ARGS__), SHOAL_ARGUMENTS(out))

#define expect_kept(kernel, type, value)                                                           \
    do {                                                                                           \
        expect_ok(pass(kernel, out, value));                                                       \
        assert_memory_equal(seen, &(type){(type)(value)}, sizeof(type));                           \
    } while (0)

static void integers_arrive_up_to_their_limits(void **state)
{
    (void)state;
    expect_kept("i8", int8_t, -128);
    expect_kept("i8", int8_t, 127U);
    expect_kept("u8", uint8_t, 255);
    expect_kept("i32", int32_t, INT32_MIN);
    expect_kept("u32", uint32_t, (int64_t)UINT32_MAX);
    expect_kept("i64", int64_t, INT64_MIN);
    expect_kept("i64", int64_t, (uint64_t)INT64_MAX);
    expect_kept("u64", uint64_t, UINT64_MAX);
    expect_kept("flag", bool, 1);
}

static void integers_past_their_limits_are_refused(void **state)
{
    (void)state;
    expect_refusal(pass("i8", out, -129), "(int8_t value): -129 is outside its range, -128 to 127");
    expect_refusal(pass("i8", out, 128), "128 is outside");
    expect_refusal(pass("u8", out, 256), "0 to 255");
    expect_refusal(pass("i32", out, 1U << 31), "2147483648 is outside");
    expect_refusal(pass("u32", out, -1), "-1 is outside");
    expect_refusal(pass("i64", out, UINT64_MAX), "18446744073709551615 is outside");
    expect_refusal(pass("u64", out, INT64_MIN), "-9223372036854775808 is outside");
    expect_refusal(pass("flag", out, 2), "0 to 1");
    expect_refusal(pass("i32", out, 1.0), "takes an integer");
}

static void reals_take_any_number_and_round_once(void **state)
{
    (void)state;
    expect_kept("f32", float, 0.1);
    expect_kept("f32", float, -0.0);
    expect_kept("f32", float, -3);
    expect_kept("f32", float, 3.4028235e38);
    expect_kept("f32", float, -INFINITY);
    expect_kept("f32", float, NAN);
    expect_kept("f32", float, (UINT64_C(1) << 60) + (UINT64_C(1) << 36) + 1);
    expect_kept("f64", double, DBL_MAX);
    expect_kept("f64", double, UINT64_MAX);
    expect_refusal(pass("f32", out, -1e39), "beyond the largest float");
}

static void wrong_arguments_name_the_parameter(void **state)
{
    (void)state;
    expect_refusal(pass("i32", out),
                   "kernel i32(int *out, int value) takes 2 arguments, but was given 1");
    expect_refusal(pass("i32", out, 1, 2), "was given 3");
    expect_refusal(pass("i32", 1, 1), "argument 1 (int *out): it takes a buffer");
    expect_refusal(pass("i32", out, out), "argument 2 (int value): it takes a number");
    expect_refusal(pass("i32", out, ((shoal_argument){0})), "no shoal_argument_kind");
    expect_refusal(pass("i32", shoal_buffer_argument_at(out, 2), 1), "no multiple");
    expect_refusal(pass("i32", shoal_buffer_argument_at(out, 12), 1), "past the end");
    expect_refusal(pass("i32", shoal_buffer_argument_at(NULL, 4), 1), "past the end");
    expect_refusal(run("i32", ONE_THREAD, NULL, 2), "arguments is NULL");
    expect_refusal(pass("i33", out, 1), "no kernel named 'i33'; it has i8, u8,");
    expect_refusal(pass(NULL, out, 1), "name one of i8, u8,");
    int evaluations = 0;
    expect_ok(pass("i32", shoal_buffer_argument_at(out, 4), ++evaluations));
    assert_true(seen[0] == 0 && seen[1] == 1 && evaluations == 1);
}

static void an_open_block_size_follows_the_rules(void **state)
{
    (void)state;
    expect_ok(sized("strided", .grid = {3}));
    assert_true(seen[0] == 3 && seen[1] >= 1);
    expect_ok(sized("ascend", .grid = {3, 2}));
    assert_true(seen[0] == 6 && seen[1] == 1);
    expect_ok(sized("plain", .items = 1001));
    assert_true(seen[0] * seen[1] >= 1001 && (seen[0] - 1) * seen[1] < 1001);
    expect_ok(sized("bounded", .items = 1001));
    assert_in_range(seen[1], 1, 2);
    expect_ok(sized("plain", .items = 13, .block = {3, 2}));
    assert_true(seen[0] == 3 && seen[1] == 6);
    expect_refusal(sized("plain", .grid = {3}), "give a block size");
    expect_refusal(sized("warped", .grid = {3}), "warp functions");
}

static void an_empty_launch_does_nothing(void **state)
{
    (void)state;
    expect_ok(sized("plain", .items = 0));
    assert_int_equal(seen[0], 0);
    expect_ok(sized("plain", .grid = {0, 5}, .block = {4}));
    assert_int_equal(seen[0], 0);
}

static void impossible_sizes_are_refused(void **state)
{
    (void)state;
    const shoal_device_info *info = shoal_device_describe(device);
    expect_refusal(sized("plain", .grid = {1}, .items = 1), "not both");
    expect_refusal(sized("plain", .grid = {1}, .block = {0, 4}), "no threads");
    expect_refusal(sized("plain", .grid = {1}, .block = {info->max_block_threads, 2}), "too large");
    expect_refusal(sized("plain", .grid = {1}, .block = {1 << 22, 1 << 21, 1 << 21}), "too large");
    expect_refusal(sized("bounded", .grid = {1}, .block = {3}), "__launch_bounds__ allows 2");
    expect_refusal(sized("plain", .items = UINT64_MAX, .block = {2}), "blocks in x is too large");
    expect_refusal(sized("plain", .items = 1, .shared_bytes = UINT32_MAX), "block memory");
}

static void structs_of_other_versions_are_read(void **state)
{
    (void)state;
    struct {
        shoal_launch_size size;
        uint64_t later;
    } longer = {{sizeof longer, .grid = {2}, .block = {3}}, 0};
    expect_ok(run("plain", &longer.size, SHOAL_ARGUMENTS(out)));
    assert_true(seen[0] == 2 && seen[1] == 3);
    longer.later = 1;
    expect_refusal(run("plain", &longer.size, SHOAL_ARGUMENTS(out)), "a field that shoal");
    longer.size = (shoal_launch_size){offsetof(shoal_launch_size, items), {4}, {3}, .items = 9};
    expect_ok(run("plain", &longer.size, SHOAL_ARGUMENTS(out)));
    assert_int_equal(seen[0], 4);
    longer.size.struct_size = 7;
    expect_refusal(run("plain", &longer.size, SHOAL_ARGUMENTS(out)), "SHOAL_LAUNCH_SIZE_INIT");

    shoal_program *refused;
    expect_refusal(
        shoal_program_build(device, source, SHOAL_BUILD_OPTIONS(.flags = 0x80000000U), &refused),
        "unknown bits");
    expect_refusal(
        shoal_program_build(device, source, &(shoal_build_options){.struct_size = 12}, &refused),
        "SHOAL_BUILD_OPTIONS_INIT");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_arrive_up_to_their_limits),
        cmocka_unit_test(integers_past_their_limits_are_refused),
        cmocka_unit_test(reals_take_any_number_and_round_once),
        cmocka_unit_test(wrong_arguments_name_the_parameter),
        cmocka_unit_test(an_open_block_size_follows_the_rules),
        cmocka_unit_test(an_empty_launch_does_nothing),
        cmocka_unit_test(impossible_sizes_are_refused),
        cmocka_unit_test(structs_of_other_versions_are_read),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
