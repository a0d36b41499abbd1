#include <shoal/merge.h>

#include <stdio.h>

#include "api/call.h"
#include "sort/merge/merge.h"

shoal_status shoal_search(const void *sorted, size_t n, shoal_type type, const void *wanted,
                          size_t count, shoal_side side, void *indices, shoal_type index_type,
                          const shoal_options *options)
{
    TRACE_SORT(__func__, n, type);
    shoal_call call;
    size_t index_bytes;
    RETURN_IF_FAILED(begin_typed_call(&call, __func__, type, options));
    if (side != SHOAL_BEFORE_EQUAL && side != SHOAL_AFTER_EQUAL)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: side is %d, neither SHOAL_BEFORE_EQUAL nor SHOAL_AFTER_EQUAL",
                          __func__, (int)side);
    RETURN_IF_FAILED(shoal_check_index_type(&call, index_type, n + 1, &index_bytes));
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"sorted", sorted, n, call.job.key_bytes, READ},
                                  {"wanted", wanted, count, call.job.key_bytes, READ},
                                  {"indices", indices, count, index_bytes, WRITTEN}));
    shoal_cpu_search(sorted, n, wanted, count, side, indices, index_bytes, &call.job);
    return SHOAL_OK;
}

ALWAYS_INLINE shoal_status check_input(const shoal_call *call, shoal_array input, shoal_array keys,
                                       shoal_array values)
{
    RETURN_IF_FAILED(check_arrays(call, &input, 1));
    RETURN_IF_FAILED(check_apart(call, input, keys));
    return check_apart(call, input, values);
}

ALWAYS_INLINE shoal_status check_run(const shoal_call *call, shoal_sorted_run run,
                                     const char *keys_name, const char *values_name,
                                     shoal_array keys, shoal_array values)
{
    shoal_array run_keys = {keys_name, run.keys, run.n, keys.item_bytes, READ};
    shoal_array run_values = {values_name, run.values, run.n, values.item_bytes, READ};
    RETURN_IF_FAILED(check_input(call, run_keys, keys, values));
    return values.item_bytes > 0 ? check_input(call, run_values, keys, values) : SHOAL_OK;
}

/* Naming a run takes longer than checking it, so that waits until one has failed. */
static shoal_status blame_run(const shoal_call *call, const shoal_sorted_run *runs, size_t index,
                              shoal_array keys, shoal_array values)
{
    char keys_name[sizeof "runs[18446744073709551615].values"];
    char values_name[sizeof keys_name];
    snprintf(keys_name, sizeof keys_name, "runs[%zu].keys", index);
    snprintf(values_name, sizeof values_name, "runs[%zu].values", index);
    return check_run(call, runs[index], keys_name, values_name, keys, values);
}

shoal_status shoal_merge(const shoal_sorted_run *runs, size_t run_count, shoal_type type,
                         void *keys, void *values, size_t value_size, const shoal_options *options)
{
    shoal_call call;
    RETURN_IF_FAILED(begin_typed_call(&call, __func__, type, options));
    shoal_array run_list = {"runs", runs, run_count, sizeof *runs, READ};
    RETURN_IF_FAILED(check_extent(&call, run_list));
    size_t n = 0;
    for (size_t i = 0; i < run_count; i++)
        if (__builtin_add_overflow(n, runs[i].n, &n))
            n = SIZE_MAX;
    TRACE_SORT(__func__, n, type);
    shoal_array all_keys = {"keys", keys, n, call.job.key_bytes, WRITTEN};
    shoal_array all_values = {"values", values, n, value_size, WRITTEN};
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, run_list, all_keys, all_values));
    for (size_t i = 0; i < run_count; i++)
        if (UNLIKELY(check_run(&call, runs[i], "", "", all_keys, all_values) != SHOAL_OK))
            return blame_run(&call, runs, i, all_keys, all_values);
    RETURN_IF_FAILED(
        shoal_acquire_scratch(&call, shoal_merge_need, (shoal_shape){n, value_size, run_count}));
    shoal_cpu_merge(runs, run_count, keys, values, value_size, &call.job, call.scratch);
    return end_call(&call);
}
