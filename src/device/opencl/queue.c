/* Queues and marks. */
#include <stdlib.h>

#include "device/opencl/handles.h"

static shoal_status adopt_queue(opencl_queue *queue, const opencl_device *device)
{
    ocl_context context = NULL;
    ocl_device id = NULL;
    if (shoal_opencl.clGetCommandQueueInfo(queue->handle, SHOAL_CL_QUEUE_CONTEXT,
                                           sizeof(ocl_context), &context, NULL) ||
        shoal_opencl.clGetCommandQueueInfo(queue->handle, SHOAL_CL_QUEUE_DEVICE, sizeof(ocl_device),
                                           &id, NULL) ||
        shoal_opencl.clGetCommandQueueInfo(queue->handle, SHOAL_CL_QUEUE_PROPERTIES,
                                           sizeof queue->properties, &queue->properties, NULL))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "OpenCL doesn't know this queue");
    if (context != device->context || id != device->facts.id)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "the OpenCL queue is of another context or device; wrap its own with "
                          "shoal_opencl_wrap_context");
    return shoal_opencl_check(shoal_opencl.clRetainCommandQueue(queue->handle), "retain a queue");
}

shoal_status shoal_opencl_open_queue(shoal_queue *base, const void *native)
{
    opencl_queue *queue = (opencl_queue *)base;
    const opencl_device *device = opencl_device_of(base->device);
    queue->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    if (native) {
        queue->handle = *(const ocl_queue *)native;
        return adopt_queue(queue, device);
    }
    int error;
    queue->properties = SHOAL_CL_QUEUE_PROFILING_ENABLE;
    queue->handle = shoal_opencl.clCreateCommandQueue(device->context, device->facts.id,
                                                      queue->properties, &error);
    return shoal_opencl_check(error, "create a queue");
}

int shoal_opencl_separate(opencl_queue *queue)
{
    if (!(queue->properties & SHOAL_CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE))
        return SHOAL_CL_SUCCESS;
    return shoal_opencl.clEnqueueBarrierWithWaitList(queue->handle, NO_EVENTS);
}

int shoal_opencl_begin(opencl_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    return shoal_opencl_separate(queue);
}

shoal_status shoal_opencl_end(opencl_queue *queue, int error, const char *task)
{
    if (!error)
        error = shoal_opencl_separate(queue);
    pthread_mutex_unlock(&queue->lock);
    /* Or a driver may hold the work back until the wait. */
    return shoal_opencl_check(error ? error : shoal_opencl.clFlush(queue->handle), task);
}

void *shoal_opencl_keep_bytes(opencl_queue *queue, size_t size)
{
    opencl_kept *kept = malloc(sizeof *kept + size);
    if (!kept)
        return NULL;
    kept->next = queue->kept;
    kept->buffer = NULL;
    queue->kept = kept;
    return kept->bytes;
}

/* OpenCL puts off freeing a memory object until its work is done, but not an SVM allocation. */
int shoal_opencl_keep_buffer(opencl_queue *queue, shoal_buffer *buffer)
{
    enum { RECENT = 16 }; /* a buffer kept twice only costs a little memory */
    if (opencl_memory_of(buffer)->storage != IN_OWN_SVM)
        return SHOAL_CL_SUCCESS;
    const opencl_kept *kept = queue->kept;
    for (int i = 0; kept && i < RECENT; i++, kept = kept->next)
        if (kept->buffer == buffer)
            return SHOAL_CL_SUCCESS;
    if (!shoal_opencl_keep_bytes(queue, 0))
        return SHOAL_CL_OUT_OF_HOST_MEMORY;
    shoal_retain(&buffer->references);
    queue->kept->buffer = buffer;
    return SHOAL_CL_SUCCESS;
}

shoal_status shoal_opencl_wait(shoal_queue *base)
{
    opencl_queue *queue = (opencl_queue *)base;
    pthread_mutex_lock(&queue->lock);
    opencl_kept *kept = queue->kept;
    queue->kept = NULL;
    pthread_mutex_unlock(&queue->lock);

    int error = shoal_opencl.clFinish(queue->handle);
    while (kept) {
        opencl_kept *next = kept->next;
        shoal_buffer_release(kept->buffer);
        free(kept);
        kept = next;
    }
    return shoal_opencl_check(error, "finish the queue's work");
}

void shoal_opencl_close_queue(shoal_queue *base)
{
    (void)shoal_opencl.clReleaseCommandQueue(((opencl_queue *)base)->handle);
}

shoal_status shoal_opencl_open_mark(shoal_mark *base)
{
    opencl_mark *mark = (opencl_mark *)base;
    opencl_queue *queue = (opencl_queue *)base->queue;
    if (!(queue->properties & SHOAL_CL_QUEUE_PROFILING_ENABLE))
        return shoal_fail(SHOAL_ERROR_UNSUPPORTED,
                          "a mark needs an OpenCL queue made with CL_QUEUE_PROFILING_ENABLE");
    int error = shoal_opencl_begin(queue);
    if (!error)
        error = shoal_opencl.clEnqueueMarkerWithWaitList(queue->handle, 0, NULL, &mark->event);
    shoal_status status = shoal_opencl_end(queue, error, "queue a mark");
    if (status != SHOAL_OK && mark->event)
        shoal_opencl_close_mark(base);
    return status;
}

static shoal_status read_clock(ocl_event event, unsigned moment, uint64_t *nanoseconds)
{
    int error = shoal_opencl.clWaitForEvents(1, &event);
    if (!error)
        error = shoal_opencl.clGetEventProfilingInfo(event, moment, sizeof *nanoseconds,
                                                     nanoseconds, NULL);
    return shoal_opencl_check(error, "read a mark's time");
}

shoal_status shoal_opencl_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds)
{
    uint64_t from = 0;
    uint64_t to = 0;
    RETURN_IF_FAILED(
        read_clock(((opencl_mark *)start)->event, SHOAL_CL_PROFILING_COMMAND_END, &from));
    RETURN_IF_FAILED(read_clock(((opencl_mark *)end)->event, SHOAL_CL_PROFILING_COMMAND_END, &to));
    *seconds = (double)(int64_t)(to - from) / 1e9;
    return SHOAL_OK;
}

void shoal_opencl_close_mark(shoal_mark *base)
{
    (void)shoal_opencl.clReleaseEvent(((opencl_mark *)base)->event);
}

/* A driver may compile for the block size after the first mark, but before the launch's start. */
shoal_status shoal_opencl_probe_nanoseconds(const shoal_launch_probe *probe, uint64_t *nanoseconds)
{
    uint64_t from = 0;
    uint64_t to = 0;
    RETURN_IF_FAILED(read_clock(probe->event, SHOAL_CL_PROFILING_COMMAND_START, &from));
    RETURN_IF_FAILED(read_clock(probe->event, SHOAL_CL_PROFILING_COMMAND_END, &to));
    *nanoseconds = to > from ? to - from : 0;
    return SHOAL_OK;
}

void shoal_opencl_close_probe(shoal_launch_probe *probe)
{
    (void)shoal_opencl.clReleaseEvent(probe->event);
}
