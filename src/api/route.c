#include "api/route.h"

#include <shoal/sort.h>

#include "device/backend.h"
#include "sort/bitonic/bitonic.h"
#include "sort/radix.h"

typedef struct cpu_algorithm {
    shoal_need *needs[SHOAL_OPERATION_ARGSORT + 1];
    void (*sort)(void *keys, size_t n, const shoal_sort_job *job, shoal_arena scratch);
    void (*sort_pairs)(void *keys, size_t n, void *values, size_t value_bytes,
                       const shoal_sort_job *job, shoal_arena scratch);
    void (*argsort)(const void *keys, size_t n, void *indices, size_t index_bytes,
                    const shoal_sort_job *job, shoal_arena scratch);
} cpu_algorithm;

static const cpu_algorithm algorithms[] = {
    [SHOAL_ALGORITHM_BITONIC] = {{[SHOAL_OPERATION_SORT] = shoal_bitonic_sort_need,
                                  [SHOAL_OPERATION_SORT_PAIRS] = shoal_bitonic_pairs_need,
                                  [SHOAL_OPERATION_ARGSORT] = shoal_bitonic_argsort_need},
                                 shoal_cpu_bitonic_sort,
                                 shoal_cpu_bitonic_sort_pairs,
                                 shoal_cpu_bitonic_argsort},
    [SHOAL_ALGORITHM_RADIX] = {{[SHOAL_OPERATION_SORT] = shoal_radix_sort_need,
                                [SHOAL_OPERATION_SORT_PAIRS] = shoal_radix_pairs_need,
                                [SHOAL_OPERATION_ARGSORT] = shoal_radix_argsort_need},
                               shoal_cpu_radix_sort,
                               shoal_cpu_radix_sort_pairs,
                               shoal_cpu_radix_argsort},
};

shoal_need *shoal_algorithm_need(shoal_algorithm algorithm, shoal_operation operation)
{
    return operation <= SHOAL_OPERATION_ARGSORT ? algorithms[algorithm].needs[operation] : NULL;
}

shoal_status shoal_perform_sort(const shoal_sort_task *task, void *keys, void *items,
                                const shoal_options *options)
{
    if (task->operation == SHOAL_OPERATION_SORT)
        return shoal_sort(keys, task->n, task->type, options);
    if (task->operation == SHOAL_OPERATION_SORT_PAIRS)
        return shoal_sort_pairs(keys, task->n, task->type, items, task->item_bytes, options);
    return shoal_argsort(keys, task->n, task->type, items,
                         task->item_bytes == sizeof(uint32_t) ? SHOAL_U32 : SHOAL_U64, options);
}

static shoal_status run_algorithm(shoal_call *call, const shoal_sort_task *task, void *keys,
                                  void *items)
{
    const cpu_algorithm *algorithm = &algorithms[task->algorithm];
    RETURN_IF_FAILED(shoal_acquire_scratch(call, algorithm->needs[task->operation],
                                           (shoal_shape){task->n, task->item_bytes, 0}));
    if (task->operation == SHOAL_OPERATION_SORT)
        algorithm->sort(keys, task->n, &call->job, call->scratch);
    else if (task->operation == SHOAL_OPERATION_SORT_PAIRS)
        algorithm->sort_pairs(keys, task->n, items, task->item_bytes, &call->job, call->scratch);
    else
        algorithm->argsort(keys, task->n, items, task->item_bytes, &call->job, call->scratch);
    return end_call(call);
}

shoal_status shoal_route_sort(shoal_call *call, shoal_operation operation, void *keys, size_t n,
                              shoal_type type, void *items, size_t item_bytes)
{
    shoal_sort_task task = task_of(call, operation, n, type, item_bytes);
    shoal_device *device = call->options.device;
    if (is_accelerator(device)) {
        bool is_done = false;
        shoal_status status = device->sort_host_memory(device, &task, keys, items, &is_done);
        if (status != SHOAL_OK)
            return shoal_fail(status, "%s on %s: %s", call->function, device->info.selector,
                              shoal_last_error());
        if (is_done)
            return SHOAL_OK;
    }
    if (task.algorithm != SHOAL_ALGORITHM_AUTO)
        return run_algorithm(call, &task, keys, items);
    call->options.device = NULL;
    return shoal_perform_sort(&task, keys, items, &call->options);
}
