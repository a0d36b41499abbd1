/* What every function that wraps a caller's own handle checks. */
#include "device/handles.h"

static shoal_status check_backend_of(const char *function, const shoal_backend_table *table,
                                     const shoal_device *device)
{
    RETURN_IF_FAILED(require_argument(function, "device", device));
    if (device->table != table)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: the device is %s, not one of %s", function,
                          device->info.selector, table->name);
    return SHOAL_OK;
}

shoal_status shoal_wrap_device(const char *function, const shoal_backend_table *table,
                               const void *native, shoal_device **device)
{
    RETURN_IF_FAILED(require_argument(function, "device", device));
    *device = NULL;
    RETURN_IF_FAILED(shoal_load_backend(table->backend));
    return shoal_make_device(table, SHOAL_WRAPPED, NULL, native, device);
}

shoal_status shoal_wrap_queue(const char *function, const shoal_backend_table *table,
                              shoal_device *device, const void *native, shoal_queue **queue)
{
    RETURN_IF_FAILED(require_argument(function, "queue", queue));
    *queue = NULL;
    RETURN_IF_FAILED(check_backend_of(function, table, device));
    return shoal_make_queue(device, native, queue);
}

shoal_status shoal_wrap_buffer(const char *function, const shoal_backend_table *table,
                               shoal_device *device, size_t size, const void *native,
                               shoal_buffer **buffer)
{
    RETURN_IF_FAILED(require_argument(function, "buffer", buffer));
    *buffer = NULL;
    RETURN_IF_FAILED(check_backend_of(function, table, device));
    return shoal_make_buffer(device, size, SHOAL_MEMORY_DEVICE, NULL, native, buffer);
}
