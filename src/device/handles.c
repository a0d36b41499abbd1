#include "device/handles.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "device/recorder.h"

/* The widest alignment that a back end may ask for, to keep contended fields apart. */
enum { HANDLE_ALIGNMENT = 2 * CACHE_LINE };

_Static_assert(offsetof(shoal_device, info) == 0, "the sorts read a device as its description");

typedef struct shoal_failure {
    shoal_status status;
    const char *message;
} shoal_failure;

static shoal_failure unrecorded = {SHOAL_ERROR_MEMORY,
                                   "queued work failed, and no memory was left to say how"};

void *shoal_allocate_handle(size_t bytes)
{
    void *handle = aligned_alloc(HANDLE_ALIGNMENT, round_up(bytes, HANDLE_ALIGNMENT));
    if (!handle) {
        shoal_set_error("no memory for a handle of %zu bytes", bytes);
        return NULL;
    }
    return memset(handle, 0, bytes);
}

/* A child holds a reference to its parent from the moment that it is open. */
static bool adopt_or_free(shoal_status opened, void *child, shoal_references *parent)
{
    if (opened != SHOAL_OK)
        free(child);
    else if (parent)
        shoal_retain(parent);
    return opened == SHOAL_OK;
}

shoal_status shoal_make_device(const shoal_backend_table *table, uint32_t index,
                               const shoal_device_info *info, const void *native,
                               shoal_device **made)
{
    shoal_device *device = shoal_allocate_handle(table->device_bytes);
    if (!device)
        return SHOAL_ERROR_MEMORY;
    *device = (shoal_device){.table = table, .references = 1, .index = index};
    device->sort_host_memory = shoal_sort_host_memory;
    if (info)
        device->info = *info;
    shoal_status status = table->open_device(device, native);
    if (!adopt_or_free(status, device, NULL))
        return status;
    device->info.backend = table->backend;
    if (!device->info.selector)
        device->info.selector = table->name;
    *made = device;
    return SHOAL_OK;
}

shoal_status shoal_make_automatic(shoal_device *chosen, shoal_device **made)
{
    shoal_device *device = shoal_allocate_handle(sizeof *device);
    if (!device) {
        shoal_device_release(chosen);
        return SHOAL_ERROR_MEMORY;
    }
    *device = (shoal_device){.info = chosen->info,
                             .table = chosen->table,
                             .references = 1,
                             .index = SHOAL_WRAPPED,
                             .chosen = chosen,
                             .sort_host_memory = shoal_sort_host_memory};
    *made = device;
    return SHOAL_OK;
}

void shoal_destroy_device(shoal_device *device)
{
    shoal_drop_sort_programs(device);
    if (device->chosen)
        shoal_device_release(device->chosen);
    else if (!shoal_is_inherited(device))
        device->table->close_device(device);
    free(device);
}

shoal_status shoal_make_queue(shoal_device *device, const void *native, shoal_queue **made)
{
    device = chosen_device(device);
    RETURN_IF_FAILED(check_usable(device));
    shoal_queue *queue = shoal_allocate_handle(device->table->queue_bytes);
    if (!queue)
        return SHOAL_ERROR_MEMORY;
    *queue = (shoal_queue){.device = device, .references = 1};
    shoal_status status = device->table->open_queue(queue, native);
    if (adopt_or_free(status, queue, &device->references))
        *made = queue;
    return status;
}

static void free_failure(shoal_failure *failure)
{
    if (failure != &unrecorded)
        free(failure);
}

void shoal_defer_failure(shoal_queue *queue, shoal_status status)
{
    const char *message = shoal_last_error();
    size_t bytes = strlen(message) + 1;
    shoal_failure *failure = malloc(sizeof *failure + bytes);
    if (failure)
        *failure = (shoal_failure){status, memcpy(failure + 1, message, bytes)};
    shoal_failure *none = NULL;
    if (!atomic_compare_exchange_strong(&queue->failure, &none, failure ? failure : &unrecorded))
        free(failure);
}

shoal_status shoal_finish_queue(shoal_queue *queue)
{
    RETURN_IF_FAILED(check_usable(queue->device));
    shoal_status status =
        may_record(queue) ? shoal_record_wait(queue) : queue->device->table->wait(queue);
    shoal_failure *earlier =
        atomic_load(&queue->failure) ? atomic_exchange(&queue->failure, NULL) : NULL;
    if (!earlier)
        return status;
    status = shoal_fail(earlier->status, "%s", earlier->message);
    free_failure(earlier);
    return status;
}

static void drop_queue(shoal_queue *queue)
{
    if (!drop_reference(&queue->references))
        return;
    shoal_device *device = queue->device;
    shoal_drop_sort_scratch(queue);
    if (!shoal_is_inherited(device))
        device->table->close_queue(queue);
    free_failure(atomic_load(&queue->failure));
    shoal_free_recorder(queue);
    free(queue);
    shoal_device_release(device);
}

void shoal_queue_release(shoal_queue *queue)
{
    if (!queue)
        return;
    shoal_saved_error earlier;
    shoal_save_error(&earlier);
    (void)shoal_finish_queue(queue);
    (void)shoal_restore_error(&earlier, SHOAL_OK);
    drop_queue(queue);
}

shoal_status shoal_make_mark(shoal_queue *queue, shoal_mark **made)
{
    RETURN_IF_FAILED(check_usable(queue->device));
    const shoal_backend_table *table = queue->device->table;
    shoal_mark *mark = shoal_allocate_handle(table->mark_bytes);
    if (!mark)
        return SHOAL_ERROR_MEMORY;
    *mark = (shoal_mark){.queue = queue, .references = 1};
    shoal_status status = table->open_mark(mark);
    if (adopt_or_free(status, mark, &queue->references))
        *made = mark;
    return status;
}

void shoal_mark_release(shoal_mark *mark)
{
    if (!mark || !drop_reference(&mark->references))
        return;
    shoal_queue *queue = mark->queue;
    if (!shoal_is_inherited(queue->device))
        queue->device->table->close_mark(mark);
    free(mark);
    drop_queue(queue);
}

shoal_status shoal_make_buffer(shoal_device *device, size_t size, shoal_memory_kind memory,
                               const void *initial, const void *native, shoal_buffer **made)
{
    device = chosen_device(device);
    RETURN_IF_FAILED(check_usable(device));
    shoal_buffer *buffer = shoal_allocate_handle(device->table->buffer_bytes);
    if (!buffer)
        return SHOAL_ERROR_MEMORY;
    *buffer = (shoal_buffer){.device = device, .references = 1, .size = size, .memory = memory};
    shoal_status status = device->table->open_buffer(buffer, size ? initial : NULL, native);
    if (adopt_or_free(status, buffer, &device->references))
        *made = buffer;
    return status;
}

void shoal_buffer_release(shoal_buffer *buffer)
{
    if (!buffer || !drop_reference(&buffer->references))
        return;
    shoal_device *device = buffer->device;
    if (!shoal_is_inherited(device))
        device->table->close_buffer(buffer);
    shoal_program_release(buffer->owner);
    free(buffer);
    shoal_device_release(device);
}
