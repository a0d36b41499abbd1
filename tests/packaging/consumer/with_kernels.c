#include <shoal/shoal.h>
#include <stdio.h>

extern const shoal_image answer_image;

int main(void)
{
    int x = 0;
    shoal_device *device = NULL;
    shoal_queue *queue = NULL;
    shoal_program *program = NULL;
    shoal_buffer *buffer = NULL;
    if (shoal_device_open("cpu", &device) || shoal_queue_create(device, &queue) ||
        shoal_program_load(device, &answer_image, &program) ||
        shoal_buffer_create(device, sizeof x, SHOAL_MEMORY_DEVICE, &x, &buffer) ||
        shoal_launch(queue, program, NULL, SHOAL_LAUNCH_SIZE(.items = 1, .block = {1}),
                     SHOAL_ARGUMENTS(buffer)) ||
        shoal_buffer_read(queue, buffer, 0, &x, sizeof x) || shoal_queue_wait(queue))
        return fprintf(stderr, "%s\n", shoal_last_error()), 1;
    printf("%d\n", x);
}
