/* The entry points for devices, queues and marks. Releases are with the handles, in device/. */
#include "device/handles.h"

size_t shoal_device_count(void)
{
    size_t total = 0;
    while (shoal_device_at(total))
        total++;
    return total;
}

const shoal_device_info *shoal_device_at(size_t index)
{
    for (int backend = SHOAL_BACKEND_CPU; backend <= SHOAL_BACKEND_COUNT; backend++) {
        uint32_t count;
        const shoal_device_info *devices = shoal_backend_devices((shoal_backend)backend, &count);
        if (index < count)
            return &devices[index];
        index -= count;
    }
    return NULL;
}

shoal_status shoal_backend_status(shoal_backend backend)
{
    if (backend < SHOAL_BACKEND_CPU || backend > SHOAL_BACKEND_CUDA)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %d is no shoal_backend", __func__,
                          (int)backend);
    return shoal_load_compiler(backend);
}

shoal_status shoal_device_open(const char *selector, shoal_device **device)
{
    REQUIRE_RESULT(device);
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    return shoal_restore_error(&earlier, shoal_open_selected(selector ? selector : "cpu", device));
}

const shoal_device_info *shoal_device_describe(const shoal_device *device)
{
    return device ? &device->info : NULL;
}

shoal_status shoal_queue_create(shoal_device *device, shoal_queue **queue)
{
    REQUIRE_RESULT(queue);
    REQUIRE(device);
    return shoal_make_queue(device, NULL, queue);
}

shoal_status shoal_queue_wait(shoal_queue *queue)
{
    REQUIRE(queue);
    return shoal_finish_queue(queue);
}

shoal_status shoal_queue_mark(shoal_queue *queue, shoal_mark **mark)
{
    REQUIRE_RESULT(mark);
    REQUIRE(queue);
    return shoal_make_mark(queue, mark);
}

shoal_status shoal_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds)
{
    REQUIRE(start);
    REQUIRE(end);
    REQUIRE(seconds);
    if (start->queue != end->queue)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: the marks are of different queues", __func__);
    const shoal_device *device = start->queue->device;
    RETURN_IF_FAILED(check_usable(device));
    double elapsed = 0;
    RETURN_IF_FAILED(device->table->mark_seconds(start, end, &elapsed));
    if (elapsed < 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: `end` was queued before `start`", __func__);
    *seconds = elapsed;
    return SHOAL_OK;
}
