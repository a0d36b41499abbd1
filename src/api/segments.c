#include <shoal/segments.h>

#include "api/call.h"
#include "sort/keys.h"
#include "sort/segments/segments.h"

/* What the six entry points are given. */
typedef struct request {
    shoal_call call;
    shoal_segments work;
    bool is_ragged;
    size_t n; /* of all the keys; for rows it is worked out */
    shoal_type index_type;
} request;

static shoal_status measure_rows(request *asked)
{
    shoal_segments *work = &asked->work;
    if (__builtin_mul_overflow(work->count, work->longest, &asked->n))
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: %zu rows of %zu keys are more than any memory holds",
                          asked->call.function, work->count, work->longest);
    if (work->k > work->longest)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: k is %zu, but a row has only %zu keys",
                          asked->call.function, work->k, work->longest);
    work->total_keys = asked->n;
    return SHOAL_OK;
}

/* With no segments, the one offset may be left out. */
static shoal_array offsets_of(const request *asked)
{
    const shoal_segments *work = &asked->work;
    bool has_offsets = asked->is_ragged && (work->count > 0 || work->offsets);
    size_t count = has_offsets ? max_size(work->count, work->count + 1) : 0;
    return (shoal_array){"offsets", work->offsets, count, sizeof(size_t), READ};
}

static shoal_status measure_segments(request *asked)
{
    const char *function = asked->call.function;
    shoal_segments *work = &asked->work;
    RETURN_IF_FAILED(check_extent(&asked->call, offsets_of(asked)));
    if (work->k > asked->n)
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: k is %zu, but there are only %zu keys",
                          function, work->k, asked->n);
    if (!work->offsets)
        return SHOAL_OK;
    size_t first = load_key(work->offsets, 0, sizeof(size_t));
    size_t last = first;
    size_t longest = 0;
    for (size_t i = 1; i <= work->count; i++) {
        size_t offset = load_key(work->offsets, i, sizeof(size_t));
        if (UNLIKELY(offset < last))
            return shoal_fail(SHOAL_ERROR_ARGUMENT,
                              "%s: offsets[%zu] is %zu, less than the %zu before it", function, i,
                              offset, last);
        longest = max_size(longest, offset - last);
        last = offset;
    }
    if (last > asked->n)
        return shoal_fail(SHOAL_ERROR_ARGUMENT,
                          "%s: offsets[%zu] is %zu, but there are only %zu keys", function,
                          work->count, last, asked->n);
    work->longest = longest;
    work->total_keys = last - first;
    return SHOAL_OK;
}

static shoal_status check_keys_and_indices(request *asked)
{
    const shoal_call *call = &asked->call;
    shoal_segments *work = &asked->work;
    shoal_array keys = {"keys", work->keys, asked->n, call->job.key_bytes, READ};
    if (work->operation == SORT_EACH) {
        keys.access = WRITTEN;
        return CHECK_ARRAYS(call, keys, offsets_of(asked));
    }
    bool is_first = work->operation == ARGSORT_FIRST_OF_EACH;
    /* No position may look like the -1 that fills a short segment's row. */
    bool loses_a_value = is_first && asked->is_ragged && asked->index_type == SHOAL_U32;
    RETURN_IF_FAILED(shoal_check_index_type(call, asked->index_type, work->longest + loses_a_value,
                                            &work->index_bytes));
    shoal_array indices = {"indices", work->output, asked->n, work->index_bytes, WRITTEN};
    if (is_first && __builtin_mul_overflow(work->count, work->k, &indices.count))
        indices.count = SIZE_MAX;
    return CHECK_ARRAYS(call, keys, offsets_of(asked), indices);
}

/* A shape has no room for the longest segment, so this finds the request around the job. */
static size_t request_need(shoal_shape shape, const shoal_sort_job *job)
{
    (void)shape;
    const request *asked = (const void *)((const char *)job - offsetof(request, call.job));
    return shoal_known_segments_need(&asked->work, job);
}

static shoal_status serve(const char *function, request *asked, shoal_type type,
                          const shoal_options *options)
{
    shoal_call *call = &asked->call;
    RETURN_IF_FAILED(begin_typed_call(call, function, type, options));
    RETURN_IF_FAILED(asked->is_ragged ? measure_segments(asked) : measure_rows(asked));
    TRACE_SORT(function, asked->n, type);
    RETURN_IF_FAILED(check_keys_and_indices(asked));
    shoal_shape shape = {.n = asked->work.total_keys};
    if (asked->work.operation == SORT_EACH)
        (void)shoal_try_acquire_scratch(call, request_need, shape);
    else
        RETURN_IF_FAILED(shoal_acquire_scratch(call, request_need, shape));
    shoal_cpu_segments(&asked->work, &call->job, call->scratch);
    return end_call(call);
}

shoal_status shoal_sort_rows(void *keys, size_t rows, size_t length, shoal_type type,
                             const shoal_options *options)
{
    request asked = {.work = {SORT_EACH, keys, keys, .count = rows, .longest = length}};
    return serve(__func__, &asked, type, options);
}

shoal_status shoal_argsort_rows(const void *keys, size_t rows, size_t length, shoal_type type,
                                void *indices, shoal_type index_type, const shoal_options *options)
{
    request asked = {.work = {ARGSORT_EACH, keys, indices, .count = rows, .longest = length},
                     .index_type = index_type};
    return serve(__func__, &asked, type, options);
}

shoal_status shoal_argsort_first_rows(const void *keys, size_t rows, size_t length, shoal_type type,
                                      size_t k, void *indices, shoal_type index_type,
                                      const shoal_options *options)
{
    request asked = {
        .work = {ARGSORT_FIRST_OF_EACH, keys, indices, .k = k, .count = rows, .longest = length},
        .index_type = index_type};
    return serve(__func__, &asked, type, options);
}

shoal_status shoal_sort_segments(void *keys, size_t n, shoal_type type, const size_t *offsets,
                                 size_t segments, const shoal_options *options)
{
    request asked = {.work = {SORT_EACH, keys, keys, .offsets = offsets, .count = segments},
                     .is_ragged = true,
                     .n = n};
    return serve(__func__, &asked, type, options);
}

shoal_status shoal_argsort_segments(const void *keys, size_t n, shoal_type type,
                                    const size_t *offsets, size_t segments, void *indices,
                                    shoal_type index_type, const shoal_options *options)
{
    request asked = {.work = {ARGSORT_EACH, keys, indices, .offsets = offsets, .count = segments},
                     .is_ragged = true,
                     .n = n,
                     .index_type = index_type};
    return serve(__func__, &asked, type, options);
}

shoal_status shoal_argsort_first_segments(const void *keys, size_t n, shoal_type type,
                                          const size_t *offsets, size_t segments, size_t k,
                                          void *indices, shoal_type index_type,
                                          const shoal_options *options)
{
    request asked = {.work = {ARGSORT_FIRST_OF_EACH, keys, indices, .k = k, .offsets = offsets,
                              .count = segments},
                     .is_ragged = true,
                     .n = n,
                     .index_type = index_type};
    return serve(__func__, &asked, type, options);
}
