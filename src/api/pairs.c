#include <shoal/sort.h>

#include "api/route.h"
#include "sort/records/records.h"

shoal_status shoal_sort_pairs(void *keys, size_t n, shoal_type type, void *values,
                              size_t value_size, const shoal_options *options)
{
    TRACE_SORT(__func__, n, type);
    shoal_call call;
    RETURN_IF_FAILED(begin_typed_call(&call, __func__, type, options));
    if (value_size == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: value_size must be at least 1; shoal_sort sorts keys alone",
                          __func__);
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, WRITTEN},
                                  {"values", values, n, value_size, WRITTEN}));
    if (n < 2)
        return SHOAL_OK;
    if (is_routed(&call))
        return shoal_route_sort(&call, SHOAL_OPERATION_SORT_PAIRS, keys, n, type, values,
                                value_size);
    RETURN_IF_FAILED(
        shoal_acquire_scratch(&call, shoal_pairs_need, (shoal_shape){n, value_size, 0}));
    shoal_cpu_sort_pairs(keys, n, values, value_size, &call.job, call.scratch);
    return end_call(&call);
}
