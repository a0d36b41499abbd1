/* Buffers, which are memory objects or pointers, and the copies between them. */
#include <string.h>

#include "device/opencl/handles.h"

static shoal_status adopt_object(opencl_buffer *buffer, const opencl_device *device)
{
    ocl_memory object = buffer->memory.object;
    unsigned type = 0;
    ocl_context context = NULL;
    if (shoal_opencl.clGetMemObjectInfo(object, SHOAL_CL_MEM_TYPE, sizeof type, &type, NULL) ||
        shoal_opencl.clGetMemObjectInfo(object, SHOAL_CL_MEM_CONTEXT, sizeof(ocl_context), &context,
                                        NULL) ||
        shoal_opencl.clGetMemObjectInfo(object, SHOAL_CL_MEM_SIZE, sizeof buffer->base.size,
                                        &buffer->base.size, NULL) ||
        type != SHOAL_CL_MEM_OBJECT_BUFFER)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "this is no OpenCL buffer");
    if (context != device->context)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "the OpenCL buffer is of another context; wrap its own with "
                          "shoal_opencl_wrap_context");
    return shoal_opencl_check(shoal_opencl.clRetainMemObject(object), "retain a buffer");
}

static shoal_status check_usm(const opencl_buffer *buffer, const opencl_device *device)
{
    char *pointer = buffer->memory.pointer;
    char *start = NULL;
    size_t size = 0;
    if (device->usm.clGetMemAllocInfoINTEL(device->context, pointer,
                                           SHOAL_CL_MEM_ALLOC_BASE_PTR_INTEL, sizeof start, &start,
                                           NULL) ||
        device->usm.clGetMemAllocInfoINTEL(device->context, pointer, SHOAL_CL_MEM_ALLOC_SIZE_INTEL,
                                           sizeof size, &size, NULL) ||
        !start)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "the pointer is not to unified shared memory of this OpenCL context");
    size_t room = size - (size_t)(pointer - start);
    if (buffer->base.size > room)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%zu bytes are wanted, but the allocation ends after %zu",
                          buffer->base.size, room);
    return SHOAL_OK;
}

static shoal_status adopt(opencl_buffer *buffer, const opencl_device *device)
{
    opencl_storage storage = buffer->memory.storage;
    if (storage == IN_OBJECT)
        return adopt_object(buffer, device);
    if (!(storage == IN_USM ? device->facts.has_usm : device->facts.has_svm))
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED, "%s has no %s; wrap a cl_mem instead",
                          device->facts.name,
                          storage == IN_USM ? "unified shared memory" : "shared virtual memory");
    return storage == IN_USM && buffer->base.size ? check_usm(buffer, device) : SHOAL_OK;
}

shoal_status shoal_opencl_open_buffer(shoal_buffer *base, const void *initial, const void *native)
{
    opencl_buffer *buffer = (opencl_buffer *)base;
    const opencl_device *device = opencl_device_of(base->device);
    int error = SHOAL_CL_SUCCESS;
    if (native) {
        buffer->memory = *(const opencl_memory *)native;
        base->wrapped_address = (uintptr_t)buffer->memory.pointer;
        return adopt(buffer, device);
    }
    if (base->memory == SHOAL_MEMORY_SHARED) {
        base->host = shoal_opencl.clSVMAlloc(
            device->context, SHOAL_CL_MEM_READ_WRITE | SHOAL_CL_MEM_SVM_FINE_GRAIN_BUFFER,
            base->size ? base->size : 1, 0);
        buffer->memory = (opencl_memory){IN_OWN_SVM, .pointer = base->host};
        if (!base->host)
            error = SHOAL_CL_MEM_OBJECT_ALLOCATION_FAILURE;
        else if (initial)
            memcpy(base->host, initial, base->size);
    } else if (base->size) {
        buffer->memory.object = shoal_opencl.clCreateBuffer(
            device->context, SHOAL_CL_MEM_READ_WRITE | (initial ? SHOAL_CL_MEM_COPY_HOST_PTR : 0),
            base->size, (void *)initial, &error);
    }
    return shoal_opencl_check(error, "create a buffer");
}

void shoal_opencl_close_buffer(shoal_buffer *base)
{
    const opencl_memory *memory = opencl_memory_of(base);
    if (memory->object)
        (void)shoal_opencl.clReleaseMemObject(memory->object);
    if (memory->storage == IN_OWN_SVM)
        shoal_opencl.clSVMFree(opencl_device_of(base->device)->context, memory->pointer);
}

/* Between memory of this storage and itself or the host's. */
static int copy_by_pointer(opencl_queue *queue, opencl_storage storage, void *to, const void *from,
                           size_t size)
{
    const shoal_opencl_usm *usm = &opencl_device_of(queue->base.device)->usm;
    return (storage == IN_USM ? usm->clEnqueueMemcpyINTEL : shoal_opencl.clEnqueueSVMMemcpy)(
        queue->handle, false, to, from, size, NO_EVENTS);
}

static int queue_write(opencl_queue *queue, const opencl_memory *to, size_t offset,
                       const void *from, size_t size)
{
    if (to->storage != IN_OBJECT)
        return copy_by_pointer(queue, to->storage, to->pointer + offset, from, size);
    return shoal_opencl.clEnqueueWriteBuffer(queue->handle, to->object, false, offset, size, from,
                                             NO_EVENTS);
}

static int queue_read(opencl_queue *queue, const opencl_memory *from, size_t offset, void *to,
                      size_t size)
{
    if (from->storage != IN_OBJECT)
        return copy_by_pointer(queue, from->storage, to, from->pointer + offset, size);
    return shoal_opencl.clEnqueueReadBuffer(queue->handle, from->object, false, offset, size, to,
                                            NO_EVENTS);
}

static int queue_copy(opencl_queue *queue, const opencl_memory *to, size_t to_offset,
                      const opencl_memory *from, size_t from_offset, size_t size)
{
    /* Our own SVM is fine-grained, so it serves as the host's memory. */
    if (from->storage == IN_OWN_SVM || (from->storage == to->storage && from->pointer))
        return queue_write(queue, to, to_offset, from->pointer + from_offset, size);
    if (to->storage == IN_OWN_SVM)
        return queue_read(queue, from, from_offset, to->pointer + to_offset, size);
    if (from->storage == to->storage)
        return shoal_opencl.clEnqueueCopyBuffer(queue->handle, from->object, to->object,
                                                from_offset, to_offset, size, NO_EVENTS);

    /* No command copies between the other kinds. */
    void *staging = shoal_opencl_keep_bytes(queue, size);
    int error =
        staging ? queue_read(queue, from, from_offset, staging, size) : SHOAL_CL_OUT_OF_HOST_MEMORY;
    if (!error)
        error = shoal_opencl_separate(queue);
    return error ? error : queue_write(queue, to, to_offset, staging, size);
}

static int queue_fill(opencl_queue *queue, const opencl_memory *to, size_t offset,
                      unsigned char byte, size_t size)
{
    /* Drivers store a pattern at a time, so the longest that fits is the fastest. */
    unsigned char pattern[16];
    memset(pattern, byte, sizeof pattern);
    size_t alignments = (uintptr_t)to->pointer | offset | size | sizeof pattern;
    size_t length = alignments & (0 - alignments);
    if (to->storage == IN_OBJECT)
        return shoal_opencl.clEnqueueFillBuffer(queue->handle, to->object, pattern, length, offset,
                                                size, NO_EVENTS);
    const shoal_opencl_usm *usm = &opencl_device_of(queue->base.device)->usm;
    return (to->storage == IN_USM ? usm->clEnqueueMemFillINTEL : shoal_opencl.clEnqueueSVMMemFill)(
        queue->handle, to->pointer + offset, pattern, length, size, NO_EVENTS);
}

static int begin_with(opencl_queue *queue, shoal_buffer *buffer)
{
    int error = shoal_opencl_begin(queue);
    return error ? error : shoal_opencl_keep_buffer(queue, buffer);
}

shoal_status shoal_opencl_write(shoal_queue *base, shoal_buffer *buffer, size_t offset,
                                const void *source, size_t size)
{
    opencl_queue *queue = (opencl_queue *)base;
    int error = begin_with(queue, buffer);
    if (!error)
        error = queue_write(queue, opencl_memory_of(buffer), offset, source, size);
    return shoal_opencl_end(queue, error, "write to a buffer");
}

shoal_status shoal_opencl_read(shoal_queue *base, shoal_buffer *buffer, size_t offset,
                               void *destination, size_t size)
{
    opencl_queue *queue = (opencl_queue *)base;
    int error = begin_with(queue, buffer);
    if (!error)
        error = queue_read(queue, opencl_memory_of(buffer), offset, destination, size);
    return shoal_opencl_end(queue, error, "read from a buffer");
}

shoal_status shoal_opencl_copy(shoal_queue *base, shoal_buffer *destination,
                               size_t destination_offset, shoal_buffer *source,
                               size_t source_offset, size_t size)
{
    opencl_queue *queue = (opencl_queue *)base;
    int error = begin_with(queue, destination);
    if (!error)
        error = shoal_opencl_keep_buffer(queue, source);
    if (!error)
        error = queue_copy(queue, opencl_memory_of(destination), destination_offset,
                           opencl_memory_of(source), source_offset, size);
    return shoal_opencl_end(queue, error, "copy between buffers");
}

shoal_status shoal_opencl_fill(shoal_queue *base, shoal_buffer *buffer, size_t offset,
                               unsigned char byte, size_t size)
{
    opencl_queue *queue = (opencl_queue *)base;
    int error = begin_with(queue, buffer);
    if (!error)
        error = queue_fill(queue, opencl_memory_of(buffer), offset, byte, size);
    return shoal_opencl_end(queue, error, "fill a buffer");
}
