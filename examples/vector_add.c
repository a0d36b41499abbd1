/* x += y, on the device that the first argument names: vector_add [cpu|opencl|cuda] */
#include <shoal/shoal.h>
#include <stdio.h>

int main(int argc, char **argv)
{
    const char *source = "__global__ void add(float *x, const float *y, size_t n)"
                         "{ SHOAL_FOR(i, n) x[i] += y[i]; }";
    float x[] = {1, 2, 3, 4}, y[] = {10, 20, 30, 40};
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_program *program = NULL;
    shoal_buffer *a = NULL, *b = NULL;
    const shoal_launch_size *one_block = SHOAL_LAUNCH_SIZE(.grid = {1});
    int failed = shoal_device_open(argc > 1 ? argv[1] : "auto", &device) ||
                 shoal_queue_create(device, &queue) ||
                 shoal_program_build(device, source, NULL, &program) ||
                 shoal_buffer_create(device, sizeof x, SHOAL_MEMORY_DEVICE, x, &a) ||
                 shoal_buffer_create(device, sizeof y, SHOAL_MEMORY_DEVICE, y, &b) ||
                 shoal_launch(queue, program, "add", one_block, SHOAL_ARGUMENTS(a, b, 4)) ||
                 shoal_buffer_read(queue, a, 0, x, sizeof x) || shoal_queue_wait(queue);
    if (failed)
        fprintf(stderr, "%s\n", shoal_last_error());
    else
        printf("%g %g %g %g\n", x[0], x[1], x[2], x[3]);
    shoal_buffer_release(a), shoal_buffer_release(b), shoal_program_release(program);
    shoal_queue_release(queue), shoal_device_release(device);
    return failed;
}
