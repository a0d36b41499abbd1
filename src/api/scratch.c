#include <shoal/scratch.h>

#include "api/route.h"
#include "sort/merge/merge.h"
#include "sort/records/records.h"
#include "sort/segments/segments.h"
#include "sort/sort.h"

typedef enum item_kind { NO_ITEM, INDEX, ANY_ITEM } item_kind;

typedef struct operation_facts {
    shoal_need *need;
    bool is_typed;
    item_kind item;
} operation_facts;

static size_t no_need(shoal_shape shape, const shoal_sort_job *job)
{
    (void)shape, (void)job;
    return 0;
}

static const operation_facts operations[] = {
    [SHOAL_OPERATION_SORT] = {shoal_sort_need, true, NO_ITEM},
    [SHOAL_OPERATION_SORT_PAIRS] = {shoal_pairs_need, true, ANY_ITEM},
    [SHOAL_OPERATION_ARGSORT] = {shoal_argsort_need, true, INDEX},
    [SHOAL_OPERATION_ARGSORT_FIRST] = {shoal_argsort_first_need, true, INDEX},
    [SHOAL_OPERATION_SELECT] = {shoal_select_need, true, NO_ITEM},
    [SHOAL_OPERATION_SORT_RECORDS] = {shoal_records_need, false, ANY_ITEM},
    [SHOAL_OPERATION_ARGSORT_COLUMNS] = {shoal_columns_need, false, INDEX},
    [SHOAL_OPERATION_SORT_WITH] = {shoal_sort_with_need, false, ANY_ITEM},
    [SHOAL_OPERATION_SEARCH] = {no_need, true, NO_ITEM},
    [SHOAL_OPERATION_MERGE] = {shoal_merge_need, true, ANY_ITEM},
    [SHOAL_OPERATION_SORT_SEGMENTS] = {shoal_sort_segments_need, true, NO_ITEM},
    [SHOAL_OPERATION_ARGSORT_SEGMENTS] = {shoal_argsort_segments_need, true, INDEX},
    [SHOAL_OPERATION_ARGSORT_FIRST_SEGMENTS] = {shoal_argsort_first_segments_need, true, INDEX},
};

static shoal_status check_shape(const shoal_call *call, item_kind item, shoal_shape shape)
{
    if (item == INDEX && shape.item_bytes != sizeof(uint32_t) &&
        shape.item_bytes != sizeof(uint64_t))
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: item_size is %zu, but an index has 4 or 8 bytes", call->function,
                          shape.item_bytes);
    size_t widest = max_size(max_size(shape.item_bytes, call->job.key_bytes), 1);
    if (max_size(shape.n, 1) > SHOAL_MOST_BYTES / widest ||
        shape.count > SHOAL_MOST_BYTES / sizeof(size_t) / SHOAL_MAX_THREADS)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: these sizes are more than any memory holds",
                          call->function);
    return SHOAL_OK;
}

shoal_status shoal_scratch_size(shoal_operation operation, size_t n, shoal_type type,
                                size_t item_size, size_t count, const shoal_options *options,
                                size_t *size)
{
    if (operation < SHOAL_OPERATION_SORT ||
        (size_t)operation >= sizeof operations / sizeof *operations)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %d is no shoal_operation", __func__,
                          (int)operation);
    if (!size)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: the pointer for the result is NULL", __func__);
    const operation_facts *facts = &operations[operation];
    const shoal_shape shape = {n, facts->item == NO_ITEM ? 0 : item_size, count};
    shoal_call call;
    RETURN_IF_FAILED(facts->is_typed ? begin_typed_call(&call, __func__, type, options)
                                     : begin_call(&call, __func__, options));
    RETURN_IF_FAILED(check_shape(&call, facts->item, shape));
    bool stays_on_caller = operation == SHOAL_OPERATION_SORT_WITH && call.options.threads == 0;
    call.job.threads = stays_on_caller ? 1 : shoal_job_threads(&call.job, n);
    shoal_need *need = shoal_algorithm_need((shoal_algorithm)call.options.algorithm, operation);
    *size = (need ? need : facts->need)(shape, &call.job);
    return SHOAL_OK;
}
