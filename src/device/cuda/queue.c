/* Queues as streams, and marks as events. */
#include "device/cuda/handles.h"

static shoal_status adopt_stream(cuda_queue *queue, cu_stream stream)
{
    if (stream == SHOAL_CU_STREAM_PER_THREAD)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "the per-thread stream can't be a queue, because "
                                                "it is another stream in each thread");
    const cuda_device *device = (cuda_device *)queue->base.device;
    cu_context owner = NULL;
    RETURN_IF_FAILED(CHECKED("describe the stream", cuStreamGetCtx(stream, &owner)));
    if (owner != device->context)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "the stream belongs to another context than the primary one of %s",
                          device->base.info.selector);
    queue->stream = stream;
    queue->is_wrapped = true;
    return SHOAL_OK;
}

shoal_status shoal_cuda_open_queue(shoal_queue *queue, const void *native)
{
    cuda_queue *own = (cuda_queue *)queue;
    RETURN_IN_CONTEXT(queue->device, native ? adopt_stream(own, *(const cu_stream *)native)
                                            : create_stream(&own->stream));
}

shoal_status shoal_cuda_wait(shoal_queue *queue)
{
    RETURN_IN_CONTEXT(queue->device,
                      CHECKED("finish the queued work", cuStreamSynchronize(stream_of(queue))));
}

void shoal_cuda_close_queue(shoal_queue *queue)
{
    if (!((cuda_queue *)queue)->is_wrapped)
        CLOSE_IN_CONTEXT(queue->device, shoal_cuda.cuStreamDestroy_v2(stream_of(queue)));
}

static cu_event event_of(const shoal_mark *mark)
{
    return ((const cuda_mark *)mark)->event;
}

static shoal_status record(cuda_mark *mark)
{
    RETURN_IF_FAILED(
        CHECKED("create an event", cuEventCreate(&mark->event, SHOAL_CU_EVENT_DEFAULT)));
    shoal_status status =
        CHECKED("queue a mark", cuEventRecord(mark->event, stream_of(mark->base.queue)));
    if (status != SHOAL_OK)
        (void)shoal_cuda.cuEventDestroy_v2(mark->event);
    return status;
}

shoal_status shoal_cuda_open_mark(shoal_mark *mark)
{
    RETURN_IN_CONTEXT(mark->queue->device, record((cuda_mark *)mark));
}

static shoal_status measure(cu_event start, cu_event end, double *seconds)
{
    RETURN_IF_FAILED(CHECKED("reach a mark", cuEventSynchronize(start)));
    RETURN_IF_FAILED(CHECKED("reach a mark", cuEventSynchronize(end)));
    float milliseconds = 0;
    RETURN_IF_FAILED(CHECKED("time two marks", cuEventElapsedTime(&milliseconds, start, end)));
    *seconds = (double)milliseconds / 1000;
    return SHOAL_OK;
}

shoal_status shoal_cuda_mark_seconds(shoal_mark *start, shoal_mark *end, double *seconds)
{
    RETURN_IN_CONTEXT(start->queue->device, measure(event_of(start), event_of(end), seconds));
}

/* The driver keeps an event that is still queued until it has been reached. */
void shoal_cuda_close_mark(shoal_mark *mark)
{
    CLOSE_IN_CONTEXT(mark->queue->device, shoal_cuda.cuEventDestroy_v2(event_of(mark)));
}
