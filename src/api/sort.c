#include <shoal/sort.h>

#include "api/route.h"
#include "sort/engine.h"
#include "sort/sort.h"

NEVER_INLINE shoal_status sort_any_keys(void *keys, size_t n, shoal_type type,
                                        const shoal_options *options)
{
    TRACE_SORT("shoal_sort", n, type);
    shoal_call call;
    RETURN_IF_FAILED(begin_typed_call(&call, "shoal_sort", type, options));
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, WRITTEN}));
    if (is_routed(&call))
        return shoal_route_sort(&call, SHOAL_OPERATION_SORT, keys, n, type, NULL, 0);
    if (shoal_try_sort_without_scratch(keys, n, &call.job))
        return SHOAL_OK;
    (void)shoal_try_acquire_scratch(&call, shoal_sort_need, (shoal_shape){.n = n});
    shoal_sort_with_scratch(keys, n, &call.job, call.scratch);
    return end_call(&call);
}

shoal_status shoal_sort(void *keys, size_t n, shoal_type type, const shoal_options *options)
{
    /* For a dozen keys, setting up a call would take as long as the sort. */
    if (n < SHOAL_FEW_KEYS && !shoal_may_trace() && keys && shoal_is_type(type) &&
        shoal_types[type].size >= sizeof(uint32_t) && (!options || are_usual_options(options))) {
        const shoal_engine *engine = shoal_engine_if_chosen(shoal_types[type].size);
        if (engine) {
            shoal_order order = shoal_order_of(type, options ? options->flags : 0);
            engine->sort_few(keys, n, &order);
            return SHOAL_OK;
        }
    }
    return sort_any_keys(keys, n, type, options);
}

static shoal_status argsort_first(const char *function, const void *keys, size_t n, shoal_type type,
                                  size_t k, void *indices, shoal_type index_type,
                                  const shoal_options *options, bool is_whole)
{
    TRACE_SORT(function, n, type);
    shoal_call call;
    size_t index_bytes;
    RETURN_IF_FAILED(begin_typed_call(&call, function, type, options));
    RETURN_IF_FAILED(shoal_check_index_type(&call, index_type, n, &index_bytes));
    if (k > n)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: k is %zu, but there are only %zu keys",
                          function, k, n);
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, READ},
                                  {"indices", indices, k, index_bytes, WRITTEN}));
    if (is_routed(&call) && is_whole)
        return shoal_route_sort(&call, SHOAL_OPERATION_ARGSORT, (void *)keys, n, type, indices,
                                index_bytes);
    shoal_need *need = k == n ? shoal_argsort_need : shoal_argsort_first_need;
    RETURN_IF_FAILED(shoal_acquire_scratch(&call, need, (shoal_shape){n, index_bytes, k}));
    if (k == n)
        shoal_cpu_argsort(keys, n, indices, index_bytes, &call.job, call.scratch);
    else
        shoal_cpu_argsort_first(keys, n, k, indices, index_bytes, &call.job, call.scratch);
    return end_call(&call);
}

shoal_status shoal_argsort(const void *keys, size_t n, shoal_type type, void *indices,
                           shoal_type index_type, const shoal_options *options)
{
    return argsort_first(__func__, keys, n, type, n, indices, index_type, options, true);
}

shoal_status shoal_argsort_first(const void *keys, size_t n, shoal_type type, size_t k,
                                 void *indices, shoal_type index_type, const shoal_options *options)
{
    return argsort_first(__func__, keys, n, type, k, indices, index_type, options, false);
}

shoal_status shoal_select(const void *keys, size_t n, shoal_type type, const size_t *ranks,
                          size_t count, void *selected, const shoal_options *options)
{
    TRACE_SORT(__func__, n, type);
    shoal_call call;
    RETURN_IF_FAILED(begin_typed_call(&call, __func__, type, options));
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, READ},
                                  {"ranks", ranks, count, sizeof *ranks, READ},
                                  {"selected", selected, count, call.job.key_bytes, WRITTEN}));
    const shoal_selection wanted = {ranks, count, selected};
    for (size_t i = 0; i < count; i++)
        if (wanted_position(&wanted, i) >= n)
            return shoal_fail(SHOAL_ERROR_ARGUMENT,
                              "%s: ranks[%zu] is %zu, but ranks start at 0 and there are %zu keys",
                              __func__, i, wanted_position(&wanted, i), n);
    RETURN_IF_FAILED(
        shoal_acquire_scratch(&call, shoal_select_need, (shoal_shape){.n = n, .count = count}));
    shoal_cpu_select(keys, n, &wanted, &call.job, call.scratch);
    return end_call(&call);
}

static shoal_status find_sorted_length(const char *function, const void *keys, size_t n,
                                       shoal_type type, const void *result,
                                       const shoal_options *options, size_t *length)
{
    TRACE_SORT(function, n, type);
    shoal_call call;
    RETURN_IF_FAILED(begin_typed_call(&call, function, type, options));
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, READ}));
    if (!result)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: the pointer for the result is NULL", function);
    *length = shoal_cpu_sorted_until(keys, n, &call.job);
    return SHOAL_OK;
}

shoal_status shoal_is_sorted(const void *keys, size_t n, shoal_type type, bool *sorted,
                             const shoal_options *options)
{
    size_t length;
    RETURN_IF_FAILED(find_sorted_length(__func__, keys, n, type, sorted, options, &length));
    *sorted = length == n;
    return SHOAL_OK;
}

shoal_status shoal_sorted_until(const void *keys, size_t n, shoal_type type, size_t *length,
                                const shoal_options *options)
{
    return find_sorted_length(__func__, keys, n, type, length, options, length);
}
