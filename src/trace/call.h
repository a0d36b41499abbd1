/* Tracing a call of the library. Without a trace it costs a load and two branches. */
#ifndef SHOAL_TRACE_CALL_H
#define SHOAL_TRACE_CALL_H

#include "trace/file.h"

typedef struct shoal_traced_call {
    const char *function; /* NULL, with the rest unset, if there is no trace */
    const char *unit;
    uint64_t amount;
    const char *detail_name, *detail;
    uint64_t start;
} shoal_traced_call;

__attribute__((cold)) void shoal_begin_traced_call(shoal_traced_call *call, const char *function,
                                                   const char *unit, uint64_t amount,
                                                   const char *detail_name, const char *detail);
__attribute__((cold)) void shoal_end_traced_call(shoal_traced_call *call);

ALWAYS_INLINE void end_traced_call(shoal_traced_call *call)
{
    if (UNLIKELY(call->function))
        shoal_end_traced_call(call);
}

/* Traces from here to the end of the scope, with "unit": amount and "detail_name": "detail" unless
 * `unit` or `detail` is NULL. The arguments are evaluated only if there may be a trace. */
#define TRACE_SCOPE(...)                                                                           \
    __attribute__((cleanup(end_traced_call))) shoal_traced_call traced;                            \
    traced.function = NULL;                                                                        \
    UNLIKELY(shoal_may_trace()) ? shoal_begin_traced_call(&traced, __VA_ARGS__) : (void)0

/* For the sorts and their kin. `type` may be 0. */
#define TRACE_SORT(function, n, type) TRACE_SCOPE(function, "n", n, "type", shoal_type_name(type))

#endif
