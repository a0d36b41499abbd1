/* The entry points that make profiles. Those that read one are in trace/. */
#include "base/arithmetic.h"
#include "device/handles.h"
#include "device/recorder.h"

enum { TIMED_COPIES = 5 };

shoal_status shoal_profile_begin(shoal_queue *queue)
{
    REQUIRE(queue);
    return shoal_begin_recording(queue);
}

shoal_status shoal_profile_end(shoal_queue *queue, shoal_profile **profile)
{
    REQUIRE_RESULT(profile);
    REQUIRE(queue);
    return shoal_end_recording(queue, profile);
}

shoal_status shoal_profile_launch(shoal_queue *queue, shoal_program *program, const char *kernel,
                                  const shoal_launch_size *size, const shoal_argument *arguments,
                                  size_t argument_count, shoal_profile **profile)
{
    REQUIRE_RESULT(profile);
    REQUIRE(queue);
    RETURN_IF_FAILED(shoal_begin_recording(queue));
    shoal_status launched = shoal_launch(queue, program, kernel, size, arguments, argument_count);
    shoal_status ended = shoal_end_recording(queue, profile);
    if (ended != SHOAL_OK || launched == SHOAL_OK)
        return ended;
    shoal_profile_release(*profile);
    *profile = NULL;
    return launched;
}

static shoal_status time_copies(shoal_queue *queue, shoal_buffer *to, shoal_buffer *from,
                                double *rate)
{
    /* Memory that was never written may not be there yet. */
    RETURN_IF_FAILED(shoal_buffer_fill(queue, from, 0, 1, from->size));
    RETURN_IF_FAILED(shoal_buffer_fill(queue, to, 0, 2, to->size));
    RETURN_IF_FAILED(shoal_begin_recording(queue));
    for (int i = 0; i < TIMED_COPIES; i++)
        RETURN_IF_FAILED(shoal_buffer_copy(queue, to, 0, from, 0, from->size));
    shoal_profile *profile = NULL;
    RETURN_IF_FAILED(shoal_end_recording(queue, &profile));
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < shoal_profile_count(profile); i++)
        least = min_size(least, shoal_profile_at(profile, i)->nanoseconds);
    shoal_profile_release(profile);
    *rate = 2e9 * (double)from->size / (double)max_size(least, 1);
    return SHOAL_OK;
}

shoal_status shoal_device_copy_rate(shoal_device *device, size_t size, double *rate)
{
    REQUIRE(device);
    REQUIRE(rate);
    if (size == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: size must be at least 1", __func__);
    shoal_queue *queue = NULL;
    shoal_buffer *buffers[2] = {NULL, NULL};
    shoal_status status = shoal_queue_create(device, &queue);
    for (int i = 0; i < 2 && status == SHOAL_OK; i++)
        status = shoal_buffer_create(device, size, SHOAL_MEMORY_DEVICE, NULL, &buffers[i]);
    if (status == SHOAL_OK)
        status = time_copies(queue, buffers[0], buffers[1], rate);
    shoal_queue_release(queue);
    shoal_buffer_release(buffers[0]);
    shoal_buffer_release(buffers[1]);
    return status;
}
