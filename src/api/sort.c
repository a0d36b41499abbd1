#include <shoal/sort.h>

#include "api/arguments.h"
#include "sort/sort.h"

shoal_status shoal_sort(void *keys, size_t n, shoal_type type, const shoal_options *options)
{
    shoal_sort_job job;
    RETURN_IF_FAILED(begin_job(__func__, keys, n, type, options, &job));
    shoal_cpu_sort(keys, n, &job);
    return SHOAL_OK;
}

shoal_status shoal_argsort(const void *keys, size_t n, shoal_type type, void *indices,
                           shoal_type index_type, const shoal_options *options)
{
    shoal_sort_job job;
    RETURN_IF_FAILED(begin_job(__func__, keys, n, type, options, &job));
    RETURN_IF_FAILED(shoal_check_index_type(__func__, index_type, n));
    size_t index_bytes = shoal_types[index_type].size;
    RETURN_IF_FAILED(shoal_check_output(__func__, (shoal_array){"indices", indices, n, index_bytes},
                                        (shoal_array){"keys", keys, n, job.key_bytes}));
    if (!shoal_cpu_argsort(keys, n, indices, index_bytes, &job))
        return shoal_fail(SHOAL_ERROR_MEMORY, "%s: no memory for the scratch of %zu keys", __func__,
                          n);
    return SHOAL_OK;
}

static shoal_status find_sorted_length(const char *function, const void *keys, size_t n,
                                       shoal_type type, const void *result,
                                       const shoal_options *options, size_t *length)
{
    shoal_sort_job job;
    RETURN_IF_FAILED(begin_job(function, keys, n, type, options, &job));
    if (!result)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: the pointer for the result is NULL", function);
    *length = shoal_cpu_sorted_until(keys, n, &job);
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
