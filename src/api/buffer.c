/* The entry points for buffers and queued copies. */
#include <inttypes.h>

#include "device/handles.h"
#include "device/recorder.h"
#include "trace/call.h"

shoal_status shoal_buffer_create(shoal_device *device, size_t size, shoal_memory_kind memory,
                                 const void *initial, shoal_buffer **buffer)
{
    REQUIRE_RESULT(buffer);
    REQUIRE(device);
    const shoal_device_info *info = &device->info;
    if (memory != SHOAL_MEMORY_DEVICE && memory != SHOAL_MEMORY_SHARED)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %d is no shoal_memory_kind", __func__,
                          (int)memory);
    if (memory == SHOAL_MEMORY_SHARED && !(info->features & SHOAL_FEATURE_SHARED_MEMORY))
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "%s: %s can't share memory with the host; use SHOAL_MEMORY_DEVICE and "
                          "copies",
                          __func__, info->selector);
    if (size > info->max_buffer)
        return shoal_fail(SHOAL_ERROR_MEMORY,
                          "%s: no memory for %zu bytes on %s, whose largest buffer has %" PRIu64,
                          __func__, size, info->selector, info->max_buffer);
    TRACE_SCOPE(__func__, "bytes", size, "device", info->selector);
    return shoal_make_buffer(device, size, memory, initial, NULL, buffer);
}

size_t shoal_buffer_size(const shoal_buffer *buffer)
{
    return buffer ? buffer->size : 0;
}

void *shoal_buffer_host(shoal_buffer *buffer)
{
    return buffer && buffer->memory == SHOAL_MEMORY_SHARED ? buffer->host : NULL;
}

static shoal_status check_range(const char *function, const shoal_queue *queue, const char *name,
                                const shoal_buffer *buffer, size_t offset, size_t size)
{
    RETURN_IF_FAILED(require_argument(function, "queue", queue));
    RETURN_IF_FAILED(require_argument(function, name, buffer));
    RETURN_IF_FAILED(check_same_device(function, name, buffer->device, queue));
    if (offset > buffer->size || size > buffer->size - offset)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: %zu bytes at offset %zu pass the end of the %s, which has %zu",
                          function, size, offset, name, buffer->size);
    return check_usable(queue->device);
}

static shoal_status check_apart(const char *function, uintptr_t a, uintptr_t b, size_t size)
{
    if (a - b < size || b - a < size)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: source and destination overlap", function);
    return SHOAL_OK;
}

static shoal_status check_host(const char *function, const char *name, const void *host,
                               const shoal_buffer *buffer, size_t offset, size_t size)
{
    RETURN_IF_FAILED(require_argument(function, name, host));
    if (buffer->memory != SHOAL_MEMORY_SHARED)
        return SHOAL_OK;
    return check_apart(function, (uintptr_t)host, (uintptr_t)buffer->host + offset, size);
}

shoal_status shoal_buffer_write(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                                const void *source, size_t size)
{
    RETURN_IF_FAILED(check_range(__func__, queue, "buffer", buffer, offset, size));
    if (size == 0)
        return SHOAL_OK;
    RETURN_IF_FAILED(check_host(__func__, "source", source, buffer, offset, size));
    shoal_record *record = record_work(queue, SHOAL_ACTIVITY_WRITE, size);
    return end_record(record, queue->device->table->write(queue, buffer, offset, source, size));
}

shoal_status shoal_buffer_read(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                               void *destination, size_t size)
{
    RETURN_IF_FAILED(check_range(__func__, queue, "buffer", buffer, offset, size));
    if (size == 0)
        return SHOAL_OK;
    RETURN_IF_FAILED(check_host(__func__, "destination", destination, buffer, offset, size));
    shoal_record *record = record_work(queue, SHOAL_ACTIVITY_READ, size);
    return end_record(record, queue->device->table->read(queue, buffer, offset, destination, size));
}

shoal_status shoal_buffer_copy(shoal_queue *queue, shoal_buffer *destination,
                               size_t destination_offset, shoal_buffer *source,
                               size_t source_offset, size_t size)
{
    RETURN_IF_FAILED(
        check_range(__func__, queue, "destination", destination, destination_offset, size));
    RETURN_IF_FAILED(check_range(__func__, queue, "source", source, source_offset, size));
    if (size == 0)
        return SHOAL_OK;
    if (source == destination)
        RETURN_IF_FAILED(check_apart(__func__, destination_offset, source_offset, size));
    shoal_record *record = record_work(queue, SHOAL_ACTIVITY_COPY, size);
    return end_record(record, queue->device->table->copy(queue, destination, destination_offset,
                                                         source, source_offset, size));
}

shoal_status shoal_buffer_fill(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                               unsigned char byte, size_t size)
{
    RETURN_IF_FAILED(check_range(__func__, queue, "buffer", buffer, offset, size));
    if (size == 0)
        return SHOAL_OK;
    shoal_record *record = record_work(queue, SHOAL_ACTIVITY_FILL, size);
    return end_record(record, queue->device->table->fill(queue, buffer, offset, byte, size));
}
