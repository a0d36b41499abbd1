/* Runs every kernel of idioms.cu on the device that the argument selects. */
#include <stdio.h>

#include <shoal/shoal.h>

#include "support/expect.h"

static const char *selector;

static void run_case(shoal_queue *queue, shoal_device *device, shoal_program *program,
                     const char *name)
{
    float numbers[64];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        numbers[i] = (float)i;
    struct {
        uint32_t failed_line, has_checked;
    } result = {0, 0};
    shoal_buffer *x, *verdict;
    expect_ok(shoal_buffer_create(device, sizeof numbers, SHOAL_MEMORY_DEVICE, numbers, &x));
    expect_ok(shoal_buffer_create(device, sizeof result, SHOAL_MEMORY_DEVICE, &result, &verdict));
    expect_ok(shoal_launch(queue, program, name,
                           SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {32}, .shared_bytes = 256),
                           SHOAL_ARGUMENTS(verdict, x)));
    expect_ok(shoal_buffer_read(queue, verdict, 0, &result, sizeof result));
    expect_ok(shoal_queue_wait(queue));
    if (result.failed_line || !result.has_checked)
        fail_msg("%s failed on line %u of idioms.cu", name, result.failed_line);
    shoal_buffer_release(x);
    shoal_buffer_release(verdict);
}

static void every_idiom_works(void **state)
{
    (void)state;
    shoal_device *device;
    shoal_queue *queue;
    shoal_program *program;
    expect_ok(shoal_device_open(selector, &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_program_build_file(device, IDIOMS_PATH, NULL, &program));
    assert_string_equal(shoal_program_warnings(program), "");
    for (size_t i = 0; i < shoal_program_kernel_count(program); i++)
        run_case(queue, device, program, shoal_program_kernel_at(program, i)->name);
    shoal_program_release(program);
    shoal_queue_release(queue);
    shoal_device_release(device);
}

int main(int count, char **arguments)
{
    selector = count > 1 ? arguments[1] : "cpu";
    if (shoal_backend_status(selector[0] == 'o' ? SHOAL_BACKEND_OPENCL : SHOAL_BACKEND_CPU)) {
        printf("SKIPPED: %s\n", shoal_last_error());
        return 0;
    }
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_idiom_works)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
