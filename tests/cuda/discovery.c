/* Machines of many kinds. A process looks for devices once, so each case runs in a child. */

#include "stand_in.h"
#include "support/expect.h"

#define KERNEL "__global__ void store(int *x) { *x = __CUDA_ARCH__; }"

static shoal_device *device;
static shoal_program *program;

static void gpus_are_described(void *context)
{
    (void)context;
    expect_ok(shoal_device_open("cuda:1", &device));
    const shoal_device_info *info = shoal_device_describe(device);
    assert_string_equal(info->selector, "cuda:1");
    assert_string_equal(info->name, "Stand-in 1");
    assert_int_equal(info->backend, SHOAL_BACKEND_CUDA);
    assert_int_equal(info->kind, SHOAL_DEVICE_GPU);
    assert_int_equal(info->cores, 20);
    assert_int_equal(info->memory, STAND_IN_MEMORY);
    assert_int_equal(info->max_block_memory, STAND_IN_MOST_BLOCK_MEMORY);
    assert_memory_equal(info->max_block, ((uint32_t[]){1024, 512, 64}), sizeof info->max_block);
    assert_memory_equal(info->max_grid, ((uint64_t[]){INT32_MAX, 65535, 65534}),
                        sizeof info->max_grid);
    assert_true(info->features & SHOAL_FEATURE_SHARED_MEMORY);
    expect_failure(shoal_device_open("cuda:2", &device), SHOAL_ERROR_UNAVAILABLE, "last is cuda:1");
    assert_int_equal(stand_in.starts, 1);
}

static void the_cpu_starts_no_driver(void *context)
{
    (void)context;
    expect_ok(shoal_device_open("cpu", &device));
    assert_int_equal(stand_in.starts, 0);
}

static void the_best_gpu_has_most_cores(void *context)
{
    (void)context;
    const char *selectors[] = {"gpu", "auto", "cuda"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++) {
        expect_ok(shoal_device_open(selectors[i], &device));
        assert_string_equal(shoal_device_describe(device)->selector, "cuda:1");
    }
}

static void expect_no_cuda(const char *words)
{
    expect_failure(shoal_backend_status(SHOAL_BACKEND_CUDA), SHOAL_ERROR_UNAVAILABLE, words);
    expect_failure(shoal_device_open("cuda", &device), SHOAL_ERROR_UNAVAILABLE, words);
    assert_null(device);
}

static void the_stub_is_named(void *context)
{
    (void)context;
    stand_in.start_result = CUDA_ERROR_STUB_LIBRARY;
    expect_no_cuda("stub; install NVIDIA's driver");
}

static void a_driver_may_refuse_for_lack_of_a_gpu(void *context)
{
    (void)context;
    stand_in.start_result = CUDA_ERROR_NO_DEVICE;
    expect_no_cuda("finds no GPU");
}

static void a_driver_may_count_no_gpu(void *context)
{
    (void)context;
    stand_in.gpu_count = 0;
    expect_no_cuda("finds no GPU");
}

static void a_broken_driver_gives_its_number(void *context)
{
    (void)context;
    stand_in.start_result = CUDA_ERROR_SYSTEM_DRIVER_MISMATCH;
    expect_no_cuda("803");
}

static void without_nvrtc_only_programs_fail(void *context)
{
    (void)context;
    setenv("SHOAL_NVRTC", "/nonexistent/libnvrtc.so", 1);
    expect_failure(shoal_backend_status(SHOAL_BACKEND_CUDA), SHOAL_ERROR_UNAVAILABLE,
                   "no compiler");
    expect_ok(shoal_device_open("cuda", &device));
    shoal_buffer *buffer;
    expect_ok(shoal_buffer_create(device, 1, SHOAL_MEMORY_DEVICE, "", &buffer));
    expect_failure(shoal_program_build(device, KERNEL, NULL, &program), SHOAL_ERROR_UNAVAILABLE,
                   "/nonexistent/libnvrtc.so");
}

static void another_library_is_no_nvrtc(void *context)
{
    (void)context;
    setenv("SHOAL_NVRTC", "libc.so.6", 1);
    expect_failure(shoal_backend_status(SHOAL_BACKEND_CUDA), SHOAL_ERROR_UNAVAILABLE,
                   "lacks nvrtc");
}

static void nvrtc_is_found_unasked(void *context)
{
    (void)context;
    unsetenv("SHOAL_NVRTC");
    expect_ok(shoal_backend_status(SHOAL_BACKEND_CUDA));
}

static void a_driver_older_than_nvrtc_is_refused(void *context)
{
    (void)context;
    stand_in.version -= 1000;
    expect_failure(shoal_backend_status(SHOAL_BACKEND_CUDA), SHOAL_ERROR_UNAVAILABLE,
                   "update the driver");
}

static void a_gpu_older_than_nvrtc_is_refused(void *context)
{
    (void)context;
    stand_in.capability = 21;
    expect_ok(shoal_device_open("cuda", &device));
    expect_failure(shoal_program_build(device, KERNEL, NULL, &program), SHOAL_ERROR_UNAVAILABLE,
                   "capability 2.1; install an older NVRTC");
}

static void a_gpu_newer_than_nvrtc_gets_ptx(void *context)
{
    (void)context;
    stand_in.capability = 990;
    expect_ok(shoal_device_open("cuda", &device));
    expect_ok(shoal_program_build(device, KERNEL, NULL, &program));
    assert_int_equal(stand_in.cubins, 0);
    assert_non_null(strstr(stand_in.ptx, ".entry store("));
}

static void sharing_needs_concurrent_access(void *context)
{
    (void)context;
    stand_in.lacks_concurrent_access = true;
    expect_ok(shoal_device_open("cuda", &device));
    shoal_buffer *buffer;
    expect_failure(shoal_buffer_create(device, 1, SHOAL_MEMORY_SHARED, NULL, &buffer),
                   SHOAL_ERROR_UNSUPPORTED, "can't share memory");
}

static void fail_one_question(void *context)
{
    stand_in.calls_until_failure = *(int *)context;
    expect_failure(shoal_device_open("cuda", &device),
                   *(int *)context == 1 ? SHOAL_ERROR_UNAVAILABLE : SHOAL_ERROR_DEVICE,
                   "a planted fault");
    assert_null(stand_in.breach);
}

static void any_question_about_a_gpu_may_fail(void **state)
{
    (void)state;
    enum { QUESTIONS = 2 + 16 * STAND_IN_GPUS };
    for (int question = 1; question <= QUESTIONS; question++)
        expect_in_child(fail_one_question, &question);
}

static void use_inherited_handles(void *queue)
{
    int live_objects = stand_in.live_objects;
    shoal_buffer *buffer;
    expect_failure(shoal_queue_wait(queue), SHOAL_ERROR_UNAVAILABLE, "forked");
    expect_failure(shoal_buffer_create(device, 1, SHOAL_MEMORY_DEVICE, NULL, &buffer),
                   SHOAL_ERROR_UNAVAILABLE, "forked");
    expect_failure(shoal_program_build(device, KERNEL, NULL, &program), SHOAL_ERROR_UNAVAILABLE,
                   "forked");
    shoal_queue_release(queue);
    shoal_device_release(device);
    expect_no_cuda("forked");
    assert_int_equal(stand_in.live_objects, live_objects);
}

static void a_child_leaves_the_parents_driver_alone(void *context)
{
    (void)context;
    shoal_queue *queue;
    expect_ok(shoal_device_open("cuda", &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_in_child(use_inherited_handles, queue);
    expect_ok(shoal_queue_wait(queue));
}

typedef struct child_case {
    void (*body)(void *context);
} child_case;

static void run_case(void **state)
{
    expect_in_child(((child_case *)*state)->body, NULL);
}

#define IN_CHILD(body)                                                                             \
    {                                                                                              \
        .name = #body, .test_func = run_case, .initial_state = &(child_case)                       \
        {                                                                                          \
            body                                                                                   \
        }                                                                                          \
    }

int main(void)
{
    setenv("SHOAL_NVRTC", NVRTC_PATH, 1);
    const struct CMUnitTest tests[] = {
        IN_CHILD(gpus_are_described),
        IN_CHILD(the_cpu_starts_no_driver),
        IN_CHILD(the_best_gpu_has_most_cores),
        IN_CHILD(the_stub_is_named),
        IN_CHILD(a_driver_may_refuse_for_lack_of_a_gpu),
        IN_CHILD(a_driver_may_count_no_gpu),
        IN_CHILD(a_broken_driver_gives_its_number),
        IN_CHILD(without_nvrtc_only_programs_fail),
        IN_CHILD(another_library_is_no_nvrtc),
        IN_CHILD(nvrtc_is_found_unasked),
        IN_CHILD(a_driver_older_than_nvrtc_is_refused),
        IN_CHILD(a_gpu_older_than_nvrtc_is_refused),
        IN_CHILD(a_gpu_newer_than_nvrtc_gets_ptx),
        IN_CHILD(sharing_needs_concurrent_access),
        IN_CHILD(a_child_leaves_the_parents_driver_alone),
        cmocka_unit_test(any_question_about_a_gpu_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
