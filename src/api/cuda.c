/* The entry points for a caller's own CUDA handles. */
#include <shoal/cuda.h>

#include "device/cuda/handles.h"

shoal_status shoal_cuda_wrap_stream(shoal_device *device, void *stream, shoal_queue **queue)
{
    cu_stream native = stream;
    return shoal_wrap_queue(__func__, &shoal_cuda_backend, device, &native, queue);
}

shoal_status shoal_cuda_wrap_pointer(shoal_device *device, void *pointer, size_t size,
                                     shoal_buffer **buffer)
{
    return shoal_wrap_buffer(__func__, &shoal_cuda_backend, device, size, &pointer, buffer);
}

void *shoal_cuda_stream(const shoal_queue *queue)
{
    return queue && queue->device->table == &shoal_cuda_backend ? stream_of(queue) : NULL;
}

void *shoal_cuda_pointer(const shoal_buffer *buffer)
{
    bool is_cuda = buffer && buffer->device->table == &shoal_cuda_backend;
    return is_cuda ? (void *)(uintptr_t)address_of(buffer) : NULL;
}
