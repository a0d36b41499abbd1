/* Profiles a launch, and prints its bandwidth beside the device's copy rate: profile [DEVICE] */
#include <stdio.h>

#include <shoal/shoal.h>

static const char source[] = "__global__ void clear(float *x)"
                             "{ x[(size_t)blockIdx.x * blockDim.x + threadIdx.x] = 0; }";

int main(int argc, char **argv)
{
    enum { N = 1 << 20, BYTES = N * sizeof(float) };
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_program *program = NULL;
    shoal_buffer *x = NULL;
    shoal_profile *profile = NULL;
    double rate = 0;
    int failed =
        shoal_device_open(argc > 1 ? argv[1] : NULL, &device) ||
        shoal_queue_create(device, &queue) || shoal_program_build(device, source, NULL, &program) ||
        shoal_buffer_create(device, BYTES, SHOAL_MEMORY_DEVICE, NULL, &x) ||
        shoal_buffer_fill(queue, x, 0, 1, BYTES) || /* the first touch is slow */
        shoal_device_copy_rate(device, BYTES / 2, &rate) ||
        shoal_profile_launch(queue, program, "clear", SHOAL_LAUNCH_SIZE(.items = N, .block = {256}),
                             SHOAL_ARGUMENTS(x), &profile);
    if (failed) {
        fprintf(stderr, "%s\n", shoal_last_error());
    } else {
        const shoal_activity *launch = shoal_profile_at(profile, 0);
        double seconds = (double)launch->nanoseconds / 1e9;
        printf("%s took %.6f s, at %.0f%% of the copy rate\n", launch->name, seconds,
               100 * (double)launch->traffic / seconds / rate);
    }
    shoal_profile_release(profile);
    shoal_buffer_release(x);
    shoal_program_release(program);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return failed;
}
