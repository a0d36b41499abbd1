/* Checks a kernel from C, as a test would. */
#include <shoal/shoal.h>
#include <stdio.h>

static const char source[] = "__global__ void count(int *total) { *total += 1; }";

int main(void)
{
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_program *program = NULL;
    shoal_buffer *total = NULL;
    shoal_findings *findings = NULL;
    const int zero = 0;
    if (shoal_device_open("cpu", &device) || shoal_queue_create(device, &queue) ||
        shoal_program_build(device, source, NULL, &program) ||
        shoal_buffer_create(device, sizeof zero, SHOAL_MEMORY_DEVICE, &zero, &total) ||
        shoal_check_launch(queue, program, "count", SHOAL_LAUNCH_SIZE(.grid = {2}, .block = {1}),
                           SHOAL_ARGUMENTS(total), SHOAL_CHECK_OPTIONS(.time_limit = 5), &findings))
        (void)fprintf(stderr, "%s\n", shoal_last_error());

    for (size_t i = 0; i < shoal_findings_count(findings); i++)
        (void)fputs(shoal_findings_at(findings, i)->text, stdout);
    const bool has_passed = findings && shoal_findings_fault_count(findings) == 0;

    shoal_findings_release(findings);
    shoal_buffer_release(total);
    shoal_program_release(program);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return !has_passed;
}
