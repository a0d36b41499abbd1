#include "fixture.h"

#include <string.h>

void check_ok(shoal_status status, const char *file, int line)
{
    if (status != SHOAL_OK)
        print_error("%s\n", shoal_last_error());
    _assert_int_equal(status, SHOAL_OK, file, line);
}

void check_said(const char *words, const char *file, int line)
{
    if (!strstr(shoal_last_error(), words))
        _assert_string_equal(shoal_last_error(), words, file, line);
}

fixture open_fixture(const char *source)
{
    static const uint32_t zeros[FIXTURE_WORDS];
    fixture cpu = {0};
    assert_ok(shoal_device_open("cpu", &cpu.device));
    assert_ok(shoal_queue_create(cpu.device, &cpu.queue));
    assert_ok(
        shoal_buffer_create(cpu.device, sizeof zeros, SHOAL_MEMORY_SHARED, zeros, &cpu.buffer));
    cpu.words = shoal_buffer_host(cpu.buffer);
    if (source)
        assert_ok(try_build(&cpu, source));
    return cpu;
}

void close_fixture(fixture *cpu)
{
    shoal_buffer_release(cpu->buffer);
    shoal_program_release(cpu->program);
    shoal_queue_release(cpu->queue);
    shoal_device_release(cpu->device);
}

shoal_status try_build(fixture *cpu, const char *source)
{
    shoal_program_release(cpu->program);
    return shoal_program_build(cpu->device, source, SHOAL_BUILD_OPTIONS(.file_name = "user.cu"),
                               &cpu->program);
}

shoal_status try_launch(fixture *cpu, const char *kernel, const shoal_launch_size *size)
{
    return shoal_launch(cpu->queue, cpu->program, kernel, size, SHOAL_ARGUMENTS(cpu->buffer));
}

void run_kernel(fixture *cpu, const char *kernel, const shoal_launch_size *size)
{
    assert_ok(try_launch(cpu, kernel, size));
    assert_ok(shoal_queue_wait(cpu->queue));
}
