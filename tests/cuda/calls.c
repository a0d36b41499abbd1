/* What reaches the driver, in which order, and what happens when each call fails. */
#include "base/status.h"
#include "stand_in.h"
#include "support/expect.h"

#define SOURCE                                                                                     \
    "__global__ void scale(float *x, short n, float by, double add, const int *none)\n"            \
    "{ extern __shared__ float tile[]; tile[n] = by; *x = tile[0] * by + add + *none; }"

/* All that a host program holds. */
static struct {
    shoal_device *device;
    shoal_queue *queue;
    shoal_buffer *x, *shared;
    shoal_program *program;
    shoal_mark *start, *end;
} held;

static stand_in_state settings;

/* Parents first, and with work still queued. */
static void release_all(void)
{
    shoal_device_release(held.device);
    shoal_program_release(held.program);
    shoal_buffer_release(held.x);
    shoal_buffer_release(held.shared);
    shoal_queue_release(held.queue);
    shoal_mark_release(held.start);
    shoal_mark_release(held.end);
    memset(&held, 0, sizeof held);
    if (stand_in.breach)
        fail_msg("the driver saw %s", stand_in.breach);
    assert_int_equal(stand_in.live_objects, 0);
    assert_int_equal(stand_in.context_depth, 0);
}

static shoal_status open_all(void)
{
    RETURN_IF_FAILED(shoal_device_open("cuda:0", &held.device));
    RETURN_IF_FAILED(shoal_queue_create(held.device, &held.queue));
    RETURN_IF_FAILED(shoal_buffer_create(held.device, 8, SHOAL_MEMORY_DEVICE, "abcdefgh", &held.x));
    RETURN_IF_FAILED(
        shoal_buffer_create(held.device, 8, SHOAL_MEMORY_SHARED, "ABCDEFGH", &held.shared));
    return shoal_program_build(held.device, SOURCE, NULL, &held.program);
}

static int set_up(void **state)
{
    (void)state;
    settings = stand_in;
    expect_ok(open_all());
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    release_all();
    free(stand_in.ptx);
    settings.starts = stand_in.starts;
    stand_in = settings;
    return 0;
}

static shoal_status launch(const shoal_launch_size *size)
{
    return shoal_launch(held.queue, held.program, "scale", size,
                        SHOAL_ARGUMENTS(shoal_buffer_argument_at(held.x, 4), -2, 1.5, 3,
                                        shoal_buffer_argument(NULL)));
}

static shoal_status rebuild(const char *source, const shoal_build_options *options)
{
    shoal_program_release(held.program);
    return shoal_program_build(held.device, source, options, &held.program);
}

static shoal_status use_all(char result[8], double *seconds)
{
    RETURN_IF_FAILED(shoal_queue_mark(held.queue, &held.start));
    RETURN_IF_FAILED(shoal_buffer_write(held.queue, held.x, 1, "12", 2));
    RETURN_IF_FAILED(shoal_buffer_fill(held.queue, held.x, 4, '-', 1));
    RETURN_IF_FAILED(shoal_buffer_copy(held.queue, held.x, 6, held.shared, 2, 2));
    RETURN_IF_FAILED(launch(SHOAL_LAUNCH_SIZE(.items = 1)));
    RETURN_IF_FAILED(shoal_queue_mark(held.queue, &held.end));
    RETURN_IF_FAILED(shoal_buffer_read(held.queue, held.x, 1, result, 7));
    RETURN_IF_FAILED(shoal_mark_seconds(held.start, held.end, seconds));
    return shoal_queue_wait(held.queue);
}

static void copies_and_marks_keep_their_order(void **state)
{
    (void)state;
    char result[8] = "";
    double seconds = 0;
    expect_ok(use_all(result, &seconds));
    assert_string_equal(result, "12d-fCD");
    assert_true(seconds == 0.005);
    assert_memory_equal(shoal_buffer_host(held.shared), "ABCDEFGH", 8);
    expect_refusal(shoal_mark_seconds(held.end, held.start, &seconds), "before");
}

static void every_call_may_fail_and_nothing_leaks(void **state)
{
    (void)state;
    for (int call = 1;; call++) {
        release_all();
        stand_in.calls_until_failure = call;
        static char result[8];
        double seconds;
        shoal_status status = open_all();
        if (status == SHOAL_OK)
            status = use_all(result, &seconds);
        if (stand_in.calls_until_failure > 0) {
            stand_in.calls_until_failure = 0;
            expect_ok(status);
            assert_true(call > 30);
            return;
        }
        expect_failure(status, SHOAL_ERROR_DEVICE, "a planted fault (CUDA_ERROR_ILLEGAL_ADDRESS");
    }
}

static void a_launch_arrives_whole(void **state)
{
    (void)state;
    memcpy(stand_in.parameter_bytes, (int[]){8, 2, 4, 8, 8}, 5 * sizeof(int));
    expect_ok(launch(SHOAL_LAUNCH_SIZE(.grid = {2, 3, 4}, .block = {5, 6, 7}, .shared_bytes = 8)));
    const stand_in_launch *seen = &stand_in.launch;
    assert_string_equal(seen->kernel, "scale");
    assert_memory_equal(seen->grid, ((unsigned[]){2, 3, 4}), sizeof seen->grid);
    assert_memory_equal(seen->block, ((unsigned[]){5, 6, 7}), sizeof seen->block);
    assert_int_equal(seen->shared_bytes, 8);
    assert_ptr_equal(seen->stream, shoal_cuda_stream(held.queue));
    const uint64_t expected[] = {(uintptr_t)shoal_cuda_pointer(held.x) + 4, 0xfffe, 0x3fc00000,
                                 0x4008000000000000, 0};
    assert_memory_equal(seen->parameters, expected, sizeof expected);
    expect_ok(shoal_buffer_fill(held.queue, held.x, 0, 0, 8));
}

static void the_kernels_own_limits_hold(void **state)
{
    (void)state;
    stand_in.kernel_threads = 128;
    stand_in.kernel_block_memory = 1000;
    expect_ok(rebuild(SOURCE, NULL));
    uint32_t spare = STAND_IN_MOST_BLOCK_MEMORY - 1000;
    expect_ok(launch(SHOAL_LAUNCH_SIZE(.items = 129, .shared_bytes = spare)));
    assert_int_equal(stand_in.launch.block[0], 128);
    assert_int_equal(stand_in.launch.grid[0], 2);
    expect_refusal(launch(SHOAL_LAUNCH_SIZE(.items = 1, .shared_bytes = spare + 1)), "1000 in");
    expect_refusal(launch(SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {129})), "cuda:0 allows 128");
    expect_refusal(launch(SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1, 1, 65})), "in z");
    expect_refusal(launch(SHOAL_LAUNCH_SIZE(.grid = {1, 65536}, .block = {1})), "in y");
    assert_int_equal(stand_in.launches, 1);
}

static void a_full_gpu_is_a_lack_of_memory(void **state)
{
    (void)state;
    shoal_buffer *buffer;
    expect_failure(
        shoal_buffer_create(held.device, STAND_IN_MEMORY, SHOAL_MEMORY_DEVICE, NULL, &buffer),
        SHOAL_ERROR_MEMORY, "no memory is left on cuda:0");
    assert_null(buffer);
    expect_ok(shoal_buffer_create(held.device, 0, SHOAL_MEMORY_DEVICE, NULL, &buffer));
    shoal_buffer_release(buffer);
}

static void ptx_follows_a_refused_cubin(void **state)
{
    (void)state;
    assert_int_equal(stand_in.cubins, 1);
    assert_null(stand_in.ptx);
    stand_in.cubin_result = CUDA_ERROR_NO_BINARY_FOR_GPU;
    expect_ok(rebuild(SOURCE, NULL));
    assert_non_null(strstr(stand_in.ptx, ".target sm_90"));
    stand_in.ptx_result = CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    expect_failure(rebuild(SOURCE, NULL), SHOAL_ERROR_DEVICE, "the loader's own words");
}

static void contraction_is_off_unless_asked_for(void **state)
{
    (void)state;
    const char *source = "__global__ void k(float *x) { x[0] = x[1] * x[2] + x[3]; }";
    stand_in.cubin_result = CUDA_ERROR_INVALID_IMAGE;
    expect_ok(rebuild(source, NULL));
    assert_non_null(strstr(stand_in.ptx, "mul.rn.f32"));
    expect_ok(rebuild(source, SHOAL_BUILD_OPTIONS(.flags = SHOAL_BUILD_CONTRACT)));
    assert_non_null(strstr(stand_in.ptx, "fma.rn.f32"));
}

static void compiler_flags_reach_nvrtc(void **state)
{
    (void)state;
    const char *source = "__global__ void k(float *x) { x[0] = x[1] * x[2] + x[3]; }";
    stand_in.cubin_result = CUDA_ERROR_INVALID_IMAGE;
    const char *flags[] = {"--ftz=true", NULL};
    expect_ok(rebuild(source, SHOAL_BUILD_OPTIONS(.compiler_flags = flags)));
    assert_non_null(strstr(stand_in.ptx, "mul.rn.ftz.f32"));
    flags[0] = "--fmad=true";
    expect_ok(rebuild(source, SHOAL_BUILD_OPTIONS(.compiler_flags = flags)));
    assert_non_null(strstr(stand_in.ptx, "fma.rn.f32"));
    flags[0] = "--no-such-flag";
    expect_failure(rebuild(source, SHOAL_BUILD_OPTIONS(.compiler_flags = flags)),
                   SHOAL_ERROR_COMPILE, "no-such-flag");
}

static void a_profile_has_the_gpus_times(void **state)
{
    (void)state;
    shoal_profile *profile;
    expect_ok(shoal_profile_begin(held.queue));
    expect_ok(shoal_buffer_write(held.queue, held.x, 0, "1234", 4));
    expect_ok(launch(SHOAL_LAUNCH_SIZE(.items = 1)));
    expect_ok(shoal_profile_end(held.queue, &profile));
    assert_int_equal(shoal_profile_count(profile), 2);
    const shoal_activity *first = shoal_profile_at(profile, 0);
    const shoal_activity *second = shoal_profile_at(profile, 1);
    assert_int_equal(first->nanoseconds, 2000000); /* the write, and the mark after it */
    assert_int_equal(second->start - first->start, 3000000);
    assert_string_equal(second->name, "scale");
    assert_int_equal(second->span_count, 0);
    shoal_profile_release(profile);
}

static void messages_have_the_users_file_and_line(void **state)
{
    (void)state;
    const shoal_build_options *options = SHOAL_BUILD_OPTIONS(.file_name = "mine(1).cu");
    expect_failure(rebuild("\n__global__ void k(int *x)\n{ *x = absent; }", options),
                   SHOAL_ERROR_COMPILE, "mine(1).cu:3: error");
    for (int from_cache = 0; from_cache <= 1; from_cache++) {
        expect_ok(rebuild("__global__ void k(int *x)\n{ *x = *x / 0; }", options));
        assert_non_null(strstr(shoal_program_warnings(held.program), "mine(1).cu:2: warning"));
    }
}

static void wrapped_handles_stay_the_callers(void **state)
{
    (void)state;
    shoal_queue *queue;
    shoal_buffer *part;
    expect_ok(shoal_cuda_wrap_stream(held.device, shoal_cuda_stream(held.queue), &queue));
    expect_ok(
        shoal_cuda_wrap_pointer(held.device, (char *)shoal_cuda_pointer(held.x) + 2, 6, &part));
    assert_null(shoal_buffer_host(part));
    expect_ok(shoal_buffer_fill(queue, part, 1, '-', 2));
    char result[9] = "";
    expect_ok(shoal_buffer_read(held.queue, held.x, 0, result, 8));
    int live_objects = stand_in.live_objects;
    shoal_buffer_release(part);
    shoal_queue_release(queue);
    assert_string_equal(result, "abc--fgh");
    assert_int_equal(stand_in.live_objects, live_objects);

    expect_ok(shoal_cuda_wrap_stream(held.device, NULL, &queue));
    expect_ok(shoal_cuda_wrap_pointer(held.device, shoal_buffer_host(held.shared), 8, &part));
    assert_ptr_equal(shoal_buffer_host(part), shoal_buffer_host(held.shared));
    shoal_buffer_release(part);
    shoal_queue_release(queue);
}

static void foreign_handles_are_refused(void **state)
{
    (void)state;
    shoal_device *other;
    shoal_queue *queue;
    shoal_buffer *buffer;
    char on_host = 0;
    void *pointer = shoal_cuda_pointer(held.x);
    expect_ok(shoal_device_open("cuda:1", &other));
    expect_refusal(shoal_cuda_wrap_pointer(held.device, &on_host, 1, &buffer), "neither allocated");
    expect_refusal(shoal_cuda_wrap_pointer(held.device, pointer, 9, &buffer), "only 8 bytes");
    expect_refusal(shoal_cuda_wrap_pointer(other, pointer, 8, &buffer), "not that of cuda:1");
    expect_refusal(shoal_cuda_wrap_stream(other, shoal_cuda_stream(held.queue), &queue),
                   "another context");
    expect_refusal(shoal_cuda_wrap_stream(other, CU_STREAM_PER_THREAD, &queue), "per-thread");

    expect_ok(shoal_queue_create(other, &queue));
    expect_refusal(shoal_buffer_fill(queue, held.x, 0, 0, 1), "another device (cuda:0)");
    expect_refusal(shoal_launch(queue, held.program, NULL, SHOAL_LAUNCH_SIZE(.items = 1), NULL, 0),
                   "the program belongs to another device");
    expect_ok(shoal_buffer_create(other, 8, SHOAL_MEMORY_DEVICE, NULL, &buffer));
    expect_refusal(shoal_launch(held.queue, held.program, NULL, SHOAL_LAUNCH_SIZE(.items = 1),
                                SHOAL_ARGUMENTS(buffer, 0, 0, 0, held.x)),
                   "(float *x): the buffer belongs to another device (cuda:1)");
    shoal_buffer_release(buffer);
    shoal_queue_release(queue);
    shoal_device_release(other);

    expect_ok(shoal_device_open("cpu", &other));
    expect_refusal(shoal_cuda_wrap_stream(other, NULL, &queue), "the device is cpu");
    shoal_device_release(other);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(copies_and_marks_keep_their_order),
        TEST(every_call_may_fail_and_nothing_leaks),
        TEST(a_launch_arrives_whole),
        TEST(the_kernels_own_limits_hold),
        TEST(a_full_gpu_is_a_lack_of_memory),
        TEST(ptx_follows_a_refused_cubin),
        TEST(contraction_is_off_unless_asked_for),
        TEST(compiler_flags_reach_nvrtc),
        TEST(a_profile_has_the_gpus_times),
        TEST(messages_have_the_users_file_and_line),
        TEST(wrapped_handles_stay_the_callers),
        TEST(foreign_handles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
