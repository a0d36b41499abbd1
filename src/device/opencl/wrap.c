/* The functions of <shoal/opencl.h>. */
#include <shoal/opencl.h>

#include "device/opencl/handles.h"

/* For a missing handle of the caller's, which leaves shoal's NULL like any other failure. */
#define REQUIRE(is_given, name, made)                                                              \
    do {                                                                                           \
        if (!(is_given) && (made)) {                                                               \
            *(made) = NULL;                                                                        \
            return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s is NULL", __func__, name);             \
        }                                                                                          \
    } while (0)

shoal_status shoal_opencl_wrap_context(void *context, void *device_id, shoal_device **device)
{
    REQUIRE(context, "context", device);
    opencl_wrapped_device native = {context, device_id};
    return shoal_wrap_device(__func__, &shoal_opencl_backend, &native, device);
}

shoal_status shoal_opencl_wrap_queue(shoal_device *device, void *command_queue, shoal_queue **queue)
{
    REQUIRE(command_queue, "command_queue", queue);
    ocl_queue native = command_queue;
    return shoal_wrap_queue(__func__, &shoal_opencl_backend, device, &native, queue);
}

shoal_status shoal_opencl_wrap_buffer(shoal_device *device, void *memory, shoal_buffer **buffer)
{
    REQUIRE(memory, "memory", buffer);
    opencl_memory native = {IN_OBJECT, .object = memory};
    return shoal_wrap_buffer(__func__, &shoal_opencl_backend, device, 0, &native, buffer);
}

shoal_status shoal_opencl_wrap_svm(shoal_device *device, void *pointer, size_t size,
                                   shoal_buffer **buffer)
{
    REQUIRE(pointer || !size, "pointer", buffer);
    opencl_memory native = {IN_SVM, .pointer = pointer};
    return shoal_wrap_buffer(__func__, &shoal_opencl_backend, device, size, &native, buffer);
}

shoal_status shoal_opencl_wrap_usm(shoal_device *device, void *pointer, size_t size,
                                   shoal_buffer **buffer)
{
    REQUIRE(pointer || !size, "pointer", buffer);
    opencl_memory native = {IN_USM, .pointer = pointer};
    return shoal_wrap_buffer(__func__, &shoal_opencl_backend, device, size, &native, buffer);
}

static bool is_opencl(const shoal_device *device)
{
    return device && device->table == &shoal_opencl_backend;
}

static const opencl_device *opened(const shoal_device *device)
{
    return (const opencl_device *)(device->chosen ? device->chosen : device);
}

void *shoal_opencl_context(const shoal_device *device)
{
    return is_opencl(device) ? opened(device)->context : NULL;
}

void *shoal_opencl_device_id(const shoal_device *device)
{
    return is_opencl(device) ? opened(device)->facts.id : NULL;
}

void *shoal_opencl_queue(const shoal_queue *queue)
{
    return queue && is_opencl(queue->device) ? ((const opencl_queue *)queue)->handle : NULL;
}

void *shoal_opencl_buffer(const shoal_buffer *buffer)
{
    return buffer && is_opencl(buffer->device) ? opencl_memory_of(buffer)->object : NULL;
}
