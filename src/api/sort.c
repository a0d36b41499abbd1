#include <shoal/sort.h>

#include "api/call.h"
#include "sort/sort.h"

shoal_status shoal_sort(void *keys, size_t n, shoal_type type, const shoal_options *options)
{
    shoal_call call;
    RETURN_IF_FAILED(begin_typed_call(&call, __func__, type, options));
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, WRITTEN}));
    if (shoal_try_sort_without_scratch(keys, n, &call.job))
        return SHOAL_OK;
    (void)shoal_try_acquire_scratch(&call, shoal_sort_need, (shoal_shape){.n = n});
    shoal_sort_with_scratch(keys, n, &call.job, call.scratch);
    return end_call(&call);
}

static shoal_status argsort_first(const char *function, const void *keys, size_t n, shoal_type type,
                                  size_t k, void *indices, shoal_type index_type,
                                  const shoal_options *options)
{
    shoal_call call;
    size_t index_bytes;
    RETURN_IF_FAILED(begin_typed_call(&call, function, type, options));
    RETURN_IF_FAILED(shoal_check_index_type(&call, index_type, n, &index_bytes));
    if (k > n)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: k is %zu, but there are only %zu keys",
                          function, k, n);
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, READ},
                                  {"indices", indices, k, index_bytes, WRITTEN}));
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
    return argsort_first(__func__, keys, n, type, n, indices, index_type, options);
}

shoal_status shoal_argsort_first(const void *keys, size_t n, shoal_type type, size_t k,
                                 void *indices, shoal_type index_type, const shoal_options *options)
{
    return argsort_first(__func__, keys, n, type, k, indices, index_type, options);
}

static shoal_status find_sorted_length(const char *function, const void *keys, size_t n,
                                       shoal_type type, const void *result,
                                       const shoal_options *options, size_t *length)
{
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
