/* What every entry point does: read the options, check the arguments, and find scratch.
 *
 *     shoal_call call;
 *     RETURN_IF_FAILED(begin_typed_call(&call, __func__, type, options));
 *     RETURN_IF_FAILED(CHECK_ARRAYS(&call, {"keys", keys, n, call.job.key_bytes, WRITTEN}, ...));
 *     RETURN_IF_FAILED(shoal_acquire_scratch(&call, need, shape));
 *     work(..., &call.job, call.scratch);
 *     return end_call(&call);
 */
#ifndef SHOAL_API_CALL_H
#define SHOAL_API_CALL_H

#include "base/compiler.h"
#include "base/memory.h"
#include "base/options.h"
#include "base/status.h"
#include "base/types.h"
#include "sort/job.h"
#include "trace/call.h"

typedef struct shoal_call {
    const char *function; /* for messages */
    shoal_options options;
    shoal_sort_job job;
    shoal_arena scratch;
} shoal_call;

/* Leaves the job's order and key size to the caller. */
ALWAYS_INLINE shoal_status begin_call(shoal_call *call, const char *function,
                                      const shoal_options *given)
{
    call->function = function;
    RETURN_IF_FAILED(read_options(function, given, &call->options));
    call->job = (shoal_sort_job){.threads = call->options.threads, .limits = &shoal_default_limits};
    return SHOAL_OK;
}

ALWAYS_INLINE shoal_status begin_typed_call(shoal_call *call, const char *function, shoal_type type,
                                            const shoal_options *given)
{
    if (UNLIKELY(!shoal_is_type(type)))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: the key type %d is no numeric shoal_type",
                          function, (int)type);
    RETURN_IF_FAILED(begin_call(call, function, given));
    call->job.order = shoal_order_of(type, call->options.flags);
    call->job.key_bytes = shoal_types[type].size;
    return SHOAL_OK;
}

typedef enum shoal_access { READ, WRITTEN } shoal_access;

typedef struct shoal_array {
    const char *name;
    const void *start;
    size_t count;
    size_t item_bytes;
    shoal_access access;
} shoal_array;

/* No address space is larger, and no scratch size computed from such an array overflows. */
#define SHOAL_MOST_BYTES ((size_t)1 << 56)

ALWAYS_INLINE shoal_status check_extent(const shoal_call *call, shoal_array array)
{
    size_t bytes;
    if (UNLIKELY(__builtin_mul_overflow(array.count, array.item_bytes, &bytes) ||
                 bytes > SHOAL_MOST_BYTES))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %zu %s are more than any memory holds",
                          call->function, array.count, array.name);
    if (UNLIKELY(!array.start && bytes > 0))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s is NULL, but should hold %zu items",
                          call->function, array.name, array.count);
    return SHOAL_OK;
}

ALWAYS_INLINE shoal_status check_apart(const shoal_call *call, shoal_array a, shoal_array b)
{
    size_t a_bytes = a.count * a.item_bytes;
    size_t b_bytes = b.count * b.item_bytes;
    uintptr_t distance = (uintptr_t)a.start - (uintptr_t)b.start;
    if (UNLIKELY(b_bytes && a_bytes && (a.access == WRITTEN || b.access == WRITTEN) &&
                 (distance < b_bytes || 0 - distance < a_bytes)))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s and %s overlap in memory", call->function,
                          a.name, b.name);
    return SHOAL_OK;
}

/* Each array exists, and none that is written, the caller's scratch included, overlaps another. */
ALWAYS_INLINE shoal_status check_arrays(const shoal_call *call, const shoal_array *arrays,
                                        size_t count)
{
    shoal_array scratch = {"options.scratch", call->options.scratch, call->options.scratch_size, 1,
                           WRITTEN};
    for (size_t i = 0; i < count; i++) {
        RETURN_IF_FAILED(check_extent(call, arrays[i]));
        RETURN_IF_FAILED(check_apart(call, arrays[i], scratch));
        for (size_t earlier = 0; earlier < i; earlier++)
            RETURN_IF_FAILED(check_apart(call, arrays[i], arrays[earlier]));
    }
    return SHOAL_OK;
}

#define CHECK_ARRAYS(call, ...)                                                                    \
    check_arrays(call, (const shoal_array[]){__VA_ARGS__},                                         \
                 sizeof((const shoal_array[]){__VA_ARGS__}) / sizeof(shoal_array))

/* `index_type` is one, and can hold each of `positions` values from 0. Sets `*index_bytes`. */
shoal_status shoal_check_index_type(const shoal_call *call, shoal_type index_type, size_t positions,
                                    size_t *index_bytes);

/* Sets the job's threads to what suits shape.n keys, or to fewer if that is what it takes to fit
 * the caller's scratch or to allocate. False, with one thread and too little scratch, if even that
 * fails. Either way end_call follows. */
bool shoal_try_acquire_scratch(shoal_call *call, shoal_need *need, shoal_shape shape);

/* The same with a message, and with nothing to release after a failure. */
shoal_status shoal_acquire_scratch(shoal_call *call, shoal_need *need, shoal_shape shape);

static inline shoal_status end_call(const shoal_call *call)
{
    if (!call->options.scratch)
        shoal_arena_release(call->scratch);
    return SHOAL_OK;
}

#endif
