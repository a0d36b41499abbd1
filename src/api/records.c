#include <shoal/records.h>

#include <stdio.h>

#include "api/call.h"
#include "sort/records/column.h"

/* What fields and columns have in common. `list` is the parameter's name. */
static shoal_status check_key(const shoal_call *call, const char *list, size_t index,
                              shoal_type type, uint32_t flags, size_t size)
{
    if (!shoal_is_type(type) && (type < SHOAL_CHARS || type > SHOAL_STRING))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s[%zu].type is %d, which is no shoal_type",
                          call->function, list, index, (int)type);
    if (flags & ~SHOAL_KNOWN_FLAGS)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s[%zu].flags has the unknown bits 0x%x",
                          call->function, list, index, flags & ~SHOAL_KNOWN_FLAGS);
    size_t stored = stored_size(type, size);
    if (stored == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: %s[%zu].size is 0, but SHOAL_CHARS and SHOAL_BYTES need one",
                          call->function, list, index);
    if (size != 0 && size != stored)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: %s[%zu].size is %zu, but a key of its type has %zu bytes",
                          call->function, list, index, size, stored);
    return SHOAL_OK;
}

static shoal_status check_not_zero(const shoal_call *call, const char *name, size_t value)
{
    if (value == 0)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s must be at least 1", call->function, name);
    return SHOAL_OK;
}

static shoal_status check_field(const shoal_call *call, size_t index, shoal_field field,
                                size_t record_size)
{
    RETURN_IF_FAILED(check_key(call, "fields", index, field.type, field.flags, field.size));
    size_t size = stored_size(field.type, field.size);
    if (size > record_size || field.offset > record_size - size)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: fields[%zu], of %zu bytes at offset %zu, lies outside a record of "
                          "%zu bytes",
                          call->function, index, size, field.offset, record_size);
    return SHOAL_OK;
}

shoal_status shoal_sort_records(void *records, size_t n, size_t record_size,
                                const shoal_field *fields, size_t field_count,
                                const shoal_options *options)
{
    TRACE_SORT(__func__, n, 0);
    shoal_call call;
    RETURN_IF_FAILED(begin_call(&call, __func__, options));
    RETURN_IF_FAILED(check_not_zero(&call, "record_size", record_size));
    RETURN_IF_FAILED(check_not_zero(&call, "field_count", field_count));
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"records", records, n, record_size, WRITTEN},
                                  {"fields", fields, field_count, sizeof *fields, READ}));
    for (size_t i = 0; i < field_count; i++)
        RETURN_IF_FAILED(check_field(&call, i, fields[i], record_size));
    if (n < 2)
        return SHOAL_OK;
    RETURN_IF_FAILED(
        shoal_acquire_scratch(&call, shoal_records_need, (shoal_shape){n, record_size, 0}));
    shoal_row_keys keys = {.count = field_count,
                           .flags = call.options.flags,
                           .fields = fields,
                           .records = records,
                           .record_bytes = record_size};
    shoal_cpu_sort_records(records, n, &keys, &call.job, call.scratch);
    return end_call(&call);
}

/* A column counts as all the bytes from its first key to its last. */
static shoal_status check_column_memory(const shoal_call *call, const char *name,
                                        shoal_column column, shoal_array indices)
{
    size_t n = indices.count;
    RETURN_IF_FAILED(check_extent(
        call, (shoal_array){name, column.keys, n, max_size(column.stride, column.size), READ}));
    size_t bytes = n == 0 ? 0 : (n - 1) * column.stride + column.size;
    return CHECK_ARRAYS(call, indices, {name, column.keys, bytes, 1, READ});
}

static shoal_status check_column(const shoal_call *call, const shoal_row_keys *keys, size_t index,
                                 shoal_array indices)
{
    shoal_column given = keys->columns[index];
    RETURN_IF_FAILED(check_key(call, "columns", index, given.type, given.flags, given.size));
    if (check_column_memory(call, "keys", column_at(keys, index), indices) == SHOAL_OK)
        return SHOAL_OK;
    /* Only a failure pays for formatting the name. */
    char name[sizeof "columns[18446744073709551615].keys"];
    snprintf(name, sizeof name, "columns[%zu].keys", index);
    return check_column_memory(call, name, column_at(keys, index), indices);
}

shoal_status shoal_argsort_columns(const shoal_column *columns, size_t column_count, size_t n,
                                   void *indices, shoal_type index_type,
                                   const shoal_options *options)
{
    TRACE_SORT(__func__, n, 0);
    shoal_call call;
    size_t index_bytes;
    RETURN_IF_FAILED(begin_call(&call, __func__, options));
    RETURN_IF_FAILED(shoal_check_index_type(&call, index_type, n, &index_bytes));
    RETURN_IF_FAILED(check_not_zero(&call, "column_count", column_count));
    if (!columns)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: columns is NULL", __func__);
    shoal_array written = {"indices", indices, n, index_bytes, WRITTEN};
    RETURN_IF_FAILED(
        CHECK_ARRAYS(&call, written, {"columns", columns, column_count, sizeof *columns, READ}));
    shoal_row_keys keys = {.count = column_count, .flags = call.options.flags, .columns = columns};
    for (size_t i = 0; i < column_count; i++)
        RETURN_IF_FAILED(check_column(&call, &keys, i, written));
    RETURN_IF_FAILED(
        shoal_acquire_scratch(&call, shoal_columns_need, (shoal_shape){n, index_bytes, 0}));
    shoal_cpu_argsort_columns(&keys, n, indices, index_bytes, &call.job, call.scratch);
    return end_call(&call);
}

shoal_status shoal_sort_with(void *items, size_t n, size_t item_size, shoal_comparison *compare,
                             void *context, const shoal_options *options)
{
    TRACE_SORT(__func__, n, 0);
    shoal_call call;
    RETURN_IF_FAILED(begin_call(&call, __func__, options));
    RETURN_IF_FAILED(check_not_zero(&call, "item_size", item_size));
    if (!compare)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: compare is NULL", __func__);
    RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"items", items, n, item_size, WRITTEN}));
    if (n < 2)
        return SHOAL_OK;
    /* A comparison written for qsort may not be safe on several threads. */
    call.job.threads = call.options.threads ? call.options.threads : 1;
    RETURN_IF_FAILED(
        shoal_acquire_scratch(&call, shoal_sort_with_need, (shoal_shape){n, item_size, 0}));
    shoal_comparer comparer = {compare, context, call.options.flags & SHOAL_DESCENDING};
    shoal_cpu_sort_with(items, n, item_size, comparer, &call.job, call.scratch);
    return end_call(&call);
}
