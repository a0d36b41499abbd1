/* The argument checks that entry points share. `function` names the entry point in messages. */
#ifndef SHOAL_API_ARGUMENTS_H
#define SHOAL_API_ARGUMENTS_H

#include "base/compiler.h"
#include "base/options.h"
#include "base/status.h"
#include "base/types.h"
#include "sort/job.h"

#define RETURN_IF_FAILED(call)                                                                     \
    do {                                                                                           \
        shoal_status failure = (call);                                                             \
        if (UNLIKELY(failure != SHOAL_OK))                                                         \
            return failure;                                                                        \
    } while (0)

typedef struct shoal_array {
    const char *name;
    const void *start;
    size_t count;
    size_t item_bytes;
} shoal_array;

ALWAYS_INLINE shoal_status check_array(const char *function, shoal_array array)
{
    ptrdiff_t bytes;
    if (UNLIKELY(!array.start && array.count > 0))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %s is NULL, but should hold %zu items",
                          function, array.name, array.count);
    if (UNLIKELY(__builtin_mul_overflow(array.count, array.item_bytes, &bytes)))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: %zu %s are more than any memory holds",
                          function, array.count, array.name);
    return SHOAL_OK;
}

/* Checks the keys and the options, and describes the work in `*job`. */
ALWAYS_INLINE shoal_status begin_job(const char *function, const void *keys, size_t n,
                                     shoal_type type, const shoal_options *given,
                                     shoal_sort_job *job)
{
    if (UNLIKELY(!shoal_is_type(type)))
        return shoal_fail(SHOAL_ERROR_ARGUMENT, "%s: the key type %d is no shoal_type", function,
                          (int)type);
    size_t key_bytes = shoal_types[type].size;
    RETURN_IF_FAILED(check_array(function, (shoal_array){"keys", keys, n, key_bytes}));
    shoal_options options = SHOAL_OPTIONS_INIT;
    if (given)
        RETURN_IF_FAILED(shoal_read_options(function, given, &options));
    *job = (shoal_sort_job){shoal_order_of(type, options.flags), key_bytes, options.threads,
                            &shoal_default_limits};
    return SHOAL_OK;
}

/* Checks `written` as check_array does, and that it lies clear of `other`. */
shoal_status shoal_check_output(const char *function, shoal_array written, shoal_array other);

/* `index_type` is one, and can hold every position among `n` keys. */
shoal_status shoal_check_index_type(const char *function, shoal_type index_type, size_t n);

#endif
