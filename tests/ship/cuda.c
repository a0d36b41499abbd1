/* A machine with NVIDIA's driver, here its stand-in, and no NVRTC. PTX is loaded, and never run. */
#include "cuda/stand_in.h"
#include "support/expect.h"

extern const shoal_image kernels_image, templates_image;

static shoal_device *device;
static shoal_queue *queue;
static shoal_program *program;

static void open_gpu(const char *selector, int capability)
{
    stand_in.capability = capability;
    expect_ok(shoal_device_open(selector, &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_failure(shoal_backend_status(SHOAL_BACKEND_CUDA), SHOAL_ERROR_UNAVAILABLE,
                   "no compiler");
}

static void launch_an_image(void *capability)
{
    open_gpu("gpu", *(int *)capability);
    expect_ok(shoal_program_load(device, &templates_image, &program));
    expect_ok(shoal_program_load(device, &kernels_image, &program));
    const char *target = strstr(stand_in.ptx, ".target sm_");
    assert_non_null(target);
    assert_true(strtol(target + strlen(".target sm_"), NULL, 10) <= stand_in.capability);
    assert_null(strstr(stand_in.ptx, "sub.f32")); /* which the driver could fuse */
    shoal_buffer *buffer = NULL;
    expect_ok(shoal_buffer_create(device, 1024, SHOAL_MEMORY_DEVICE, NULL, &buffer));
    expect_ok(shoal_launch(queue, program, "reverse", SHOAL_LAUNCH_SIZE(.grid = {2}, .block = {96}),
                           SHOAL_ARGUMENTS(buffer)));
    assert_string_equal(stand_in.launch.kernel, "reverse");
    assert_int_equal(stand_in.launch.block[0], 96);
    assert_null(stand_in.breach);
}

static void images_load_on_old_and_later_gpus(void **state)
{
    (void)state;
    expect_in_child(launch_an_image, &(int){75});
    expect_in_child(launch_an_image, &(int){120});
}

static void load_on_an_ancient_gpu(void *context)
{
    (void)context;
    open_gpu("cuda", 35);
    expect_failure(shoal_program_load(device, &kernels_image, &program), SHOAL_ERROR_UNSUPPORTED,
                   "has 3.5");
}

static void an_older_gpu_is_refused(void **state)
{
    (void)state;
    expect_in_child(load_on_an_ancient_gpu, NULL);
}

static void sort_in_every_way(void *context)
{
    (void)context;
    enum { N = 5000 };
    open_gpu("cuda", 90);
    shoal_buffer *keys = NULL;
    shoal_buffer *items = NULL;
    expect_ok(shoal_buffer_create(device, N * sizeof(double), SHOAL_MEMORY_DEVICE, NULL, &keys));
    expect_ok(shoal_buffer_create(device, N * sizeof(double), SHOAL_MEMORY_DEVICE, NULL, &items));
    const uint32_t algorithms[] = {SHOAL_ALGORITHM_BITONIC, SHOAL_ALGORITHM_RADIX};
    for (shoal_type type = SHOAL_U8; type <= SHOAL_F64; type++) {
        for (size_t i = 0; i < 2; i++) {
            const shoal_options *options = SHOAL_OPTIONS(.algorithm = algorithms[i]);
            const int launches = stand_in.launches;
            expect_ok(shoal_buffer_sort(queue, keys, 0, N, type, options));
            expect_ok(shoal_buffer_argsort(queue, keys, 0, N, type, items, 0, SHOAL_U64, options));
            expect_ok(shoal_buffer_sort_pairs(queue, keys, 0, N, type, items, 0, 4, options));
            expect_ok(shoal_buffer_sort_pairs(queue, keys, 0, N, type, items, 0, 8, options));
            expect_ok(shoal_queue_wait(queue));
            assert_true(stand_in.launches >= launches + 4);
        }
    }
    assert_int_equal(stand_in.cubins, 0);
    assert_null(stand_in.breach);
}

static void the_sorts_have_their_own_ptx(void **state)
{
    (void)state;
    expect_in_child(sort_in_every_way, NULL);
}

int main(void)
{
    setenv("SHOAL_NVRTC", "/nonexistent/libnvrtc.so", 1);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(images_load_on_old_and_later_gpus),
        cmocka_unit_test(an_older_gpu_is_refused),
        cmocka_unit_test(the_sorts_have_their_own_ptx),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
