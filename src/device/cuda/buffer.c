/* Buffers and copies. Host and GPU share one address space, so one function copies in every
 * direction. */
#include <string.h>

#include "base/arithmetic.h"
#include "device/cuda/handles.h"

static shoal_status copy_on(cu_stream stream, cu_address destination, cu_address source,
                            size_t size)
{
    return CHECKED("queue a copy", cuMemcpyAsync(destination, source, size, stream));
}

/* Not the driver's blocking copy, which may return before the bytes arrive, and then orders only
 * the default stream after them. */
static shoal_status set_contents(cuda_buffer *buffer, const void *initial)
{
    if (buffer->base.host) {
        memcpy(buffer->base.host, initial, buffer->base.size);
        return SHOAL_OK;
    }
    cu_stream setup = ((cuda_device *)buffer->base.device)->setup;
    RETURN_IF_FAILED(copy_on(setup, buffer->address, (uintptr_t)initial, buffer->base.size));
    return CHECKED("fill a new buffer", cuStreamSynchronize(setup));
}

static shoal_status allocate(cuda_buffer *buffer, const void *initial)
{
    size_t bytes = max_size(buffer->base.size, 1); /* the driver refuses 0 */
    bool is_shared = buffer->base.memory == SHOAL_MEMORY_SHARED;
    cu_result result = is_shared ? shoal_cuda.cuMemAllocManaged(&buffer->address, bytes,
                                                                SHOAL_CU_MEM_ATTACH_GLOBAL)
                                 : shoal_cuda.cuMemAlloc_v2(&buffer->address, bytes);
    if (result == SHOAL_CUDA_ERROR_OUT_OF_MEMORY)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory is left on %s for a buffer of %zu bytes",
                          buffer->base.device->info.selector, bytes);
    RETURN_IF_FAILED(shoal_cuda_check(result, "allocate a buffer"));
    if (is_shared)
        buffer->base.host = (void *)(uintptr_t)buffer->address;
    shoal_status status = initial ? set_contents(buffer, initial) : SHOAL_OK;
    if (status != SHOAL_OK)
        (void)shoal_cuda.cuMemFree_v2(buffer->address);
    return status;
}

/* All zero for memory that the driver doesn't know. */
typedef struct pointer_facts {
    cu_enum type;
    cu_address on_device;
    unsigned is_managed;
    int ordinal;
    cu_address start;
    size_t size;
} pointer_facts;

static shoal_status describe_pointer(cu_address address, pointer_facts *facts)
{
    cu_enum questions[] = {
        SHOAL_CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      SHOAL_CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        SHOAL_CU_POINTER_ATTRIBUTE_IS_MANAGED,       SHOAL_CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
        SHOAL_CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, SHOAL_CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *answers[] = {&facts->type,    &facts->on_device, &facts->is_managed,
                       &facts->ordinal, &facts->start,     &facts->size};
    unsigned count = sizeof questions / sizeof *questions;
    return CHECKED("describe the pointer",
                   cuPointerGetAttributes(count, questions, answers, address));
}

static shoal_status adopt_pointer(cuda_buffer *buffer, void *pointer)
{
    const shoal_device *device = buffer->base.device;
    cu_address address = (uintptr_t)pointer;
    buffer->is_wrapped = true;
    buffer->address = address;
    buffer->base.wrapped_address = address;
    if (buffer->base.size == 0)
        return SHOAL_OK;
    pointer_facts facts = {0};
    RETURN_IF_FAILED(describe_pointer(address, &facts));
    if (facts.type == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "CUDA neither allocated nor registered the memory at %p", pointer);
    bool is_pinned = facts.type == SHOAL_CU_MEMORYTYPE_HOST && !facts.is_managed;
    if (!facts.on_device ||
        (!is_pinned && !facts.is_managed && facts.ordinal != (int)device->index))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "the memory at %p is not that of %s", pointer,
                          device->info.selector);
    size_t offset = address - facts.start;
    if (offset < facts.size && buffer->base.size > facts.size - offset)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "only %zu bytes are allocated from %p on, not %zu",
                          facts.size - offset, pointer, buffer->base.size);
    buffer->address = facts.on_device;
    if (is_pinned || (facts.is_managed && (device->info.features & SHOAL_FEATURE_SHARED_MEMORY))) {
        buffer->base.memory = SHOAL_MEMORY_SHARED;
        buffer->base.host = pointer;
    }
    return SHOAL_OK;
}

shoal_status shoal_cuda_open_buffer(shoal_buffer *buffer, const void *initial, const void *native)
{
    cuda_buffer *own = (cuda_buffer *)buffer;
    RETURN_IN_CONTEXT(buffer->device,
                      native ? adopt_pointer(own, *(void *const *)native) : allocate(own, initial));
}

/* Freeing waits for queued work in practice, but the driver doesn't promise that. */
void shoal_cuda_close_buffer(shoal_buffer *buffer)
{
    if (!((cuda_buffer *)buffer)->is_wrapped)
        CLOSE_IN_CONTEXT(buffer->device, (shoal_cuda.cuCtxSynchronize(),
                                          shoal_cuda.cuMemFree_v2(address_of(buffer))));
}

static shoal_status queue_copy(shoal_queue *queue, cu_address destination, cu_address source,
                               size_t size)
{
    RETURN_IN_CONTEXT(queue->device, copy_on(stream_of(queue), destination, source, size));
}

shoal_status shoal_cuda_write(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                              const void *source, size_t size)
{
    return queue_copy(queue, address_of(buffer) + offset, (uintptr_t)source, size);
}

shoal_status shoal_cuda_read(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                             void *destination, size_t size)
{
    return queue_copy(queue, (uintptr_t)destination, address_of(buffer) + offset, size);
}

shoal_status shoal_cuda_copy(shoal_queue *queue, shoal_buffer *destination,
                             size_t destination_offset, shoal_buffer *source, size_t source_offset,
                             size_t size)
{
    return queue_copy(queue, address_of(destination) + destination_offset,
                      address_of(source) + source_offset, size);
}

shoal_status shoal_cuda_fill(shoal_queue *queue, shoal_buffer *buffer, size_t offset,
                             unsigned char byte, size_t size)
{
    cu_address start = address_of(buffer) + offset;
    RETURN_IN_CONTEXT(queue->device, CHECKED("queue a fill",
                                             cuMemsetD8Async(start, byte, size, stream_of(queue))));
}
