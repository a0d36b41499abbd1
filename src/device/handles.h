/* Making and ending handles. A make function leaves its result alone if it fails. */
#ifndef SHOAL_DEVICE_HANDLES_H
#define SHOAL_DEVICE_HANDLES_H

#include "device/registry.h"

/* True for the last one, whose holder then sees all that the others did. */
static inline bool drop_reference(shoal_references *references)
{
    return atomic_fetch_sub_explicit(references, 1, memory_order_acq_rel) == 1;
}

static inline shoal_status require_argument(const char *function, const char *name,
                                            const void *argument)
{
    if (UNLIKELY(!argument))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s is NULL", function, name);
    return SHOAL_OK;
}

/* In an entry point: returns an error that names the argument if it is NULL. */
#define REQUIRE(argument) RETURN_IF_FAILED(require_argument(__func__, #argument, argument))

/* The same for the place of a new handle, which is then cleared. */
#define REQUIRE_RESULT(handle)                                                                     \
    do {                                                                                           \
        REQUIRE(handle);                                                                           \
        *(handle) = NULL;                                                                          \
    } while (0)

static inline shoal_status shoal_fail_inherited(const shoal_backend_table *table)
{
    return shoal_fail(SHOAL_ERROR_UNAVAILABLE,
                      "the %s driver was loaded before this process forked, and doesn't work in a "
                      "child; fork first, or use the cpu device",
                      table->name);
}

/* Before every call of a slot. */
static inline shoal_status check_usable(const shoal_device *device)
{
    return UNLIKELY(shoal_is_inherited(device)) ? shoal_fail_inherited(device->table) : SHOAL_OK;
}

/* `what` belongs to `owner`, and is about to be used on `queue`. */
static inline shoal_status check_same_device(const char *function, const char *what,
                                             const shoal_device *owner, const shoal_queue *queue)
{
    if (UNLIKELY(owner != queue->device))
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: %s belongs to another device (%s) than the queue (%s)", function,
                          what, owner->info.selector, queue->device->info.selector);
    return SHOAL_OK;
}

/* Zeroed memory for a back end's struct, or NULL with a message for SHOAL_ERROR_MEMORY. */
void *shoal_allocate_handle(size_t bytes);

/* A listed device has an `index` and `info`, and a wrapped one `native`. */
shoal_status shoal_make_device(const shoal_backend_table *table, uint32_t index,
                               const shoal_device_info *info, const void *native,
                               shoal_device **made);
/* The handle for "auto", which takes over the caller's reference to the GPU. */
shoal_status shoal_make_automatic(shoal_device *chosen, shoal_device **made);
void shoal_destroy_device(shoal_device *device);

shoal_status shoal_make_queue(shoal_device *device, const void *native, shoal_queue **made);
shoal_status shoal_finish_queue(shoal_queue *queue);
shoal_status shoal_make_mark(shoal_queue *queue, shoal_mark **made);
shoal_status shoal_make_buffer(shoal_device *device, size_t size, shoal_memory_kind memory,
                               const void *initial, const void *native, shoal_buffer **made);

#endif
