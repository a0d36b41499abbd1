/* The entry points that sort buffers. */
#include <shoal/buffer_sort.h>

#include <shoal/opencl.h>
#include <stdlib.h>

#include "api/route.h"
#include "device/cpu/cpu.h"
#include "device/cpu/queue.h"
#include "device/handles.h"
#include "device/recorder.h"
#include "device_sort/parameters.h"

/* On the CPU device a buffer is host memory, so its sort is the host's, and needs no compiler. */
typedef struct queued_sort {
    shoal_command command;
    shoal_sort_task task;
    shoal_place keys, items;
} queued_sort;

static char *address_of(shoal_place place)
{
    return place.buffer ? shoal_cpu_address(place.buffer, place.offset) : NULL;
}

static shoal_status run_queued_sort(shoal_command *command)
{
    const queued_sort *sort = (queued_sort *)command;
    const shoal_sort_task *task = &sort->task;
    return shoal_perform_sort(task, address_of(sort->keys), address_of(sort->items),
                              SHOAL_OPTIONS(.flags = task->flags, .threads = task->threads,
                                            .algorithm = task->algorithm));
}

static void discard_queued_sort(shoal_command *command)
{
    queued_sort *sort = (queued_sort *)command;
    shoal_buffer_release(sort->keys.buffer);
    shoal_buffer_release(sort->items.buffer);
    free(sort);
}

static shoal_status queue_on_cpu(shoal_queue *queue, const shoal_sort_task *task, shoal_place keys,
                                 shoal_place items)
{
    queued_sort *sort = malloc(sizeof *sort);
    if (!sort)
        return shoal_fail(SHOAL_ERROR_MEMORY, "no memory to queue a sort");
    *sort =
        (queued_sort){{.run = run_queued_sort, .discard = discard_queued_sort}, *task, keys, items};
    shoal_retain(&keys.buffer->references);
    if (items.buffer)
        shoal_retain(&items.buffer->references);
    size_t bytes = task->n * (shoal_type_size(task->type) + task->item_bytes);
    shoal_record *record = record_work(queue, SHOAL_ACTIVITY_SORT, bytes);
    (void)shoal_submit(queue, &sort->command);
    return end_record(record, SHOAL_OK);
}

static shoal_status check_place(const shoal_call *call, const shoal_queue *queue, const char *name,
                                shoal_place place, size_t n, size_t item_bytes, size_t alignment)
{
    RETURN_IF_FAILED(require_argument(call->function, name, place.buffer));
    RETURN_IF_FAILED(check_same_device(call->function, name, place.buffer->device, queue));
    size_t size = place.buffer->size;
    if (place.offset > size || n > (size - place.offset) / item_bytes)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: %zu items of %zu bytes at offset %zu pass the end of %s, which has "
                          "%zu bytes",
                          call->function, n, item_bytes, place.offset, name, size);
    if ((place.offset | place.buffer->wrapped_address) % alignment != 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: the offset in %s, and any pointer that it wraps, must be a multiple "
                          "of %zu bytes",
                          call->function, name, alignment);
    return SHOAL_OK;
}

/* Two buffers may wrap the same memory, which shows if they were made from pointers or from one
 * OpenCL buffer. */
static shoal_status check_places_apart(const shoal_call *call, const shoal_sort_task *task,
                                       shoal_place keys, shoal_place items)
{
    uintptr_t keys_start = keys.buffer->wrapped_address;
    uintptr_t items_start = items.buffer->wrapped_address;
    void *object = shoal_opencl_buffer(keys.buffer);
    bool is_same =
        keys.buffer == items.buffer || (object && object == shoal_opencl_buffer(items.buffer));
    if (!is_same && !(keys_start && items_start))
        return SHOAL_OK;
    return check_apart(
        call,
        (shoal_array){"keys", (void *)(keys_start + keys.offset), task->n, call->job.key_bytes,
                      READ},
        (shoal_array){task->operation == SHOAL_OPERATION_ARGSORT ? "indices" : "values",
                      (void *)(items_start + items.offset), task->n, task->item_bytes, WRITTEN});
}

static shoal_status begin(shoal_call *call, const char *function, const shoal_queue *queue,
                          shoal_type type, const shoal_options *options)
{
    RETURN_IF_FAILED(require_argument(function, "queue", queue));
    RETURN_IF_FAILED(begin_typed_call(call, function, type, options));
    shoal_device *named = call->options.device;
    if (named && chosen_device(named) != queue->device)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: options.device is another device (%s) than the queue's (%s)",
                          function, named->info.selector, queue->device->info.selector);
    return SHOAL_OK;
}

static shoal_status queue_sort(const shoal_call *call, shoal_queue *queue, shoal_sort_task task,
                               shoal_place keys, shoal_place items)
{
    TRACE_SORT(call->function, task.n, task.type);
    if (items.buffer)
        RETURN_IF_FAILED(check_places_apart(call, &task, keys, items));
    shoal_status status = is_accelerator(queue->device)
                              ? shoal_launch_sort(queue, &task, keys, items, NULL)
                              : queue_on_cpu(queue, &task, keys, items);
    if (status != SHOAL_OK)
        return shoal_fail(status, "%s: %s", call->function, shoal_last_error());
    return SHOAL_OK;
}

shoal_status shoal_buffer_sort(shoal_queue *queue, shoal_buffer *buffer, size_t offset, size_t n,
                               shoal_type type, const shoal_options *options)
{
    shoal_call call;
    shoal_place keys = {buffer, offset};
    RETURN_IF_FAILED(begin(&call, __func__, queue, type, options));
    size_t key_bytes = call.job.key_bytes;
    RETURN_IF_FAILED(check_place(&call, queue, "buffer", keys, n, key_bytes, key_bytes));
    return queue_sort(&call, queue, task_of(&call, SHOAL_OPERATION_SORT, n, type, 0), keys,
                      (shoal_place){NULL, 0});
}

shoal_status shoal_buffer_sort_pairs(shoal_queue *queue, shoal_buffer *keys, size_t keys_offset,
                                     size_t n, shoal_type type, shoal_buffer *values,
                                     size_t values_offset, size_t value_size,
                                     const shoal_options *options)
{
    shoal_call call;
    shoal_place keys_place = {keys, keys_offset};
    shoal_place values_place = {values, values_offset};
    RETURN_IF_FAILED(begin(&call, __func__, queue, type, options));
    if (value_size == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: value_size must be at least 1; shoal_buffer_sort sorts keys alone",
                          __func__);
    size_t key_bytes = call.job.key_bytes;
    RETURN_IF_FAILED(check_place(&call, queue, "keys", keys_place, n, key_bytes, key_bytes));
    RETURN_IF_FAILED(check_place(&call, queue, "values", values_place, n, value_size, 1));
    return queue_sort(&call, queue, task_of(&call, SHOAL_OPERATION_SORT_PAIRS, n, type, value_size),
                      keys_place, values_place);
}

shoal_status shoal_buffer_argsort(shoal_queue *queue, shoal_buffer *keys, size_t keys_offset,
                                  size_t n, shoal_type type, shoal_buffer *indices,
                                  size_t indices_offset, shoal_type index_type,
                                  const shoal_options *options)
{
    shoal_call call;
    size_t index_bytes;
    shoal_place keys_place = {keys, keys_offset};
    shoal_place indices_place = {indices, indices_offset};
    RETURN_IF_FAILED(begin(&call, __func__, queue, type, options));
    RETURN_IF_FAILED(shoal_check_index_type(&call, index_type, n, &index_bytes));
    size_t key_bytes = call.job.key_bytes;
    RETURN_IF_FAILED(check_place(&call, queue, "keys", keys_place, n, key_bytes, key_bytes));
    RETURN_IF_FAILED(
        check_place(&call, queue, "indices", indices_place, n, index_bytes, index_bytes));
    return queue_sort(&call, queue, task_of(&call, SHOAL_OPERATION_ARGSORT, n, type, index_bytes),
                      keys_place, indices_place);
}
