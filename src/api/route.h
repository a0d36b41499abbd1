/* Sorts, sorts of pairs and argsorts whose options name an algorithm, or a device besides the CPU.
 */
#ifndef SHOAL_API_ROUTE_H
#define SHOAL_API_ROUTE_H

#include "api/call.h"
#include "device_sort/task.h"

/* A device starts with its description. */
static inline bool is_accelerator(const shoal_device *device)
{
    return device &&
           ((const shoal_device_info *)(const void *)device)->backend != SHOAL_BACKEND_CPU;
}

ALWAYS_INLINE bool is_routed(const shoal_call *call)
{
    return UNLIKELY(call->options.algorithm || is_accelerator(call->options.device));
}

static inline shoal_sort_task task_of(const shoal_call *call, shoal_operation operation, size_t n,
                                      shoal_type type, size_t item_bytes)
{
    return (shoal_sort_task){.operation = operation,
                             .n = n,
                             .type = type,
                             .item_bytes = item_bytes,
                             .flags = call->options.flags,
                             .algorithm = (shoal_algorithm)call->options.algorithm,
                             .threads = call->options.threads};
}

/* For checked arguments. `items` are the values or the indices. */
shoal_status shoal_route_sort(shoal_call *call, shoal_operation operation, void *keys, size_t n,
                              shoal_type type, void *items, size_t item_bytes);

/* The task through its public function, under those options. */
shoal_status shoal_perform_sort(const shoal_sort_task *task, void *keys, void *items,
                                const shoal_options *options);

/* The need of the algorithm's own form of the operation on the CPU, or NULL if it has none. */
shoal_need *shoal_algorithm_need(shoal_algorithm algorithm, shoal_operation operation);

#endif
