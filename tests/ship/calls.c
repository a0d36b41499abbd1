/* What shoal_program_load and shoal_emit refuse. */
#include "device/image_format.h"
#include "support/expect.h"

extern const shoal_image kernels_image;

static shoal_device *device;
static shoal_program *program;

static void a_later_format_is_refused(void **state)
{
    (void)state;
    const shoal_image later = {2, 0, NULL};
    expect_failure(shoal_program_load(device, &later, &program), SHOAL_ERROR_UNSUPPORTED,
                   "has format 2");
    expect_refusal(shoal_program_load(device, NULL, &program), "image");
    expect_refusal(shoal_program_load(NULL, &kernels_image, &program), "device");
    assert_null(program);
}

static void parts_for_unknown_devices_are_passed_over(void **state)
{
    (void)state;
    const struct shoal_image_part parts[] = {{.backend = 99}, kernels_image.parts[0]};
    expect_failure(shoal_program_load(device, &(shoal_image){1, 1, parts}, &program),
                   SHOAL_ERROR_UNSUPPORTED, "no code for cpu");
    const shoal_image both = {1, 2, parts};
    expect_ok(shoal_program_load(device, &both, &program));
    shoal_program_release(program);
}

static void facts_that_are_cut_short_are_refused(void **state)
{
    (void)state;
    struct shoal_image_part part = kernels_image.parts[0];
    while (part.facts_bytes-- > 0)
        expect_refusal(shoal_program_load(device, &(shoal_image){1, 1, &part}, &program),
                       "damaged");
}

static void kernels_say_which_need_memory_at_launch(void **state)
{
    (void)state;
    expect_ok(shoal_program_load(device, &kernels_image, &program));
    for (size_t i = 0; i < shoal_program_kernel_count(program); i++) {
        const shoal_kernel_info *kernel = shoal_program_kernel_at(program, i);
        assert_int_equal(kernel->flags,
                         strcmp(kernel->name, "scaled") == 0 ? SHOAL_KERNEL_DYNAMIC_SHARED : 0);
    }
    shoal_program_release(program);
}

static void block_memory_has_its_limit(void **state)
{
    (void)state;
    shoal_queue *queue = NULL;
    shoal_buffer *buffer = NULL;
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_buffer_create(device, sizeof(int), SHOAL_MEMORY_DEVICE, NULL, &buffer));
    expect_ok(shoal_program_load(device, &kernels_image, &program));
    const uint32_t all = (uint32_t)shoal_device_describe(device)->max_block_memory;
    expect_refusal(shoal_launch(queue, program, "reverse",
                                SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1}, .shared_bytes = all),
                                SHOAL_ARGUMENTS(buffer)),
                   "4 KiB in __shared__ arrays");
    shoal_program_release(program);
    shoal_buffer_release(buffer);
    shoal_queue_release(queue);
}

#define EMIT(build, ...) shoal_emit(KERNELS, build, &(shoal_emit_options){__VA_ARGS__}, &emitted)

static void bad_options_are_refused(void **state)
{
    (void)state;
    shoal_emitted *emitted = NULL;
    expect_refusal(EMIT(NULL, .targets = 8), "unknown bits");
    expect_refusal(EMIT(NULL, .name = "2d"), "identifier");
    expect_refusal(EMIT(NULL, .name = "a b"), "identifier");
    expect_refusal(EMIT(NULL, .name = ""), "identifier");
    expect_refusal(EMIT(NULL, .block_count = 1), "options.blocks");
    expect_refusal(EMIT(NULL, .blocks = (uint32_t[]){64, 32, 0}, .block_count = 1), "1024 threads");
    expect_refusal(EMIT(SHOAL_BUILD_OPTIONS(.flags = SHOAL_BUILD_DESCRIBE), .name = "k"),
                   "no code");
    assert_null(emitted);

    expect_ok(EMIT(NULL, .targets = SHOAL_EMIT_OPENCL));
    assert_non_null(strstr(emitted->text, "const struct shoal_image kernels_image = {1, 1,"));
    assert_string_equal(emitted->files[0], KERNELS);
    assert_null(emitted->files[1]);
    shoal_emitted_release(emitted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_format_is_refused),
        cmocka_unit_test(parts_for_unknown_devices_are_passed_over),
        cmocka_unit_test(facts_that_are_cut_short_are_refused),
        cmocka_unit_test(kernels_say_which_need_memory_at_launch),
        cmocka_unit_test(block_memory_has_its_limit),
        cmocka_unit_test(bad_options_are_refused),
    };
    if (shoal_device_open("cpu", &device) != SHOAL_OK)
        return EXIT_FAILURE;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    shoal_device_release(device);
    return failures;
}
